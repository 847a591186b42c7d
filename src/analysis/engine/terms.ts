import { type Callee, type Field, type Scalar, UNKNOWN_TYPE } from "../ir/instructions.js";
import type { Note } from "./witness.js";

export type TermKind =
  | "number"
  /** Its atoms times its factors, plus its value. */
  | "sum"
  /** The argument of that number, or for -1 the address at which a struct result is built. */
  | "parameter"
  /** What the address `left` holds, since the havoc that its value numbers, or since entry for 0. */
  | "load"
  | "symbol"
  | "undefined"
  | "local"
  | "global"
  | "string"
  | "function"
  | "constant"
  | "field"
  /** A pure function, named by its name, of `left` and `right`. */
  | "operation";

/** Outside data. `decoded` is only known to have come from some packet or file. */
export interface Taint {
  readonly source: "remote" | "local" | "operator" | "decoded" | "random";
  readonly note: Note;
}

/** The call that gave a value. */
export interface Origin {
  readonly note: Note;
  readonly callee: string;
  /**
   * What a caller must test for. `allocation` and `null` give null, `search` gives null for "not found", `negative`
   * gives -1, and `excess` gives more than was written.
   */
  readonly failure?: "allocation" | "null" | "search" | "negative" | "excess";
  /** Nothing is known of the callee. */
  readonly isUnknown?: boolean;
}

const NO_TERMS: readonly Term[] = [];
const NO_FACTORS: readonly number[] = [];
/**
 * A number's field holds this first. If it began as a number, the first large one would give it a box in every term,
 * and make V8 throw away all the code that it had compiled for terms.
 */
const UNBOXED = undefined as unknown as number;

/** A symbolic value. Equal terms of one function are one object, and what differs between paths is in their states. */
export class Term {
  // What a walk over a state reads of each term comes first, so that it lies in one line of the processor's cache.
  /** The address that this one is a member or an element of. */
  parent: Term | undefined = undefined;
  /** For `Table`: the sorts of table in which it has been a key, and in which a member or element of it has. */
  tables = 0;
  tablesOfParts = 0;
  /** Where a table last found it. */
  lastPlace = 0;
  /** For `TermSet`. */
  mark = 0;
  value: number = UNBOXED;
  name = "";
  left: Term | undefined = undefined;
  right: Term | undefined = undefined;
  /** A sum's atoms, or the values that a symbol joins. */
  atoms: readonly Term[] = NO_TERMS;
  factors: readonly number[] = NO_FACTORS;
  /** A sum is `scale` times its `core`, plus its value. Ranges are kept for cores. */
  core: Term = this;
  scale: number = UNBOXED;
  /** The pointer that a sum moves. */
  base: Term | undefined = undefined;
  /** The same place or value, whatever calls have come between. */
  stable: Term = this;
  least: number = UNBOXED;
  most: number = UNBOXED;
  type: Scalar = UNKNOWN_TYPE;
  /** It is made of what the function's caller gives, and nothing else. */
  isInput = false;
  /** Some of it comes from the caller. */
  isOpen = false;
  isPointer = false;
  /** Whatever its range, it is not zero. */
  isNonzero = false;
  /** How many loads lead to it. */
  depth = 0;
  taint: Taint | undefined = undefined;
  origin: Origin | undefined = undefined;
  /** What a symbol or a load was computed from, in a way that is not known. */
  from: Term | undefined = undefined;
  /** What a loop's counter adds on each turn, and what it started from. */
  step: number = UNBOXED;
  start: Term | undefined = undefined;
  /** It joins values that a later test may tell apart wrongly. */
  isBlurred = false;
  /** In bytes: of the object at this address. */
  size: number | undefined = undefined;
  isArray = false;
  field: Field | undefined = undefined;
  callee: Callee | undefined = undefined;
  /** A member, load, operation or sum has been made of it. */
  derived = false;
  /** Of its parts, and the term before it in that hash's bucket. */
  hash = 0;
  collision: Term | undefined = undefined;

  constructor(
    readonly id: number,
    readonly kind: TermKind,
  ) {
    this.value = this.step = 0;
    this.scale = 1;
    this.least = -Infinity;
    this.most = Infinity;
  }
}

const POWERS_OF_TWO: readonly number[] = Array.from({ length: 65 }, (_, exponent) => 2 ** exponent);

function powerOfTwo(exponent: number): number {
  return POWERS_OF_TWO[exponent] ?? 2 ** exponent;
}

export function leastOf({ kind, bits, isSigned }: Scalar): number {
  return kind !== "integer" ? -Infinity : isSigned ? -powerOfTwo(bits - 1) : 0;
}

export function mostOf({ kind, bits, isSigned }: Scalar): number {
  return kind !== "integer" ? Infinity : powerOfTwo(isSigned ? bits - 1 : bits) - 1;
}

