import { type Range, rangeWith, type State } from "./state.js";
import { atomsOf, factorAt, type Term, type Terms } from "./terms.js";

export interface Interval {
  readonly least: number;
  readonly most: number;
}

export const NO_HOLES: readonly number[] = [];
export const ANY: Range = {
  least: -Infinity,
  most: Infinity,
  holes: NO_HOLES,
  leastTest: undefined,
  mostTest: undefined,
  isCapped: false,
  isFloored: false,
  limit: undefined,
};
const NONZERO: Range = rangeWith(ANY, { holes: [0] });
const DEEPEST = 5;
const WIDEST_GAP = 6;

function scaled({ least, most }: Interval, factor: number, plus: number): Interval {
  return factor > 0
    ? { least: least * factor + plus, most: most * factor + plus }
    : { least: most * factor + plus, most: least * factor + plus };
}

/** The values that a term can have on a path. */
export function intervalOf(state: State, term: Term, depth = 0): Interval {
  if (term.kind === "number") return term;
  if (term.core !== term) return scaled(intervalOf(state, term.core, depth), term.scale, term.value);
  const known = state.ranges.get(term);
  let { least, most } = term;
  if (term.kind === "sum") {
    least = most = 0;
    for (let at = 0; at < term.atoms.length; at++) {
      const part = intervalOf(state, term.atoms[at], depth);
      const factor = term.factors[at];
      least += factor * (factor > 0 ? part.least : part.most);
      most += factor * (factor > 0 ? part.most : part.least);
    }
  } else if (term.kind === "operation" && depth < DEEPEST) {
    const made = resultOf(state, term, depth + 1);
    // Past its type's ends a result wraps.
    if (made.least >= least && made.most <= most) ({ least, most } = made);
  } else if (!known) return term;
  if (known && known.least >= least && known.most <= most) return known;
  return known ? { least: Math.max(least, known.least), most: Math.min(most, known.most) } : { least, most };
}

function resultOf(state: State, term: Term, depth: number): Interval {
  const { name } = term;
  if (name === "convert" || name === "wrap") return intervalOf(state, term.left as Term, depth);
  if (name.length > 3 || term.type.kind === "float") return term;
  const a = intervalOf(state, term.left as Term, depth);
  if (!term.right) {
    // The least value of a type has no positive counterpart.
    if (name !== "abs" || (term.taint && a.least <= term.least)) return term;
    return { least: Math.max(0, a.least), most: Math.min(term.most, Math.max(-a.least, a.most)) };
  }
  const b = intervalOf(state, term.right, depth);
  const isNatural = a.least >= 0 && b.least >= 0;
  switch (name) {
    case "*": {
      const lowest = a.least * b.least || 0;
      const across = a.least * b.most || 0;
      const back = a.most * b.least || 0;
      const highest = a.most * b.most || 0;
      return { least: Math.min(lowest, across, back, highest), most: Math.max(lowest, across, back, highest) };
    }
    case "/":
      if (b.least <= 0) return isNatural ? { least: 0, most: a.most } : term;
      return {
        least: Math.trunc(a.least / (a.least < 0 ? b.least : b.most)),
        most: Math.trunc(a.most / (a.most < 0 ? b.most : b.least)),
      };
    case "%": {
      if (a.least >= 0 && a.most < b.least) return a;
      const widest = Math.max(1, -b.least, b.most) - 1;
      const isSigned = a.least < 0 && term.least < 0;
      return { least: isSigned ? -widest : 0, most: a.least >= 0 ? Math.min(a.most, widest) : widest };
    }
    case "&":
      if (a.least < 0 && b.least < 0) return term;
      return { least: 0, most: Math.min(a.least < 0 ? Infinity : a.most, b.least < 0 ? Infinity : b.most) };
    case "|":
    case "^": {
      if (!isNatural) return term;
      const most = 2 ** Math.ceil(Math.log2(Math.max(a.most, b.most) + 1)) - 1;
      return { least: name === "|" ? Math.max(a.least, b.least) : 0, most };
    }
    case ">>":
      if (b.least < 0 || b.most > 64) return a.least >= 0 ? { least: 0, most: a.most } : term;
      return {
        least: Math.floor(a.least / 2 ** (a.least < 0 ? b.least : b.most)),
        most: Math.floor(a.most / 2 ** (a.most < 0 ? b.most : b.least)),
      };
    case "<<":
      return isNatural && b.most <= 64 ? { least: a.least * 2 ** b.least, most: a.most * 2 ** b.most } : term;
    case "min":
      return { least: Math.min(a.least, b.least), most: Math.min(a.most, b.most) };
    case "max":
      return { least: Math.max(a.least, b.least), most: Math.max(a.most, b.most) };
    default:
      return term;
  }
}

