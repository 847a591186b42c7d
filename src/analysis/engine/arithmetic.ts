import { foldIntegers, wrappedTo } from "../ir/folding.js";
import { type Arithmetic, BOOLEAN, type Comparison, type Scalar } from "../ir/instructions.js";
import { HUGE, isComparison, NEGATION } from "./assume.js";
import { intervalOf, knownValueOf } from "./ranges.js";
import type { State } from "./state.js";
import { atomsOf, factorAt, leastOf, mostOf, type Term, type Terms } from "./terms.js";

const MIRROR: Readonly<Record<Comparison, Comparison>> = {
  "==": "==",
  "!=": "!=",
  "<": ">",
  "<=": ">=",
  ">": "<",
  ">=": "<=",
};

function wrapped(value: bigint, type: Scalar): number {
  return Number(type.kind === "integer" ? wrappedTo(value, type) : value);
}

/** A double holds the greatest unsigned value as one more. */
function exact(value: number): bigint {
  return value === 2 ** 64 || value === 2 ** 63 ? BigInt(value) - 1n : BigInt(value);
}

function folded(operator: Arithmetic, left: number, right: number): bigint | undefined {
  return Number.isInteger(left) && Number.isInteger(right)
    ? foldIntegers(operator, exact(left), exact(right))
    : undefined;
}

/** A call's result stays a symbol even where it is known, so that a hazard can tell where it came from. */
function foldable(state: State, term: Term): number | undefined {
  return term.isPointer || term.origin?.failure ? undefined : knownValueOf(state, term);
}

/** Whether outside data, or a result that tells of failure, may take any value of the term's range. */
export function isHostile(state: State, term: Term): boolean {
  const isCapped = (atom: Term): boolean =>
    state.ranges.get(atom)?.isCapped === true ||
    (atom.name === "*" && [atom.left, atom.right].some((part) => atomsOf(part as Term).some(isCapped)));
  return atomsOf(term).some((atom) => (atom.taint && !isCapped(atom)) || atom.origin?.failure === "negative");
}

/** Arithmetic is taken not to wrap, unless it must or outside data can make it. */
export function compute(terms: Terms, state: State, operator: Arithmetic, a: Term, b: Term, type: Scalar): Term {
  if (a.kind === "undefined") return a;
  if (b.kind === "undefined") return b;
  if (type.kind === "float") return terms.symbol(type);
  // A sum keeps its atoms, so that what a path has merely found out is not taken for a constant of the program.
  const isSum = (operator === "+" || operator === "-") && !(a.kind === "number" && b.kind === "number");
  const [left, right] = isSum
    ? [undefined, b.kind === "number" ? b.value : undefined]
    : [foldable(state, a), foldable(state, b)];
  // A double has lost the low bits of a mask such as `~7`.
  const isRounded = operator === "&" && Math.max(left ?? 0, right ?? 0) > Number.MAX_SAFE_INTEGER;
  if (isRounded) return terms.operation(operator, a, b, type);
  if (left !== undefined && right !== undefined) {
    // A difference is not wrapped when it is made, so an unsigned one may be below zero here.
    const value = folded(operator, left < 0 && Number.isInteger(left) ? wrapped(exact(left), type) : left, right);
    return value === undefined ? terms.symbol(type) : terms.number(wrapped(value, type));
  }
  // A callee's product was left unwrapped, since only its caller knows whether it is of outside data.
  const isCut = operator === ">>" && type.kind === "integer" && !type.isSigned;
  const result = unwrapped(terms, operator, isCut ? wrap(terms, state, a, type) : a, b, left, right, type);
  if (type.kind !== "integer" || operator === "-" || result.isPointer) return result;
  if (result.kind === "operation" && result.name !== "*") return result;
  // Whether a sum of two of the caller's values wraps, only the caller can tell.
  const isOpenSum = operator === "+" && type.bits === 32 && !type.isSigned && a.isOpen && b.isOpen && !result.taint;
  if (isOpenSum && intervalOf(state, result).most > mostOf(type))
    return terms.operation("wrap", result, undefined, type);
  return wrap(terms, state, result, type);
}

