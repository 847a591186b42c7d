import type { Comparison } from "../ir/instructions.js";
import { escapeValue } from "./ownership.js";
import { ANY, canBe, intervalOf, NO_HOLES, overlaps, rangeOf } from "./ranges.js";
import { type Range, rangeWith, type State } from "./state.js";
import { atomsOf, isNamed, leastOf, mostOf, rootOf, type Term, type Terms } from "./terms.js";
import type { Note } from "./witness.js";

/** The light solver: intervals with a few holes, on atoms and on sums of them. */

export const NEGATION: Readonly<Record<string, Comparison>> = {
  "==": "!=",
  "!=": "==",
  "<": ">=",
  "<=": ">",
  ">": "<=",
  ">=": "<",
};
const MOST_HOLES = 8;
/** A bound past this comes from a type, and not from the program. */
export const HUGE: number = 2 ** 31 - 2 ** 16;

export function isComparison(term: Term): boolean {
  return term.kind === "operation" && term.name in NEGATION;
}

/** The function's own test, and whether it is a loop's. */
export interface Test {
  readonly note: Note | undefined;
  readonly isLoop: boolean;
}

/** Narrows a path to where `condition` has this truth. False if there is no such place, and the state is spoilt. */
export function assume(terms: Terms, state: State, condition: Term, truth: boolean, test?: Test): boolean {
  if (!isComparison(condition)) return relate(terms, state, condition, truth ? "!=" : "==", terms.zero, test);
  const relation = truth ? (condition.name as Comparison) : NEGATION[condition.name];
  return relate(terms, state, condition.left as Term, relation, condition.right as Term, test);
}

export function relate(terms: Terms, state: State, a: Term, relation: Comparison, b: Term, test?: Test): boolean {
  const isEquality = relation === "==" || relation === "!=";
  // A member or an element is null, or stands for an error, when its object does.
  const isNone = b.kind === "number" && (isEquality ? b.value <= 0 : b.value === 0 && a.kind === "field");
  if (isNone && a.parent) return relate(terms, state, rootOf(a), relation, b);
  if (isEquality && (a.isPointer || b.isPointer || a.base)) {
    const first = rootOf(a);
    const second = rootOf(b);
    if (first !== second && first.kind !== "number" && second.kind !== "number") {
      if (areApart(state, first, second) || areApart(state, second, first)) return relation === "!=";
      // Either may now be released by the other's name.
      if (relation === "==")
        for (const root of [first, second]) if (state.resources.get(root)) escapeValue(state, root);
    }
  }
  // So may a descriptor.
  if (relation === "==" && a.kind !== "number" && b.kind !== "number")
    for (const side of [a, b]) if (state.resources.get(side)?.kind === "descriptor") escapeValue(state, side);
  if (isEquality && (isOpenedSince(state, a, b) || isOpenedSince(state, b, a))) return relation === "!=";
  if (isEquality && b.kind === "constant" && equalsAnotherConstant(state, a, b)) return relation === "!=";
  const difference = terms.add(a, b, -1);
  if (relation === "!=") return exclude(terms, state, difference, 0, test);
  if (relation === "==" && a.kind !== "number" && b.kind !== "number" && canBe(state, a, 0) !== canBe(state, b, 0)) {
    if (!exclude(terms, state, a, 0) || !exclude(terms, state, b, 0)) return false;
  }
  const least = relation === ">" ? 1 : relation === ">=" || relation === "==" ? 0 : -Infinity;
  const most = relation === "<" ? -1 : relation === "<=" || relation === "==" ? 0 : Infinity;
  return bound(terms, state, difference, least, most, test);
}

/** Constants that are not in sight differ if their names do. */
function equalsAnotherConstant({ ranges }: State, value: Term, constant: Term): boolean {
  return ranges.terms.some(({ kind, atoms }, at) => {
    const { least, most } = ranges.items[at];
    if (kind !== "sum" || least !== 0 || most !== 0 || atoms.length !== 2 || !atoms.includes(value)) return false;
    return atoms.some((atom) => atom.kind === "constant" && atom !== constant && atom !== value);
  });
}

/** A descriptor that was just opened is none that the caller gave. */
function isOpenedSince(state: State, opened: Term, given: Term): boolean {
  if (given.kind !== "parameter" || opened.kind !== "symbol") return false;
  const isClosed = state.resources.get(given)?.status === "released";
  return state.resources.get(opened)?.kind === "descriptor" && !isClosed && !canBe(state, opened, -1);
}

function areApart(state: State, a: Term, b: Term): boolean {
  const isNew = (root: Term): boolean => {
    const resource = state.resources.get(root);
    return resource?.acquired !== undefined && !resource.isPresumed && resource.kind === "memory";
  };
  if (isNamed(a)) return isNamed(b) ? a.kind !== "string" : isNew(b) || (a.kind === "local" && b.isInput);
  return isNew(a) && (b.isInput || isNew(b)) && !canBe(state, a, 0);
}