/** The same, narrowed by each known relation that shares an atom with the term: `i < n` and `n <= size`. */
export function relatedIntervalOf(terms: Terms, state: State, term: Term, steps = 2): Interval {
  let { least, most } = intervalOf(state, term);
  if (steps === 0 || term.kind === "number") return { least, most };
  const atoms = atomsOf(term);
  for (const relation of state.ranges.terms) {
    if (relation.kind !== "sum" || relation === term.core) continue;
    const own = atoms.findIndex((atom) => relation.atoms.includes(atom));
    if (own < 0) continue;
    const factor = factorAt(term, own) / relation.factors[relation.atoms.indexOf(atoms[own])];
    if (!Number.isInteger(factor)) continue;
    const rest = relatedIntervalOf(terms, state, terms.add(term, relation, -factor), steps - 1);
    const part = scaled(state.ranges.get(relation) as Range, factor, 0);
    if (rest.least + part.least > least) least = rest.least + part.least;
    if (rest.most + part.most < most) most = rest.most + part.most;
  }
  return { least, most };
}

/** The one value that a term has on a path, if it has only one. */
export function knownValueOf(state: State, term: Term): number | undefined {
  if (term.kind === "number") return term.value;
  const { least, most } = intervalOf(state, term);
  return least === most ? least : undefined;
}

function isNonzero(term: Term): boolean {
  if (term.kind === "operation") return term.name === "convert" && isNonzero(term.left as Term);
  return term.core.isNonzero && (term.kind !== "sum" || term.value === 0);
}

export function canBe(state: State, term: Term, value: number): boolean {
  const { least, most } = intervalOf(state, term);
  if (value < least || value > most || (value === 0 && isNonzero(term))) return false;
  const holes = state.ranges.get(term.core)?.holes;
  return !holes?.includes(term.core === term ? value : (value - term.value) / term.scale);
}

/** What is known of a term that is its own core, with the ends that its parts give it. */
export function rangeOf(state: State, term: Term): Range {
  const { least, most } = intervalOf(state, term);
  const known = state.ranges.get(term) ?? (isNonzero(term) ? NONZERO : ANY);
  if (known.least === least && known.most === most) return known;
  const { holes, leastTest, mostTest, isCapped, isFloored, limit } = known;
  return { least, most, holes, leastTest, mostTest, isCapped, isFloored, limit };
}

/** Any term's values, as a range that can be given to another. */
export function valuesOf(state: State, term: Term): Range {
  if (term.core === term) return rangeOf(state, term);
  const { least, most } = intervalOf(state, term);
  const { isCapped, isFloored } = state.ranges.get(term.core) ?? ANY;
  const { holes } = least < 0 && most > 0 && !canBe(state, term, 0) ? NONZERO : ANY;
  return { least, most, holes, leastTest: undefined, mostTest: undefined, isCapped, isFloored, limit: undefined };
}

function allows({ least, most, holes }: Range, value: number): boolean {
  return value >= least && value <= most && !holes.includes(value);
}

export function overlaps(a: Range, b: Range): boolean {
  const least = Math.max(a.least, b.least);
  const most = Math.min(a.most, b.most);
  return least < most || (least === most && allows(a, least) && allows(b, least));
}

/** The values between two ranges that lie near each other, as the cases of a `switch` and errors' codes do. */
function gapBetween(a: Range, b: Range): readonly number[] {
  const first = Math.min(a.most, b.most) + 1;
  const length = Math.max(a.least, b.least) - first;
  return length > 0 && length <= WIDEST_GAP ? Array.from({ length }, (_, at) => first + at) : NO_HOLES;
}

/** Of zero and the holes of either, those that neither allows. */
function sharedHoles(a: Range, b: Range, least: number, most: number): readonly number[] {
  const holes = a.holes.length + b.holes.length > WIDEST_GAP ? [] : [...gapBetween(a, b)];
  for (let at = -1; at < a.holes.length + b.holes.length; at++) {
    const value = at < 0 ? 0 : at < a.holes.length ? a.holes[at] : b.holes[at - a.holes.length];
    if (value > least && value < most && !allows(a, value) && !allows(b, value) && !holes.includes(value))
      holes.push(value);
  }
  return holes.length > 0 ? holes : NO_HOLES;
}

export function joinRanges(a: Range, b: Range): Range {
  if (a === b) return a;
  const least = Math.min(a.least, b.least);
  const most = Math.max(a.most, b.most);
  const mayHaveHoles = a.holes.length + b.holes.length > 0 || a.most < b.least || b.most < a.least;
  return {
    least,
    most,
    holes: mayHaveHoles ? sharedHoles(a, b, least, most) : NO_HOLES,
    leastTest: a.least === b.least ? a.leastTest && b.leastTest : (a.least < b.least ? a : b).leastTest,
    mostTest: a.most === b.most ? a.mostTest && b.mostTest : (a.most > b.most ? a : b).mostTest,
    isCapped: a.isCapped || b.isCapped,
    isFloored: a.isFloored || b.isFloored,
    limit: a.limit === b.limit ? a.limit : undefined,
  };
}

/** Whether a range says more than a term's type does. */
export function isTelling(range: Range, term: Term): boolean {
  return range.least > term.least || range.most < term.most || range.holes.length > 0;
}
