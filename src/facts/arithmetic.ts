import type { Expression, TypeName } from "../code/source/syntax.js";
import * as F from "./flags.js";
import { type Frame, originOf } from "./frame.js";
import { taintOf } from "./memory.js";
import { NUMBER_TYPES, type NumberType, promoted } from "./numbers.js";
import { combine, product, sum } from "./ranges.js";
import { arithmeticTypeOf, elementOf, isIndirect, numberTypeOf, simpleName, sizeOfType, typeOf } from "./types.js";
import { Use } from "./uses.js";
import { derived, tainted, textOf, unknown, type Value } from "./value.js";

export interface Operand {
  readonly expression: Expression;
  readonly value: Value;
}

const USES: Readonly<Record<string, Use>> = { "+": Use.sum, "-": Use.difference, "*": Use.product, "<<": Use.shift };
const LONGEST_TEXT = 400;

/** The result of a binary operator that is not a comparison, with a warning if it can wrap or divide by zero. */
export function operate(frame: Frame, operator: string, left: Operand, right: Operand): Value {
  const [a, b] = [left.value, right.value];
  if (operator === "+" && isConcatenation(frame, left, right)) return concatenation(frame, left, right);
  if ((operator === "+" || operator === "-") && (a.targets || a.text !== undefined))
    return offset(frame, operator, left, b);
  if (operator === "+" && b.targets) return offset(frame, operator, right, a);
  if (operator === "/" || operator === "%") checkDivisor(frame, right);
  const use = USES[operator];
  if (use === undefined) return combine(operator, a, b);

  if (!a.isExact) frame.note(use, a);
  const isPointer = left.expression.kind === "name" && isIndirect(left.expression.variable?.type);
  if (!b.isExact) frame.note(isPointer ? Use.pointerOffset : use, b);
  const value = combine(operator, a, b);
  if (isPointer) value.flags |= F.MEASURED;
  if (value.flags & F.MEASURED) return value;
  if (operator !== "-" && !(value.isExact && !value.trail)) value.flags |= F.COMPUTED;
  const isSuspect =
    value.danger & F.NUMBER_DANGER ||
    (value.trail && value.high >= NUMBER_TYPES.i32.most && Number.isFinite(value.high));
  return isSuspect && operator !== "<<" && !frame.isExpansion ? checkWrap(frame, operator, left, right, value) : value;
}

function isConcatenation(frame: Frame, left: Operand, right: Operand): boolean {
  if (frame.source.language === "c") return false;
  const isString = ({ expression, value }: Operand): boolean =>
    (frame.isJava && (value.text !== undefined || (value.danger & ~F.NUMBER_DANGER) !== 0)) ||
    value.type === "string" ||
    (expression.kind === "name" && /^w?[Ss]tring$/.test(simpleName(expression.variable?.type.base ?? "")));
  return isString(left) || isString(right);
}

function concatenation(frame: Frame, left: Operand, right: Operand): Value {
  const [a, b] = [left.value, right.value];
  if (a.text !== undefined && b.text !== undefined && a.text.length + b.text.length <= LONGEST_TEXT)
    return textOf(a.text + b.text);
  // A number, once printed, cannot hold a quote.
  const [first, second] = [left, right].map(({ expression, value }) => {
    const isNumber =
      value.danger === F.NUMBER_DANGER ||
      (expression.kind === "name" && (numberTypeOf(frame, expression.variable?.type)?.bytes ?? 0) >= 4);
    return isNumber ? unknown(F.CONSTANT) : derived(taintOf(frame, value));
  });
  const value = tainted(first, second).copy();
  if (!frame.isJava) value.type = "string";
  return value;
}

/** Pointer arithmetic. */
function offset(frame: Frame, operator: string, pointer: Operand, count: Value): Value {
  const { value } = pointer;
  if (count.targets || !value.targets) return derived(value).withFlags(F.MEASURED);
  frame.note(Use.pointerOffset, count);
  return advanced(
    frame,
    value,
    operator === "+" ? 1 : -1,
    count,
    elementOf(typeOf(frame, pointer.expression) ?? value.targets[0].type),
  );
}

export function advanced(
  frame: Frame,
  pointer: Value,
  sign: 1 | -1,
  count: Value,
  element: TypeName | undefined,
): Value {
  const size = sizeOfType(frame, element);
  const moved = pointer.copy();
  const start = pointer.copy();
  start.targets = undefined;
  const isMeasurable = size && size.unit === pointer.targets?.[0].size?.unit && !count.unit;
  start.unit = size?.unit;
  const end = isMeasurable ? sum(start, product(count, size), sign) : undefined;
  [moved.low, moved.high] = end ? [end.low, end.high] : [-Infinity, Infinity];
  if (!count.isExact) moved.flags |= F.NO_LOWER;
  if (moved.low < 0 && Number.isFinite(moved.low))
    moved.trail = frame.event("assigned", pointer.targets?.[0].name ?? "", pointer.trail);
  return moved;
}

