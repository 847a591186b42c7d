import { boundMemory } from "./forget.js";
import { backingOf, load } from "./memory.js";
import { BORROWED, escapeValue } from "./ownership.js";
import { ANY, joinRanges, knownValueOf, valuesOf } from "./ranges.js";
import type { Run } from "./run.js";
import { type Backing, type Range, type Resource, rangeWith, resourceWith, type State } from "./state.js";
import { mixed } from "./strings.js";
import type { Table } from "./table.js";
import { isReduced, rootOf, type Term } from "./terms.js";

const MOST_JOINED = 4;

/** One state that covers two. `isBlurring` says that they differ in ways that later tests may ask about. */
export function join(run: Run, a: State, b: State, isBlurring: boolean): State {
  // The joined path is told as its first side went.
  const isSecondTold = b.doubt < a.doubt || (b.doubt === a.doubt && holdsMore(b, a) && !holdsMore(a, b));
  return isSecondTold ? new Join(run, b, a, isBlurring).result() : new Join(run, a, b, isBlurring).result();
}

/** Whether a side holds a resource that the other has failed to get. */
function holdsMore({ resources: { terms, items } }: State, other: State): boolean {
  for (let at = 0; at < terms.length; at++)
    if (items[at].status === "held" && !other.resources.get(terms[at]) && other.ranges.get(terms[at])) return true;
  return false;
}

class Join {
  private readonly joined: State;
  private readonly pairs: Map<number, Term> = new Map();
  private readonly ranges: { readonly term: Term; readonly range: Range }[] = [];
  /** Resources of the second side that now go by a name of the first. */
  private readonly renamed: Term[] = [];
  /** Those names, in the same order. */
  private readonly partners: Term[] = [];
  private readonly escaped: Term[] = [];

  constructor(
    private readonly run: Run,
    private readonly a: State,
    private readonly b: State,
    private readonly isBlurring: boolean,
  ) {
    this.joined = a.fork();
  }

  result(): State {
    const { a, b, joined } = this;
    for (let slot = 0; slot < a.registers.length; slot++) {
      const x = a.registers[slot];
      const y = b.registers[slot];
      if (x !== y) joined.registers[slot] = x && y ? this.values(x, y) : (x ?? y);
    }
    if (!a.cells.isTwinOf(b.cells)) this.joinCells();
    if (!a.backings.isTwinOf(b.backings)) this.joinBackings();
    if (!a.ranges.isTwinOf(b.ranges)) this.joinRanges();
    for (const { term, range } of this.ranges) joined.ranges.set(term, range);
    if (!a.resources.isTwinOf(b.resources)) this.joinResources();
    for (const value of this.escaped) escapeValue(joined, value);
    if (!a.marks.isTwinOf(b.marks)) for (const term of a.marks.terms) if (!b.marks.get(term)) joined.marks.delete(term);
    joined.globals = Math.max(a.globals, b.globals);
    joined.progress = Math.max(a.progress, b.progress);
    joined.isOutOfMemory = a.isOutOfMemory && b.isOutOfMemory;
    boundMemory(this.run, joined);
    return joined;
  }

  /** Whether a block exists on one side only, so that nothing is true of it on the other. */
  private isOnlyIn(side: State, other: State, root: Term): boolean {
    return side.resources.get(root)?.acquired !== undefined && !other.resources.get(root) && !root.isInput;
  }

  private joinCells(): void {
    const { a, b, joined } = this;
    const { terms, items } = a.cells;
    let shared = 0;
    for (let at = 0; at < terms.length; at++) {
      const other = b.cells.get(terms[at]);
      if (other) shared++;
      if (other === items[at]) continue;
      joined.cells.set(terms[at], this.values(items[at], other ?? this.missingFrom(b, a, terms[at], items[at])));
    }
    if (shared === b.cells.size) return;
    b.cells.forEach((value, address) => {
      if (!a.cells.get(address)) joined.cells.set(address, this.values(this.missingFrom(a, b, address, value), value));
    });
  }

  /** What a side has at an address for which only the other has a cell. */
  private missingFrom(side: State, other: State, address: Term, value: Term): Term {
    const root = rootOf(address);
    const isVoid = this.isOnlyIn(other, side, root) || knownValueOf(side, root) === 0;
    return isVoid ? value : load(this.run.terms, side, address, value.type);
  }