/** A value whose type is not in sight shows what it is by its use. */
export function usedAsPointer(term: Term): void {
  const isNumber = term.kind === "sum" || term.kind === "number" || term.type.kind === "integer";
  if (!isNumber) term.isPointer = true;
}

/** The object that an address lies in. */
export function rootOf(address: Term): Term {
  let root = address;
  while (root.parent !== undefined) root = root.parent;
  return root;
}

export function isWithin(address: Term, region: Term): boolean {
  // A part is made after what it lies in.
  let at: Term | undefined = address;
  while (at !== undefined && at.id > region.id) at = at.parent;
  return at === region;
}

/** Tells all that an address lies in that these sorts of table know of it. */
export function markHolders(address: Term, tables: number): void {
  for (let at = address.parent; at; at = at.parent) at.tablesOfParts |= tables;
}

/** The address of something that the program names, which is never null and never another's. */
export function isNamed({ kind }: Term): boolean {
  return kind === "local" || kind === "global" || kind === "string" || kind === "function";
}

/** It is what a mask or a division has left of a value. */
export function isReduced({ kind, name }: Term): boolean {
  return kind === "operation" && (name === "&" || name === "%");
}

/** Visits the objects that a value may point into. */
export function forEachRoot(value: Term, visit: (root: Term) => void, depth = 0): void {
  const root = rootOf(value);
  if (root.kind === "number" || depth > 6 || (root.kind === "load" && root.type.kind === "integer" && !root.isPointer))
    return;
  if (root.kind === "operation") {
    if (!KEEPS_ADDRESS.has(root.name)) return;
    forEachRoot(root.left as Term, visit, depth + 1);
    if (root.right) forEachRoot(root.right, visit, depth + 1);
    return;
  }
  if (root.kind !== "sum") visit(root);
  for (let at = 0; at < root.atoms.length; at++) forEachRoot(root.atoms[at], visit, depth + 1);
}

/** Tagging and aligning. */
const KEEPS_ADDRESS: ReadonlySet<string> = new Set(["&", "|", "^", "<<", "convert"]);
const MOST_ATOMS = 6;
const FEWEST_BUCKETS = 64;
/** The parts of the sum that is being looked for. Most sums have been made before, and then need no arrays. */
const ATOMS: Term[] = [];
const FACTORS: number[] = [];
const NAMED_FOR_ZERO = /OK|SUCCE|NONE|FALSE|NULL|NIL|GOOD|ZERO|_C_NO_|DEFAULT/i;

function inherit(term: Term, left: Term, right: Term = left): Term {
  term.isInput = left.isInput && right.isInput;
  term.isOpen = left.isOpen || right.isOpen;
  term.depth = Math.max(left.depth, right.depth);
  term.taint = left.taint ?? right.taint;
  return term;
}

function greatestDivisor(a: number, b: number): number {
  return b === 0 ? Math.abs(a) : greatestDivisor(b, a % b);
}

/** Small enough for V8 to keep without allocating. */
function mix(hash: number, part: number): number {
  return (Math.imul(hash ^ Math.imul(part, 0x85ebca6b), 0x9e3779b1) >>> 9) & 0x3fffffff;
}

/** A few characters tell apart the members of one object well enough. */
function hashOfName(name: string): number {
  const last = name.length - 1;
  if (last < 1) return last < 0 ? 0 : name.charCodeAt(0);
  return last ^ (name.charCodeAt(last >> 1) << 4) ^ (name.charCodeAt(last - 1) << 9) ^ (name.charCodeAt(last) << 14);
}

/** The scalars of a union that are alike in size are one place. */
function placeNameOf(field: Field): string {
  if (field.qualified) return field.qualified;
  return field.isInUnion && !field.isArray && field.size === 8 ? `union ${field.offset}` : field.name;
}

function isSumOf(term: Term, count: number, value: number): boolean {
  if (term.kind !== "sum" || term.atoms.length !== count) return false;
  for (let at = 0; at < count; at++) {
    if (term.atoms[at] !== ATOMS[at] || term.factors[at] !== FACTORS[at]) return false;
  }
  return term.value === value || Object.is(term.value, value);
}

/** Makes the terms of one function. */
export class Terms {
  /** The id of the latest. */
  count = 0;
  private readonly numbers: Map<number, Term> = new Map();
  private readonly keyed: Map<TermKind, Map<string | number, Term>> = new Map();
  /** The terms that are made of others, by a hash of their parts, since a key of text takes long to make. */
  private buckets: (Term | undefined)[] = new Array(FEWEST_BUCKETS).fill(undefined);
  private composed = 0;
  readonly zero: Term = this.number(0);
  readonly one: Term = this.number(1);

  private make(kind: TermKind): Term {
    return new Term(++this.count, kind);
  }

