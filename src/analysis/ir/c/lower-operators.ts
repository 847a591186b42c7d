/** Arithmetic, comparisons and pointer arithmetic. */
import { isComparison } from "../folding.js";
import { type Arithmetic, LONG, type Operand, POINTER, type Site, UNKNOWN_TYPE } from "../instructions.js";
import type { Builder, Temporary } from "./builder.js";
import { callUnknown, plainArgument } from "./emit-calls.js";
import { sizeOf } from "./layout.js";
import { lower, pointedTo } from "./lower-expressions.js";
import { callOperator } from "./lower-methods.js";
import { addressOfElement } from "./lower-standard.js";
import { arithmetic, comparison, converted, number, offsetIn, truth, ZERO } from "./operands.js";
import type { Binary, Expression, Unary } from "./syntax.js";
import { commonType, isAggregate, isClass, pointerTo, promoted, scalarOf, TYPES, type Type, UNKNOWN } from "./types.js";
import {
  addressOf,
  asReference,
  convert,
  elementAt,
  pointerAt,
  read,
  sizeOperand,
  unknownValue,
  type Value,
} from "./values.js";

export function truthType(b: Builder): Type {
  return b.isCpp ? TYPES.bool : TYPES.int;
}

function as(value: Value, type: Type): Operand {
  return converted(value.operand, scalarOf(value.type), scalarOf(type));
}

/** An operand that has been read, with the length that it had as an array. */
export interface Term extends Value {
  readonly length?: number;
}

function term(b: Builder, value: Value, site: Site): Term {
  const { type, operand } = value;
  const result = read(b, value, site);
  return type.kind === "array" && (operand.op !== "field" || operand.field.isArray)
    ? { ...result, length: type.length }
    : result;
}

function offsetPointer(b: Builder, pointer: Term, to: Type, index: Value, isBackwards: boolean): Value {
  const offset = isBackwards ? arithmetic("-", ZERO, index.operand, LONG) : index.operand;
  return { type: pointer.type, operand: elementAt(b, pointer.operand, offset, to, pointer.length) };
}

function pointerArithmetic(b: Builder, operator: "+" | "-", left: Term, right: Term): Value | undefined {
  if (left.type.kind !== "pointer") {
    if (right.type.kind !== "pointer") return undefined;
    if (operator === "+") return offsetPointer(b, right, right.type.to, left, false);
  } else if (right.type.kind !== "pointer") return offsetPointer(b, left, left.type.to, right, operator === "-");
  const { to } =
    left.type.kind === "pointer" ? left.type : right.type.kind === "pointer" ? right.type : pointerTo(UNKNOWN);
  const bytes = arithmetic("-", left.operand, right.operand, LONG);
  return {
    type: TYPES.long,
    operand: sizeOf(to, b.unit) === 1 ? bytes : arithmetic("/", bytes, sizeOperand(b, to), LONG),
  };
}

/** Applies an operator to two scalars that have been read. */
export function combine(b: Builder, operator: string, left: Term, right: Term, site: Site): Value {
  if (isComparison(operator)) {
    const type = commonType(left.type, right.type);
    const scalar = left.type.kind === "pointer" || right.type.kind === "pointer" ? POINTER : scalarOf(type);
    return { type: truthType(b), operand: comparison(operator, as(left, type), as(right, type), scalar) };
  }
  if (operator === "<=>" || operator.endsWith(".*") || operator === "->*") return unknownValue(b, UNKNOWN, site);
  const moved = operator === "+" || operator === "-" ? pointerArithmetic(b, operator, left, right) : undefined;
  if (moved) return moved;
  const isShift = operator === "<<" || operator === ">>";
  const type = isShift ? promoted(left.type) : commonType(left.type, right.type);
  if (type.kind !== "number")
    return { type: UNKNOWN, operand: arithmetic(operator as Arithmetic, left.operand, right.operand, UNKNOWN_TYPE) };
  return {
    type,
    operand: arithmetic(operator as Arithmetic, as(left, type), isShift ? right.operand : as(right, type), type.scalar),
  };
}

/** `<<` and `>>` on a stream whose class is not in sight. */
function isStreaming(b: Builder, operator: string, left: Value, right: Value): boolean {
  if (!b.isCpp || left.type.kind !== "unknown") return false;
  if (operator === "<<") return isAggregate(right.type) || right.type.kind === "pointer";
  return operator === ">>" && right.variable?.storage === "automatic" && !b.assigned.has(right.variable);
}

/** An undeclared name that values are compared with, and that nothing sets, is an enumerator of a header out of sight. */
function lowerRight(b: Builder, operator: string, right: Expression): Value {
  const isEnumerator =
    !b.isCpp &&
    (operator === "==" || operator === "!=") &&
    right.kind === "name" &&
    !right.meaning &&
    !b.unit.isAssigned(right.name, false);
  return isEnumerator ? { type: UNKNOWN, operand: { op: "constant", name: right.name } } : lower(b, right);
}

export function lowerBinary(b: Builder, { operator, left, right, at }: Binary, into: Temporary | undefined): Value {
  const first = term(b, lower(b, left), left.at);
  const mark = b.mark();
  const second = lowerRight(b, operator, right);
  if (b.isCpp && (isClass(first.type) || isClass(second.type))) {
    return callOperator(b, operator, [b.asOf(mark, first, at), second], at, into);
  }
  if (isStreaming(b, operator, first, second)) {
    const operand = operator === ">>" ? pointerAt(b, second, at) : second;
    return callUnknown(b, [{ ...plainArgument(b, operand, at), isReadOnly: operator === "<<" }], UNKNOWN, at);
  }
  return combine(b, operator, b.asOf(mark, first, at), term(b, second, right.at), at);
}

/** 1 if the value is true, and else 0. */
export function truthOf(b: Builder, value: Value, site: Site): Operand {
  if (b.isCpp && isClass(value.type)) return truth(convert(b, value, TYPES.bool, site), TYPES.bool.scalar);
  const { type, operand } = read(b, value, site);
  return truth(operand, scalarOf(type));
}

function negated(condition: Operand): Operand {
  if (condition.op === "!=" || condition.op === "==") return { ...condition, op: condition.op === "==" ? "!=" : "==" };
  return comparison("==", condition, ZERO, TYPES.int.scalar);
}

export function applyUnary(b: Builder, { operator, operand, at }: Unary, value: Value): Value {
  if (operator === "&") {
    const address = addressOf(b, asReference(value), at);
    const pointer = { type: pointerTo(value.type), operand: offsetIn(address) ?? address };
    return b.isCpp ? addressOfElement(b, pointer) : pointer;
  }
  if (operator === "!") return { type: truthType(b), operand: negated(truthOf(b, value, operand.at)) };
  if (b.isCpp && isClass(value.type)) return callOperator(b, operator, [value], at);
  const scalar = read(b, value, operand.at);
  if (operator === "*") return pointedTo(scalar);
  const type = promoted(scalar.type);
  if (operator === "+") return { type, operand: scalar.operand };
  const isNegation = operator === "-";
  const [left, right] = isNegation ? [ZERO, scalar.operand] : [scalar.operand, number(-1)];
  return { type, operand: arithmetic(isNegation ? "-" : "^", left, right, scalarOf(type)) };
}
