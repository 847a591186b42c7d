/** Builds operands, folding constants as the machine would. */
import { foldComparison, foldIntegers, isComparison, wrappedTo } from "../folding.js";
import type { Arithmetic, Comparison, Operand, Scalar } from "../instructions.js";

export const ZERO: Operand = { op: "number", value: 0 };
export const ONE: Operand = { op: "number", value: 1 };

/** Integers past 2^53 keep all their bits here, so that `~0UL >> 60` folds exactly. */
const exactValues = new WeakMap<Operand, bigint>();

export function number(value: number): Operand {
  return { op: "number", value };
}

export function numberIn(operand: Operand): number | undefined {
  return operand.op === "number" ? operand.value : undefined;
}

/** The number, wrapped to the type's width. */
export function integer(value: bigint, type: Scalar): Operand {
  const wrapped = wrappedTo(value, type);
  const operand = number(Number(wrapped));
  if (!Number.isSafeInteger(Number(wrapped))) exactValues.set(operand, wrapped);
  return operand;
}

function exact(operand: Operand & { op: "number" }): bigint {
  return exactValues.get(operand) ?? (Number.isFinite(operand.value) ? BigInt(Math.trunc(operand.value)) : 0n);
}

const FLOAT_FOLDS: Partial<Record<Arithmetic, (left: number, right: number) => number>> = {
  "+": (left, right) => left + right,
  "-": (left, right) => left - right,
  "*": (left, right) => left * right,
  "/": (left, right) => left / right,
};

export function arithmetic(op: Arithmetic, left: Operand, right: Operand, type: Scalar): Operand {
  if (left.op === "number" && right.op === "number") {
    if (type.kind === "float") {
      const folded = FLOAT_FOLDS[op]?.(left.value, right.value);
      if (folded !== undefined && Number.isFinite(folded)) return number(folded);
    } else {
      const folded = foldIntegers(op, exact(left), exact(right));
      if (folded !== undefined) return integer(folded, type);
    }
  }
  return { op, left, right, type };
}

export function comparison(op: Comparison, left: Operand, right: Operand, type: Scalar): Operand {
  if (left.op !== "number" || right.op !== "number") return { op, left, right, type };
  const first = exactValues.get(left) ?? left.value;
  const second = exactValues.get(right) ?? right.value;
  return foldComparison(op, first, second) ? ONE : ZERO;
}

/** 1 if the operand is not zero, and else 0. */
export function truth(operand: Operand, type: Scalar): Operand {
  if (operand.op === "string") return ONE;
  return isComparison(operand.op) ? operand : comparison("!=", operand, ZERO, type);
}

function holdsAll(to: Scalar, from: Scalar): boolean {
  if (to.kind !== from.kind) return false;
  return to.isSigned === from.isSigned ? to.bits >= from.bits : to.isSigned && to.bits > from.bits;
}

export function converted(operand: Operand, from: Scalar, to: Scalar): Operand {
  if (from === to || to.kind === "unknown" || to.kind === "pointer") return operand;
  if (from.kind === "unknown" || from.kind === "pointer" || holdsAll(to, from)) return operand;
  if (operand.op !== "number") return isComparison(operand.op) ? operand : { op: "convert", operand, from, to };
  const isSmall = operand.value >= 0 && operand.value < 2 ** (to.bits - 1) && from.kind === "integer";
  return isSmall || to.kind === "float" ? operand : integer(exact(operand), to);
}

/** Whether the operand or any part of it passes the test. */
export function mentions(operand: Operand, test: (part: Operand) => boolean): boolean {
  if (operand.op === "field") return mentions(operand.base, test);
  if (operand.op === "element") return mentions(operand.base, test) || mentions(operand.index, test);
  if (operand.op === "convert") return mentions(operand.operand, test);
  return "left" in operand ? mentions(operand.left, test) || mentions(operand.right, test) : test(operand);
}

/** Whether it means the same in every function. */
export function isClosed(operand: Operand): boolean {
  return !mentions(operand, ({ op }) => op === "register" || op === "local" || op === "unknown" || op === "result");
}

/** Folds the address of a member of the object at null, which is how `offsetof` is written. */
export function offsetIn(address: Operand): Operand | undefined {
  let offset = 0;
  let path = "";
  let part = address;
  for (; part.op === "field" || part.op === "element"; part = part.base) {
    if (part.op === "field") offset += part.field.offset ?? Number.NaN;
    else if (part.index.op === "number") offset += part.index.value * (part.stride ?? Number.NaN);
    else return undefined;
    path = `${part.op === "field" ? `${part.field.owner}.${part.field.name}` : numberIn(part.index)} ${path}`;
  }
  if (part === address || numberIn(part) !== 0) return undefined;
  return Number.isNaN(offset) ? { op: "constant", name: `offsetof(${path.trim()})` } : number(offset);
}