function checkDivisor(frame: Frame, { expression, value }: Operand): void {
  if (value.isExact && value.low !== 0) return;
  // `1.0 / 0.0` is how infinity is spelt.
  if (expression.kind === "literal" && value.flags & F.FRACTIONAL) return;
  frame.note(Use.divisor, value);
  if (value.low > 0 || value.high < 0 || value.flags & F.UNSET) return;
  const isUntested = value.flags & F.NO_ZERO_TEST && value.flags & (F.NO_LOWER | F.NO_UPPER | F.UNTRUSTED);
  const explicit = value.flags & F.ZERO ? (value.flags & F.NONZERO ? "possible" : "certain") : undefined;
  const evidence = isUntested && value.danger ? originOf(value) : (explicit ?? (isUntested ? "unchecked" : undefined));
  if (!evidence || (evidence === "unchecked" && !(value.flags & ~F.CONSTANT & F.ORIGINS))) return;
  frame.warn(
    "zero-divisor",
    evidence,
    frame.spell(expression),
    [value.trail],
    value.flags & F.LOOPED ? "looped" : value.flags & F.DECODED ? "decoded" : "",
  );
}

/** An operand within its type's range, or undefined if it cannot be blamed for an overflow. */
function extremeOf({ value }: Operand, type: NumberType | undefined): Value | undefined {
  const isBounded = Number.isFinite(value.low) && Number.isFinite(value.high);
  if (isBounded || !type) return isBounded ? value : undefined;
  // A running total of small steps takes longer to wrap than any input lasts.
  const isTotal = value.flags & F.LOOPED && value.flags & F.COMPUTED && type.bytes >= 8;
  if (!(value.danger & F.NUMBER_DANGER) || value.limit || isTotal) return undefined;
  const extreme = value.copy();
  extreme.high =
    value.flags & F.NO_UPPER ? Math.min(value.high, type.most) : Number.isFinite(value.high) ? value.high : 1;
  extreme.low =
    value.flags & F.NO_LOWER || value.low >= 0
      ? Math.max(value.low, type.least)
      : Number.isFinite(value.low)
        ? value.low
        : 0;
  return extreme;
}

function checkWrap(frame: Frame, operator: string, left: Operand, right: Operand, value: Value): Value {
  const types = [arithmeticTypeOf(frame, left.expression), arithmeticTypeOf(frame, right.expression)];
  const type = promoted(types[0], types[1]);
  const [a, b] = [extremeOf(left, types[0]), extremeOf(right, types[1])];
  if (!types[0] || !types[1] || type.most === Infinity || (!a && !b)) return value;
  const modest = (other: Value): Value => {
    const small = other.copy();
    [small.low, small.high] = [0, operator === "*" ? 2 : 1];
    return small;
  };
  const extreme = combine(operator, a ?? modest(left.value), b ?? modest(right.value));
  if (!warnIfOutside(frame, extreme, type, "its type", a && b ? operator : "unknown operand")) {
    if (a && b && (a.flags | b.flags) & F.NO_UPPER) [value.low, value.high] = [extreme.low, extreme.high];
    return value;
  }
  [value.low, value.high] = [-Infinity, Infinity];
  return value;
}

function warnIfOutside(frame: Frame, value: Value, type: NumberType, subject: string, circumstance: string): boolean {
  const isOver = value.high > type.most && Number.isFinite(value.high);
  const isUnder = value.low < type.least && Number.isFinite(value.low) && circumstance === "-";
  if ((!isOver && !isUnder) || value.unit) return false;
  const isCertain = value.low > type.most || value.high < type.least;
  const evidence = isCertain ? "certain" : value.danger ? originOf(value) : "possible";
  frame.warn(isOver ? "overflow" : "underflow", evidence, subject, [value.trail], circumstance);
  return true;
}

/** A value as a variable or cast of this type holds it. */
export function convert(frame: Frame, value: Value, target: TypeName | undefined): Value {
  const type = numberTypeOf(frame, target);
  if (!type || !target || value.flags & F.UNSET) return value;
  const keepsText = type.bytes === 1 || target.base.includes("char");
  const fits = value.low >= type.least && value.high <= type.most;
  const isFloating = type.most === Infinity;
  const isPlain =
    !value.targets &&
    (keepsText || !(value.danger & ~F.NUMBER_DANGER)) &&
    isFloating === ((value.flags & F.FRACTIONAL) !== 0);
  if (isPlain && (fits || (value.low === -Infinity && value.high === Infinity && type.least < 0))) return value;
  if (value.targets) return derived(value);

  const converted = value.copy();
  if (!keepsText) converted.danger &= F.NUMBER_DANGER;
  converted.flags = isFloating ? value.flags | F.FRACTIONAL : value.flags & ~F.FRACTIONAL;
  if (isFloating) return converted;
  [converted.low, converted.high] = [Math.trunc(value.low), Math.trunc(value.high)];
  const isTooLarge = value.high > type.most && Number.isFinite(value.high);
  if (isTooLarge) frame.note(Use.narrowed, value);
  if (isTooLarge && value.flags & F.COMPUTED && !frame.isExpansion)
    warnIfOutside(frame, value, type, target.base, "narrowed");
  if (value.low < type.least && type.least === 0) {
    if (!value.isExact) frame.note(Use.signChanged, value);
    converted.low = 0;
    if (value.flags & F.NO_LOWER || Number.isFinite(value.low)) converted.high = Infinity;
    if (value.flags & F.NO_LOWER) converted.flags |= F.NO_UPPER;
  }
  if (isTooLarge || (value.low < type.least && Number.isFinite(value.low))) {
    [converted.low, converted.high] = [type.least === 0 ? 0 : -Infinity, Infinity];
    converted.flags &= ~F.COMPUTED;
  }
  return converted;
}