export function exclude(terms: Terms, state: State, term: Term, value: number, test?: Test): boolean {
  if (term.kind === "number") return term.value !== value;
  const hole = term.core === term ? value : (value - term.value) / term.scale;
  const known = rangeOf(state, term.core);
  if (!Number.isInteger(hole) || hole < known.least || hole > known.most || known.holes.includes(hole)) return true;
  if (known.least === known.most) return false;
  if (Math.abs(hole) < 2 ** 53) {
    if (hole === known.least) return narrow(terms, state, term.core, hole + 1, Infinity, test);
    if (hole === known.most) return narrow(terms, state, term.core, -Infinity, hole - 1, test);
  }
  const holes = known.holes.length < MOST_HOLES || hole === 0 ? [...known.holes, hole] : known.holes;
  if (term.core.kind === "sum") {
    // A loop may run until its counter meets another value.
    for (const atom of term.core.atoms) cap(state, atom, true, true);
  }
  return record(terms, state, term.core, rangeWith(known, { holes }), test);
}

export function bound(terms: Terms, state: State, term: Term, least: number, most: number, test?: Test): boolean {
  if (term.kind === "number") return term.value >= least && term.value <= most;
  if (term.core === term) return narrow(terms, state, term, least, most, test);
  const low = (least - term.value) / term.scale;
  const high = (most - term.value) / term.scale;
  return narrow(terms, state, term.core, Math.ceil(Math.min(low, high)), Math.floor(Math.max(low, high)), test);
}

/** Gives a term what another's range says. */
export function restrict(terms: Terms, state: State, term: Term, range: Range): boolean {
  if (term.isPointer && term.kind !== "number" && rootOf(term) !== term) {
    const isNull = range.least === 0 && range.most === 0;
    return isNull || range.holes.includes(0) ? relate(terms, state, term, isNull ? "==" : "!=", terms.zero) : true;
  }
  if (!bound(terms, state, term, range.least, range.most)) return false;
  if (range.isCapped || range.isFloored) {
    for (const atom of term.kind === "sum" ? term.atoms : [term]) cap(state, atom, range.isCapped, range.isFloored);
  }
  return range.holes.every((hole) => exclude(terms, state, term, hole));
}

function narrow(terms: Terms, state: State, core: Term, low: number, high: number, test?: Test): boolean {
  const known = rangeOf(state, core);
  let least = Math.max(low, known.least) + 0;
  let most = Math.min(high, known.most) + 0;
  while (known.holes.includes(least) && Math.abs(least) < 2 ** 53) least++;
  while (known.holes.includes(most) && Math.abs(most) < 2 ** 53) most--;
  if (least > most) return false;
  if (least === known.least && most === known.most) return true;
  const range: Range = {
    least,
    most,
    holes: known.holes.length === 0 ? NO_HOLES : known.holes.filter((hole) => hole > least && hole < most),
    leastTest: least > known.least ? test?.note : known.leastTest,
    mostTest: most < known.most ? test?.note : known.mostTest,
    isCapped: known.isCapped,
    isFloored: known.isFloored,
    limit: test?.isLoop && core.step !== 0 ? limitOf(terms, core, low, high, known.limit) : known.limit,
  };
  if (!record(terms, state, core, range, test)) return false;
  return core.kind !== "sum" || spread(terms, state, core, low, high, test);
}

function limitOf(terms: Terms, { step }: Term, low: number, high: number, known: Term | undefined): Term | undefined {
  const end = step > 0 ? high : low;
  return Number.isFinite(end) ? terms.number(end) : known;
}

function cap(state: State, atom: Term, isCapped: boolean, isFloored: boolean, limit?: Term): void {
  if (atom.kind === "number") return;
  const known = state.ranges.get(atom) ?? ANY;
  if (!limit && (known.isCapped || !isCapped) && (known.isFloored || !isFloored)) return;
  // Only evidence of a bound being missing asks about these.
  if (!(atom.taint || atom.isOpen || atom.step !== 0 || atom.origin?.failure || known.mostTest)) return;
  state.ranges.set(
    atom,
    rangeWith(known, {
      isCapped: known.isCapped || isCapped,
      isFloored: known.isFloored || isFloored,
      limit: limit ?? known.limit,
    }),
  );
  if (atom.kind !== "operation" || atom.name === "wrap") return;
  for (const part of [atom.left, atom.right]) {
    if (part) for (const inner of part.kind === "sum" ? part.atoms : [part]) cap(state, inner, isCapped, isFloored);
  }
}