  private derive(parent: Term, hash: number, kind: TermKind): Term {
    const term = this.make(kind);
    parent.derived = true;
    term.hash = hash;
    if (++this.composed > this.buckets.length) this.grow();
    this.enter(term);
    return term;
  }

  private enter(term: Term): void {
    const bucket = term.hash & (this.buckets.length - 1);
    term.collision = this.buckets[bucket];
    this.buckets[bucket] = term;
  }

  private grow(): void {
    const { buckets } = this;
    this.buckets = new Array(4 * buckets.length).fill(undefined);
    for (let at = 0; at < buckets.length; at++) {
      for (let term = buckets[at], next: Term | undefined; term; term = next) {
        next = term.collision;
        this.enter(term);
      }
    }
  }

  number(value: number): Term {
    let term = this.numbers.get(value);
    if (!term) {
      term = this.make("number");
      term.value = term.least = term.most = value;
      term.isInput = true;
      this.numbers.set(value, term);
    }
    return term;
  }

  typed(term: Term, type: Scalar): Term {
    term.type = type;
    term.least = leastOf(type);
    term.most = mostOf(type);
    term.isPointer = type.kind === "pointer";
    return term;
  }

  /** A value of its own. */
  symbol(type: Scalar = UNKNOWN_TYPE, from?: Term): Term {
    const term = this.typed(this.make("symbol"), type);
    term.from = from;
    term.taint = from?.taint;
    term.isOpen = from?.isOpen ?? false;
    return term;
  }

  /** The one term of this kind and key. `describe` runs when it is first made. */
  named(kind: TermKind, key: string | number, describe?: (term: Term) => void): Term {
    let known = this.keyed.get(kind);
    if (!known) {
      known = new Map();
      this.keyed.set(kind, known);
    }
    let term = known.get(key);
    if (!term) {
      term = this.make(kind);
      if (typeof key === "number") term.value = key;
      else term.name = key;
      term.isPointer = isNamed(term);
      if (term.isPointer) term.least = 1;
      term.isInput = kind !== "local" && kind !== "undefined" && kind !== "symbol";
      term.isOpen = kind === "parameter";
      // A constant that is not in sight is a size, a flag or an error's code, unless it is named for none.
      term.isNonzero = kind === "constant" && !NAMED_FOR_ZERO.test(term.name);
      if (kind === "constant" && term.name.startsWith("sizeof")) term.least = 1;
      describe?.(term);
      known.set(key, term);
    }
    return term;
  }

  field(base: Term, field: Field): Term {
    const place = placeNameOf(field);
    const hash = mix(base.id, hashOfName(place));
    let term = this.buckets[hash & (this.buckets.length - 1)];
    for (; term; term = term.collision) {
      const isNamesake = term.kind === "field" && term.left === base && placeNameOf(term.field as Field) === place;
      // One pointer may be taken for several structs, each with an array of this name.
      if (isNamesake && !(term.isArray && field.isArray && term.size !== field.size)) break;
    }
    if (!term) {
      term = inherit(this.derive(base, hash, "field"), base);
      term.left = term.parent = base;
      term.field = field;
      term.name = field.name;
      term.size = field.size;
      term.isArray = field.isArray;
      term.isPointer = true;
      term.taint = undefined;
      if (base.stable !== base) term.stable = this.field(base.stable, field);
    }
    return term;
  }

  /** `from` stands for what was last written over the address' whole object. */
  load(address: Term, epoch: number, type: Scalar, from?: Term): Term {
    const hash = mix(address.id, epoch);
    let term = this.buckets[hash & (this.buckets.length - 1)];
    while (term && !(term.kind === "load" && term.left === address && term.value === epoch)) term = term.collision;
    if (!term) {
      term = this.typed(this.derive(address, hash, "load"), type);
      term.left = address;
      term.value = epoch;
      term.depth = address.depth + 1;
      term.isInput = epoch === 0 && address.isInput;
      term.from = from;
      term.taint = from?.taint;
      term.isOpen = term.isInput || (from?.isOpen ?? false);
      if (epoch !== 0 || address.stable !== address) term.stable = this.load(address.stable, 0, type);
    } else if (term.type.kind === "unknown" && type.kind !== "unknown") this.typed(term, type);
    return term;
  }

  operation(name: string, left: Term, right?: Term, type: Scalar = UNKNOWN_TYPE): Term {
    const hash = mix(mix(left.id, hashOfName(name)), right?.id ?? 0);
    let term = this.buckets[hash & (this.buckets.length - 1)];
    for (; term; term = term.collision) {
      const isSame = term.kind === "operation" && term.name === name && term.left === left && term.right === right;
      if (isSame && term.type.bits === type.bits && term.type.isSigned === type.isSigned) break;
    }
    if (!term) {
      term = inherit(this.typed(this.derive(left, hash, "operation"), type), left, right);
      term.name = name;
      term.left = left;
      term.right = right;
      if (left.stable !== left || (right && right.stable !== right)) {
        term.stable = this.operation(name, left.stable, right?.stable, type);
      }
    }
    return term;
  }

