import * as F from "./flags.js";
import { type Linear, Value } from "./value.js";

/** Arithmetic on what is known of numbers. Nothing here reports or changes anything. */

function result(a: Value, b: Value, low: number, high: number, untested: number): Value {
  const value = new Value();
  if (!Number.isNaN(low)) value.low = low;
  if (!Number.isNaN(high)) value.high = high;
  const isZero = low === 0 && high === 0;
  const kept = (a.flags | b.flags) & (F.ORIGINS | F.LOOPED | F.FRACTIONAL | F.MEASURED);
  value.flags = kept | F.SET | (isZero ? F.ZERO : F.NONZERO) | (low === high ? 0 : untested | F.NO_ZERO_TEST);
  value.danger = a.danger | b.danger;
  value.trail = b.danger && !a.danger ? b.trail : (a.trail ?? b.trail);
  return value;
}

function either(a: Value, b: Value, flags: number): number {
  return (a.flags | b.flags) & flags;
}

function moved(linear: Linear | undefined, scale: number, shift: number): Linear | undefined {
  return linear && { symbol: linear.symbol, scale: linear.scale * scale, shift: linear.shift * scale + shift };
}

function isZero({ low, high }: Value): boolean {
  return low === 0 && high === 0;
}

/** `a + sign * b`. */
export function sum(a: Value, b: Value, sign: 1 | -1 = 1): Value {
  const untested =
    sign > 0 ? either(a, b, F.NO_UPPER | F.NO_LOWER) : (a.flags & F.UNTESTED) | (b.flags & F.NO_UPPER ? F.NO_LOWER : 0);
  if (a.unit !== b.unit && !isZero(a) && !isZero(b))
    return result(a, b, Math.min(a.low, b.low) >= 0 && sign > 0 ? 0 : NaN, NaN, untested);
  const [low, high] = sign > 0 ? [a.low + b.low, a.high + b.high] : [a.low - b.high, a.high - b.low];
  const value = result(a, b, low, high, untested);
  value.unit = a.unit ?? b.unit;
  const [varying, fixed] = b.isExact ? [a, sign * b.low] : sign > 0 && a.isExact ? [b, a.low] : [undefined, 0];
  value.form = moved(varying?.form, 1, fixed);
  value.limit = moved(varying?.limit, 1, fixed);
  return value;
}

export function product(a: Value, b: Value): Value {
  // Zero times an endless bound is zero, not NaN.
  const corners = [a.low * b.low || 0, a.low * b.high || 0, a.high * b.low || 0, a.high * b.high || 0];
  const value = result(a, b, Math.min(...corners), Math.max(...corners), either(a, b, F.NO_UPPER | F.NO_LOWER));
  value.unit = a.unit && b.unit ? `${a.unit}*${b.unit}` : (a.unit ?? b.unit);
  const [varying, fixed] = b.isExact ? [a, b.low] : a.isExact ? [b, a.low] : [undefined, 0];
  if (fixed > 0) [value.form, value.limit] = [moved(varying?.form, fixed, 0), moved(varying?.limit, fixed, 0)];
  return value;
}

export function quotient(a: Value, b: Value): Value {
  const untested = a.flags & (F.NO_UPPER | F.NO_LOWER);
  if (!b.isExact || b.low <= 0 || (b.unit && a.unit !== b.unit))
    return result(a, b, a.low >= 0 && b.low >= 0 ? 0 : NaN, NaN, untested);
  const round = either(a, b, F.FRACTIONAL) ? Number : Math.trunc;
  const value = result(a, b, round(a.low / b.low), round(a.high / b.low), untested);
  if (!b.unit && a.unit) return result(a, b, 0, NaN, untested);
  if (b.low === 1) [value.form, value.limit] = [a.form, a.limit];
  return value;
}

function remainder(a: Value, b: Value): Value {
  if (a.isExact && b.isExact && !a.unit && !b.unit) return result(a, b, a.low % b.low, a.low % b.low, 0);
  const most = b.unit ? Infinity : Math.max(Math.abs(b.low), Math.abs(b.high)) - 1;
  const value = result(a, b, a.low >= 0 ? 0 : -most, most, a.low >= 0 ? 0 : a.flags & F.NO_LOWER);
  value.limit = moved(b.form, 1, -1);
  return value;
}

function bitwise(operator: string, a: Value, b: Value): Value {
  const isSmall = (value: Value): boolean =>
    value.isExact && !value.unit && Number.isInteger(value.low) && Math.abs(value.low) < 2 ** 31;
  if (isSmall(a) && isSmall(b)) {
    const exact = operator === "&" ? a.low & b.low : operator === "|" ? a.low | b.low : a.low ^ b.low;
    return result(a, b, exact, exact, 0);
  }
  if (operator !== "&") {
    const most = a.low >= 0 && b.low >= 0 ? 2 ** Math.ceil(Math.log2(Math.max(a.high, b.high) + 1)) - 1 : NaN;
    return result(a, b, Number.isNaN(most) ? NaN : 0, most, either(a, b, F.NO_UPPER | F.NO_LOWER));
  }
  // A mask bounds the result, whether or not its value is known.
  const masks = [a, b].filter(({ low, unit }) => low >= 0 && !unit).map(({ high }) => high);
  return result(a, b, masks.length > 0 ? 0 : NaN, Math.min(...masks), a.flags & b.flags & (F.NO_UPPER | F.NO_LOWER));
}

function shifted(operator: string, a: Value, b: Value): Value {
  if (!b.isExact || b.low < 0 || b.low > 52 || a.unit || (operator !== "<<" && a.low < 0)) {
    return result(a, b, a.low >= 0 || operator === ">>>" ? 0 : NaN, NaN, either(a, b, F.NO_UPPER | F.NO_LOWER));
  }
  const factor = b.copy();
  factor.low = factor.high = 2 ** b.low;
  return operator === "<<" ? product(a, factor) : quotient(a, factor);
}

export function combine(operator: string, a: Value, b: Value): Value {
  switch (operator) {
    case "+":
      return sum(a, b);
    case "-":
      return sum(a, b, -1);
    case "*":
      return product(a, b);
    case "/":
      return quotient(a, b);
    case "%":
      return remainder(a, b);
    case "&":
    case "|":
    case "^":
      return bitwise(operator, a, b);
    default:
      return shifted(operator, a, b);
  }
}

export function smaller(a: Value, b: Value): Value {
  const untested = (a.flags & b.flags & F.NO_UPPER) | either(a, b, F.NO_LOWER);
  if (a.unit !== b.unit) return result(a, b, NaN, NaN, untested);
  // A type's range is no bound that the code has set.
  const bounds = [a, b].filter(({ flags }) => untested & F.NO_UPPER || !(flags & F.NO_UPPER));
  const value = result(a, b, Math.min(a.low, b.low), Math.min(...bounds.map(({ high }) => high)), untested);
  value.unit = a.unit;
  return value;
}

export function larger(a: Value, b: Value): Value {
  const untested = (a.flags & b.flags & F.NO_LOWER) | either(a, b, F.NO_UPPER);
  return a.unit || b.unit
    ? result(a, b, 0, NaN, untested)
    : result(a, b, Math.max(a.low, b.low), Math.max(a.high, b.high), untested);
}

export function magnitude(a: Value): Value {
  const low = a.low > 0 ? a.low : a.high < 0 ? -a.high : 0;
  return result(a, a, low, Math.max(-a.low, a.high), a.flags & (F.NO_UPPER | F.NO_LOWER) ? F.NO_UPPER : 0);
}
