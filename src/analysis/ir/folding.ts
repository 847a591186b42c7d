/** Arithmetic on exact integers, for `#if`s, constant expressions and the values that a path knows. */
import type { Arithmetic, Comparison, Scalar } from "./instructions.js";

/** No type has more bits than this allows for. */
const LONGEST_SHIFT = 127n;

/** Before the result is wrapped to a type. Nothing for a division by zero, or a shift that no type can take. */
export function foldIntegers(operator: Arithmetic, a: bigint, b: bigint): bigint | undefined {
  switch (operator) {
    case "+":
      return a + b;
    case "-":
      return a - b;
    case "*":
      return a * b;
    case "/":
      return b === 0n ? undefined : a / b;
    case "%":
      return b === 0n ? undefined : a % b;
    case "&":
      return a & b;
    case "|":
      return a | b;
    case "^":
      return a ^ b;
    default:
      return b < 0n || b > LONGEST_SHIFT ? undefined : operator === "<<" ? a << b : a >> b;
  }
}

export function wrappedTo(value: bigint, { bits, isSigned }: Pick<Scalar, "bits" | "isSigned">): bigint {
  return isSigned ? BigInt.asIntN(bits, value) : BigInt.asUintN(bits, value);
}

const ORDERS: Record<Comparison, readonly [less: boolean, equal: boolean, greater: boolean]> = {
  "==": [false, true, false],
  "!=": [true, false, true],
  "<": [true, false, false],
  "<=": [true, true, false],
  ">": [false, false, true],
  ">=": [false, true, true],
};
const COMPARISONS: ReadonlySet<string> = new Set(Object.keys(ORDERS));

export function isComparison(operator: string): operator is Comparison {
  return COMPARISONS.has(operator);
}

export function foldComparison(operator: Comparison, a: bigint | number, b: bigint | number): boolean {
  return ORDERS[operator][a < b ? 0 : a > b ? 2 : 1];
}