  /** `a` plus `factor` times `b`. */
  add(a: Term, b: Term, factor = 1): Term {
    if (b.kind === "number" && (b.value === 0 || a.kind === "number")) {
      return b.value === 0 ? a : this.number(a.value + factor * b.value);
    }
    const left = a.kind === "sum" ? a.atoms.length : a.kind === "number" ? 0 : 1;
    const right = b.kind === "sum" ? b.atoms.length : b.kind === "number" ? 0 : 1;
    let count = 0;
    let isHuge = false;
    for (let i = 0, j = 0; i < left || j < right; ) {
      const x = i === left ? undefined : a.kind === "sum" ? a.atoms[i] : a;
      const y = j === right ? undefined : b.kind === "sum" ? b.atoms[j] : b;
      const atom = !y || (x && x.id <= y.id) ? (x as Term) : y;
      let sum = 0;
      if (x === atom) sum += factorAt(a, i++);
      if (y === atom) sum += factor * factorAt(b, j++);
      if (sum === 0) continue;
      isHuge ||= Math.abs(sum) > Number.MAX_SAFE_INTEGER + 1;
      ATOMS[count] = atom;
      FACTORS[count++] = sum;
    }
    if (count > MOST_ATOMS || isHuge) {
      const root = rootOf(a);
      const rest = this.symbol(UNKNOWN_TYPE);
      return root.isPointer && root.kind !== "sum" ? this.add(root, rest) : rest;
    }
    return this.sum(count, constantOf(a) + factor * constantOf(b));
  }

  plus(a: Term, value: number): Term {
    return this.add(a, this.number(value));
  }

  times(a: Term, factor: number): Term {
    return factor === 1 ? a : factor === 0 ? this.zero : this.add(this.zero, a, factor);
  }

  /** A pointer moved by `offset` bytes. */
  moved(pointer: Term, offset: Term): Term {
    usedAsPointer(pointer);
    const moved = this.add(pointer, offset);
    if (moved.kind === "sum" && !moved.base) {
      moved.base = moved.parent = pointerIn(moved);
      markHolders(moved, moved.tables | moved.tablesOfParts);
    }
    return moved;
  }

  /** Of the first `count` of `ATOMS`. */
  private sum(count: number, value: number): Term {
    if (count === 0) return this.number(value);
    if (count === 1 && FACTORS[0] === 1 && value === 0) return ATOMS[0];
    let hash = value | 0;
    for (let at = 0; at < count; at++) hash = mix(mix(hash, ATOMS[at].id), FACTORS[at]);
    let term = this.buckets[hash & (this.buckets.length - 1)];
    while (term && !isSumOf(term, count, value)) term = term.collision;
    if (term) return term;
    const atoms = ATOMS.slice(0, count);
    const factors = FACTORS.slice(0, count);
    term = inherit(this.derive(atoms[0], hash, "sum"), atoms[0]);
    let divisor = 0;
    let isStable = true;
    for (let at = 0; at < count; at++) {
      if (at > 0) inherit(term, term, atoms[at]);
      divisor = greatestDivisor(divisor, factors[at]);
      isStable &&= atoms[at].stable === atoms[at];
    }
    term.atoms = atoms;
    term.factors = factors;
    term.value = value;
    term.base = term.parent = pointerIn(term);
    term.isPointer = term.base !== undefined;
    term.scale = divisor * Math.sign(factors[0]);
    if (term.scale !== 1 || value !== 0) {
      for (let at = 0; at < count; at++) FACTORS[at] /= term.scale;
      term.core = this.sum(count, 0);
    }
    if (!isStable) {
      let stable = this.number(value);
      for (let at = 0; at < count; at++) stable = this.add(stable, atoms[at].stable, factors[at]);
      term.stable = stable;
    }
    return term;
  }
}

/** The difference of two pointers is none. */
function pointerIn({ atoms, factors }: Term): Term | undefined {
  let found: Term | undefined;
  let count = 0;
  for (let at = 0; at < atoms.length; at++) {
    if (!atoms[at].isPointer) continue;
    count += factors[at];
    if (factors[at] === 1) found ??= atoms[at];
  }
  return count === 1 ? found : undefined;
}

export function atomsOf(term: Term): readonly Term[] {
  return term.kind === "sum" ? term.atoms : term.kind === "number" ? NO_TERMS : [term];
}

export function factorAt(term: Term, at: number): number {
  return term.kind === "sum" ? term.factors[at] : 1;
}

export function constantOf(term: Term): number {
  return term.kind === "sum" || term.kind === "number" ? term.value : 0;
}