/** An exact result in its type. It stays as it is unless outside data can take it past the type's end. */
export function wrap(terms: Terms, state: State, exact: Term, type: Scalar): Term {
  if (!exact.taint || intervalOf(state, exact).most <= mostOf(type) || !isHostile(state, exact)) return exact;
  // A sum wraps only if outside data is itself nearly that wide.
  const isNarrow =
    type.bits >= 32 &&
    atomsOf(exact).every(
      (atom, at) =>
        !atom.taint ||
        (atom.name !== "*" &&
          intervalOf(state, atom).most * (type.bits < 64 ? factorAt(exact, at) : 1) < 2 ** (type.bits - 6)),
    );
  return isNarrow ? exact : terms.operation("wrap", exact, undefined, type);
}

function unwrapped(
  terms: Terms,
  operator: Arithmetic,
  a: Term,
  b: Term,
  left: number | undefined,
  right: number | undefined,
  type: Scalar,
): Term {
  if (operator === "+" || operator === "-") {
    // Adding the greatest unsigned value takes one away.
    const isDecrement = right !== undefined && !type.isSigned && right === mostOf(type) && operator === "+";
    return isDecrement ? terms.plus(a, -1) : terms.add(a, b, operator === "+" ? 1 : -1);
  }
  if (operator === "*") {
    if (right !== undefined) return terms.times(a, right);
    if (left !== undefined) return terms.times(b, left);
    // `4 * width * height` is `width * height * 4`.
    const [x, y] = [a, b].map((side) => (side.kind === "sum" && side.value === 0 && side.scale > 0 ? side.core : side));
    const product = x.id < y.id ? terms.operation("*", x, y) : terms.operation("*", y, x);
    return terms.times(product, (x === a ? 1 : a.scale) * (y === b ? 1 : b.scale));
  }
  if (operator === "<<" && right !== undefined && right >= 0 && right < 8) return terms.times(a, 2 ** right);
  if (operator === "/" && right !== undefined && right > 0) {
    const isExact = a.kind === "sum" && a.value % right === 0 && a.factors.every((factor) => factor % right === 0);
    if (right === 1) return a;
    if (isExact) return terms.plus(terms.times(a.core, a.scale / right), a.value / right);
  }
  if (left !== undefined && right === undefined && "&|^".includes(operator)) {
    return unwrapped(terms, operator, b, a, right, left, type);
  }
  if (right === 0) return operator === "&" ? terms.zero : operator === "%" || operator === "/" ? terms.symbol(type) : a;
  if (operator === "&" && right !== undefined && a.kind === "operation" && a.right?.kind === "number") {
    // A flag that was set or cleared, and is now tested.
    const common = folded("&", a.right.value, right);
    if (a.name === "|" && common === exact(right)) return b;
    if (a.name === "&" && common === 0n) return terms.zero;
    if ((a.name === "|" && common === 0n) || (a.name === "&" && common === exact(right))) {
      return unwrapped(terms, "&", a.left as Term, b, undefined, right, type);
    }
  }
  const operand = right === undefined ? b : terms.number(right);
  return terms.operation(operator, left === undefined ? a : terms.number(left), operand, type);
}