/** What a relation says of each of its atoms. */
function spread(terms: Terms, state: State, sum: Term, low: number, high: number, test?: Test): boolean {
  for (const [at, atom] of sum.atoms.entries()) {
    const factor = sum.factors[at];
    const rest = terms.add(sum, atom, -factor);
    const others = intervalOf(state, rest);
    const [upper, lower] = factor > 0 ? [high, low] : [low, high];
    const end = atom.step > 0 ? upper : lower;
    const isLimit = test?.isLoop && atom.step !== 0 && Math.abs(factor) === 1 && Number.isFinite(end);
    const limit = isLimit ? terms.times(terms.add(terms.number(end), rest, -1), factor) : undefined;
    // Against a value that is as hostile as itself, it has no bound.
    const isBound = !rest.taint || !atom.taint || rest.kind === "sum" || Math.abs(others.most) < HUGE || !test?.isLoop;
    cap(state, atom, isBound && Number.isFinite(upper), isBound && Number.isFinite(lower), limit);
    if (atom.isPointer) continue;
    const least = low - others.most;
    const most = high - others.least;
    const part = terms.times(atom, factor);
    const from = least > -HUGE ? least : -Infinity;
    const to = most < HUGE ? most : Infinity;
    if (!bound(terms, state, part, from, to)) return false;
  }
  return true;
}

function record(terms: Terms, state: State, core: Term, range: Range, test?: Test): boolean {
  state.ranges.set(core, range);
  if (test) doubtChange(terms, state, core, range);
  if (core.kind === "operation") return recordOperation(terms, state, core, range, test);
  const resource = state.resources.get(core);
  const isNull = range.least === 0 && range.most === 0;
  if (isNull && core.origin?.failure === "allocation") state.isOutOfMemory = true;
  // What failed to be acquired needs no release.
  if (resource && resource.kind !== "lock" && (range.most < 0 || (isNull && resource.kind !== "descriptor"))) {
    state.resources.delete(core);
  }
  return true;
}

/** Unknown code seldom changes a field between two tests of it, so a path that needs it to is a guess. */
function doubtChange(terms: Terms, state: State, core: Term, range: Range): void {
  if (core.isBlurred) state.doubt++;
  if (core.depth === 0 || !core.stable.isInput || core.kind === "sum") return;
  const tested = terms.operation("tested", core.stable);
  const earlier = state.ranges.get(tested);
  if (earlier && !overlaps(earlier, range)) state.doubt++;
  state.ranges.set(tested, range);
}

/** Where a mask has all of a value's high bits: the most that the value is when they are clear. */
function limitUnder(state: State, { left, right }: Term): number | undefined {
  if (right?.kind !== "number" || !Number.isSafeInteger(right.value) || right.value === 0) return undefined;
  const mask = BigInt(right.value);
  const below = (mask & -mask) - 1n;
  const covered = mask | below;
  const { least, most } = intervalOf(state, left as Term);
  const isHigh = covered === -1n || ((covered & (covered + 1n)) === 0n && least >= 0 && most <= Number(covered));
  return isHigh ? Number(below) : undefined;
}

function recordOperation(terms: Terms, state: State, core: Term, range: Range, test?: Test): boolean {
  const operand = core.left as Term;
  if (isComparison(core)) return range.least !== range.most || assume(terms, state, core, range.least !== 0, test);
  // `!a | !b` is `!a || !b` without its branch.
  const isDecided = core.name === "|" ? range.most === 0 : core.name === "&" && range.least > 0;
  if (isDecided && isComparison(operand) && isComparison(core.right as Term))
    return [operand, core.right as Term].every((part) => assume(terms, state, part, core.name === "&", test));
  const limit = core.name === "&" && range.most === 0 ? limitUnder(state, core) : undefined;
  if (limit !== undefined) return bound(terms, state, operand, 0, limit, test);
  if (core.name !== "convert") {
    const isCapped = range.mostTest !== undefined;
    const isFloored = range.leastTest !== undefined && range.least > 1;
    if (core.name !== "wrap" && core.taint && test && (isCapped || isFloored)) {
      // Its parts are bounded in a way that is not known.
      for (const part of [operand, core.right])
        for (const atom of part ? atomsOf(part) : []) cap(state, atom, isCapped, isFloored);
    }
    return true;
  }
  const { least, most } = intervalOf(state, operand);
  const lowest = leastOf(core.type);
  const highest = mostOf(core.type);
  const width = highest - lowest + 1;
  // Where only the sign changes, the two agree on what both types hold, and differ by the width elsewhere.
  if (most - least >= width + 1) {
    if (test) cap(state, core, range.most < highest, range.least > lowest);
    return true;
  }
  const wrapped = least < lowest ? { least: least + width, most: highest } : { least: lowest, most: most - width };
  if (range.most < wrapped.least || range.least > wrapped.most) {
    return bound(terms, state, operand, range.least, range.most, test);
  }
  if (least < lowest && range.least > most) return bound(terms, state, operand, -Infinity, -1, test);
  if (most > highest && range.most < least) return bound(terms, state, operand, highest + 1, Infinity, test);
  if (range.holes.includes(highest) && least === -1) return bound(terms, state, operand, 0, Infinity, test);
  return (range.least <= 0 && !range.holes.includes(0)) || exclude(terms, state, operand, 0, test);
}