  private joinBackings(): void {
    const { a, b, joined, run } = this;
    for (const region of keysThatDiffer(a.backings, b.backings)) {
      const x = backingOf(a, region);
      const y = backingOf(b, region);
      if (x === y) continue;
      const root = rootOf(region);
      let backing: Backing;
      if (this.isOnlyIn(a, b, root) || knownValueOf(b, root) === 0) backing = x;
      else if (this.isOnlyIn(b, a, root) || knownValueOf(a, root) === 0) backing = y;
      else {
        const content = x.content && y.content ? mixed(run.terms, x.content, y.content) : (x.content ?? y.content);
        const isAlike = x.kind === y.kind && x.source === y.source && x.content === y.content;
        const later = Math.abs(x.epoch) > Math.abs(y.epoch) ? x.epoch : y.epoch;
        backing = {
          kind: x.kind === y.kind ? x.kind : "unknown",
          epoch: isAlike || !content ? later : run.epoch(content),
          source: x.source === y.source ? x.source : undefined,
          content,
          length: x.length && y.length && this.values(x.length, y.length),
          unterminated: x.unterminated && y.unterminated,
          isLent: x.isLent || y.isLent,
        };
      }
      joined.backings.set(region, backing);
    }
  }

  private joinRanges(): void {
    const { a, b } = this;
    this.joined.ranges.update((range, term) => {
      const other = b.ranges.get(term);
      return other ? joinRanges(range, other) : this.isOnlyIn(a, b, term) ? range : undefined;
    });
    for (const term of b.resources.terms) {
      const range = this.isOnlyIn(b, a, term) && !a.ranges.get(term) && b.ranges.get(term);
      if (range) this.joined.ranges.set(term, range);
    }
  }

  private joinResources(): void {
    const { a, b, joined } = this;
    for (const term of keysThatDiffer(a.resources, b.resources)) {
      if (this.renamed.includes(term)) continue;
      const partner = this.partners.indexOf(term);
      const x = a.resources.get(term);
      const y = b.resources.get(partner < 0 ? term : this.renamed[partner]);
      if (x === y) continue;
      const only = (x ?? y) as Resource;
      const isVoidElsewhere =
        only.kind !== "lock" && (knownValueOf(x ? b : a, term) === 0 || (only.acquired !== undefined && !term.isInput));
      if (!(x && y) && (isVoidElsewhere || term.kind === "local")) {
        if (term.kind === "local" && only.status === "released") joined.resources.delete(term);
        else
          joined.resources.set(
            term,
            this.isBlurring && !only.isBlurred ? resourceWith(only, { isBlurred: true }) : only,
          );
      } else joined.resources.set(term, joinResource(x ?? resourceWith(BORROWED, { kind: only.kind }), y ?? BORROWED));
    }
  }

  private values(x: Term, y: Term): Term {
    if (x === y) return x;
    // Cantor's pairing, which mostly stays a small integer.
    const key = ((x.id + y.id) * (x.id + y.id + 1)) / 2 + y.id;
    let value = this.pairs.get(key);
    if (!value) {
      value = this.differing(x, y);
      this.pairs.set(key, value);
    }
    return value;
  }