export function compare(terms: Terms, relation: Comparison, a: Term, b: Term, type: Scalar): Term {
  if (a.kind === "undefined") return a;
  if (b.kind === "undefined") return b;
  if (a.kind === "number" && b.kind !== "number") return compare(terms, MIRROR[relation], b, a, type);
  if (type.kind === "float") return compareFloats(terms, relation, a, b);
  // A double cannot hold one less than so great a number, so the test is made against the next that it can.
  if (b.kind === "number" && b.value >= 2 ** 54 && b.value <= 2 ** 63 && (relation === "<" || relation === ">="))
    return terms.operation(relation === "<" ? "<=" : ">", a, terms.number(b.value * (1 - 2 ** -53)), BOOLEAN);
  if (isComparison(a) && b === terms.zero && (relation === "==" || relation === "!=")) {
    return relation === "!=" ? a : terms.operation(NEGATION[a.name], a.left as Term, a.right, BOOLEAN);
  }
  // No number is greater than `SIZE_MAX`.
  if (b.kind === "number" && b.value === 2 ** 64 && !a.isPointer && (relation === ">" || relation === "<="))
    return relation === ">" ? terms.zero : terms.one;
  if (b.kind === "number" && b.value > 2 ** 63 && a.kind !== "number" && a.least < 0 && a.kind !== "sum") {
    // A pointer or a signed value against `(size_t)-1`, or against the range of error pointers.
    if (relation === "==" || relation === "!=") return terms.operation(relation, a, terms.number(-1), BOOLEAN);
    return terms.operation(relation[0] === ">" ? "<" : ">=", a, terms.zero, BOOLEAN);
  }
  return terms.operation(relation, a, b, BOOLEAN);
}

export const FLOAT: Scalar = { kind: "float", bits: 64, isSigned: true };

/** The solver knows only integers, so any other comparison is just remembered. */
function compareFloats(terms: Terms, relation: Comparison, a: Term, b: Term): Term {
  if (b.kind === "number" && a.kind === "number")
    return terms.operation(relation, terms.number(Math.sign(a.value - b.value)), terms.zero, BOOLEAN);
  if (b.kind === "number" && a.kind === "operation" && a.name === "float" && relation[0] !== "=" && relation !== "!=") {
    const rounded = relation === "<" || relation === ">=" ? Math.ceil(b.value) : Math.floor(b.value);
    return terms.operation(relation, a.left as Term, terms.number(rounded), BOOLEAN);
  }
  return terms.operation(`float ${relation}`, a, b, BOOLEAN);
}

/** An integer as a float. Only what outside data or a caller decides is worth following. */
export function floatOf(terms: Terms, value: Term): Term {
  if (value.kind === "number") return value;
  return value.taint || value.isOpen ? terms.operation("float", value, undefined, FLOAT) : terms.symbol(FLOAT);
}

export function magnitudeOf(terms: Terms, value: Term, type: Scalar): Term {
  if (value.kind === "number") return terms.number(Math.abs(value.value));
  return terms.operation("abs", value, undefined, type);
}

/** A conversion is taken to keep the value, unless there is a reason to think that it does not fit. */
export function convert(terms: Terms, state: State, value: Term, from: Scalar, to: Scalar): Term {
  if (value.kind === "undefined") return value;
  if (to.kind === "float") return from.kind === "float" ? value : floatOf(terms, value);
  if (from.kind === "float") {
    const isHeld = value.kind === "number" && value.value >= leastOf(to) && value.value <= mostOf(to);
    return isHeld ? terms.number(Math.trunc(value.value) + 0) : terms.symbol(to);
  }
  if (value.kind === "number") {
    return Number.isInteger(value.value) ? terms.number(wrapped(exact(value.value), to)) : terms.symbol(to);
  }
  const { least, most } = intervalOf(state, value);
  if ((least >= leastOf(to) && most <= mostOf(to)) || value.isPointer) return value;

  if (value.kind === "operation" && value.name === "convert" && value.type.bits >= to.bits) {
    return convert(terms, state, value.left as Term, from, to);
  }
  const changesSign = !from.isSigned && to.isSigned && from.bits === to.bits && value.kind !== "sum";
  const isNegative = least < 0 && !to.isSigned && (most < 0 || (least > -HUGE && value.kind !== "sum"));
  const isCut = to.bits < 32 || changesSign || isNegative || isHostile(state, value);
  return isCut ? terms.operation("convert", value, undefined, to) : value;
}