  private differing(x: Term, y: Term): Term {
    const { a, b } = this;
    const { terms } = this.run;
    if (x.kind === "undefined" || y.kind === "undefined") {
      if (x.kind === y.kind) return x;
      // No path may use it where it is unset, so it can be what it is elsewhere, or nothing.
      return x.kind === "undefined" ? this.differing(terms.zero, y) : this.differing(x, terms.zero);
    }
    const first = rootOf(x);
    const second = rootOf(y);
    const isFirstOwn = this.isOnlyIn(a, b, first);
    const isSecondOwn = this.isOnlyIn(b, a, second);
    const left = valuesOf(a, x);
    const right = valuesOf(b, y);
    if (isFirstOwn && x === first && isNone(right, a.resources.get(x))) return this.ranged(x, left, right);
    if (isSecondOwn && y === second && isNone(left, b.resources.get(y))) return this.ranged(y, left, right);
    const isTwin = isFirstOwn && isSecondOwn && !this.renamed.includes(second) && !this.partners.includes(first);
    if ((first === second || isTwin) && first.kind !== "number" && x.kind !== "field" && y.kind !== "field") {
      if (isTwin) {
        this.renamed.push(second);
        this.partners.push(first);
        this.ranged(first, valuesOf(a, first), valuesOf(b, second));
        for (const [address, value] of b.cells) if (rootOf(address) === second) this.escaped.push(value);
      }
      const one = terms.add(x, first, -1);
      const other = terms.add(y, second, -1);
      if (!one.isPointer && !other.isPointer) return terms.moved(first, this.values(one, other));
    }
    if (left.least === left.most && left.least === right.least && left.most === right.most) {
      return terms.number(left.least);
    }
    const value = terms.symbol(x.kind === "number" ? y.type : x.type);
    value.least = -Infinity;
    value.most = Infinity;
    value.isBlurred = this.isBlurring || x.isBlurred || y.isBlurred;
    value.isPointer = x.isPointer || y.isPointer;
    if (value.isPointer || (x.type.kind !== "integer" && y.type.kind !== "integer")) {
      const atoms: Term[] = [];
      addJoined(atoms, x);
      addJoined(atoms, y);
      if (atoms.length > MOST_JOINED) this.escaped.push(...atoms.splice(MOST_JOINED));
      value.atoms = atoms;
    }
    if (a.resources.get(first)?.status === "held") this.escaped.push(x);
    if (b.resources.get(second)?.status === "held") this.escaped.push(y);
    if (!value.isPointer) value.taint = x.taint ?? y.taint;
    const hostile = x.taint ? left : right;
    const other = x.taint ? right : left;
    const range = joinRanges(left, right);
    // The side that is not outside data must not widen what that data can be.
    const isMixed = value.taint !== undefined && !(x.taint && y.taint);
    const isWithinOther = [x, y].some((side) => side.taint && isReduced(side) && side.right?.kind !== "number");
    const isCapped = range.isCapped || isWithinOther || (isMixed && other.most > hostile.most);
    const isFloored = range.isFloored || (isMixed && other.least < hostile.least);
    const isPlain = isCapped === range.isCapped && isFloored === range.isFloored && !range.limit;
    this.ranges.push({
      term: value,
      range: isPlain ? range : rangeWith(range, { isCapped, isFloored, limit: undefined }),
    });
    return value;
  }

  private ranged(term: Term, left: Range, right: Range): Term {
    const { least, most, holes } = joinRanges(left, right);
    // Where a pointer exists it has been tested, though it is null elsewhere.
    const isFloored =
      term.type.kind !== "integer" && [left, right].some((side) => side.least > 0 || side.holes.includes(0));
    this.ranges.push({ term, range: rangeWith(ANY, { least, most, holes, isFloored }) });
    return term;
  }
}

function isNone(range: Range, resource: Resource | undefined): boolean {
  return resource?.kind === "descriptor" ? range.most < 0 : range.least === 0 && range.most === 0;
}

/** Adds the values that a term joins, or else the term. */
function addJoined(atoms: Term[], term: Term): void {
  const isJoin = term.kind === "symbol" && term.atoms.length > 0;
  for (let at = 0; at < (isJoin ? term.atoms.length : 1); at++) {
    const part = isJoin ? term.atoms[at] : term;
    if (part.kind !== "number" && !atoms.includes(part)) atoms.push(part);
  }
}

/** In the order of the first table and then of the second. */
function keysThatDiffer<Value>(a: Table<Value>, b: Table<Value>): readonly Term[] {
  const keys: Term[] = [];
  let shared = 0;
  for (let at = 0; at < a.terms.length; at++) {
    const other = b.get(a.terms[at]);
    if (other) shared++;
    if (other !== a.items[at]) keys.push(a.terms[at]);
  }
  if (shared < b.terms.length) for (const key of b.terms) if (!a.get(key)) keys.push(key);
  return keys;
}

function joinResource(x: Resource, y: Resource): Resource {
  const isAlike = x.status === y.status && x.family === y.family;
  if (isAlike && !x.acquired && !y.acquired && (x.isDropped || !y.isDropped)) return x;
  const isDropped = x.isDropped || y.isDropped;
  const size = x.size === y.size ? x.size : undefined;
  // A lock that only some paths take before they release it is the caller's on the others.
  const isTakenOnce = x.kind === "lock" && x.status === "released" && !x.acquired !== !y.acquired;
  if (x.status !== y.status || isTakenOnce) {
    const isReleased = x.status === "released" || y.status === "released";
    return resourceWith(x.acquired ? x : y, {
      kind: x.kind,
      status: "escaped",
      size,
      isDropped: isDropped || isReleased,
    });
  }
  const loans = x.loans === y.loans ? x.loans : [...new Set([...x.loans, ...y.loans])];
  const family = x.family === y.family ? x.family : undefined;
  return resourceWith(x, {
    loans,
    size,
    family,
    isDropped,
    isPresumed: x.isPresumed || y.isPresumed,
    isBlurred: x.isBlurred || y.isBlurred,
  });
}
