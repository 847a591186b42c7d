import type { Binary, Conditional, Expression, Literal, Member, Unary } from "../code/source/syntax.js";
import { advanced, convert, operate } from "./arithmetic.js";
import { assign, declare, update } from "./assignment.js";
import { evaluateCall } from "./calls.js";
import { branch, isTest } from "./conditions.js";
import * as F from "./flags.js";
import type { Frame } from "./frame.js";
import { handOn } from "./lifetimes.js";
import { expose, load, pointeeOf, pollute, store, taintOf } from "./memory.js";
import { classNamedBy, constantValue, evaluateName, fixedValueOf } from "./names.js";
import { numberIn, textIn } from "./numbers.js";
import { create, destroy } from "./objects.js";
import { isPlace, locate, usePointer } from "./places.js";
import { sum } from "./ranges.js";
import { merge } from "./state.js";
import { elementOf, fieldOf, sizeOfType, typeOf } from "./types.js";
import {
  between,
  derived,
  either,
  exactly,
  NOTHING,
  pointerTo,
  tainted,
  textOf,
  unknown,
  type Value,
} from "./value.js";

/** An expression takes about as long as this many reads. */
const STEPS_PER_EXPRESSION = 8;

const [FALSE, TRUE, EITHER] = [exactly(0), exactly(1), between(0, 1)];
const LONGEST_LIST = 64;

/** What is known of an expression's value. It runs the expression's effects, and warns of its hazards. */
export function evaluate(frame: Frame, expression: Expression, isUsed: boolean = true): Value {
  frame.analysis.effort.spend(STEPS_PER_EXPRESSION);
  switch (expression.kind) {
    case "name":
      return expression.variable
        ? load(frame, frame.cellOf(expression.variable), expression)
        : evaluateName(frame, expression);
    case "literal":
      return literalValue(expression);
    case "member":
      return (frame.isJava && javaMember(frame, expression)) || read(frame, expression);
    case "index":
      return read(frame, expression);
    case "call":
      return evaluateCall(frame, expression, isUsed);
    case "unary":
      return unary(frame, expression);
    case "binary":
      return binary(frame, expression);
    case "assignment":
      return assign(frame, expression);
    case "update":
      return update(frame, expression);
    case "declarator":
      return declare(frame, expression);
    case "conditional":
      return conditional(frame, expression);
    case "cast":
      // `(void) x` says that x is unused.
      if (expression.type.base === "void" && expression.type.pointers === 0 && expression.operand.kind === "name")
        return EITHER;
      return convert(frame, evaluate(frame, expression.operand, isUsed), expression.type);
    case "new":
      return create(frame, expression);
    case "list":
    case "opaque":
      if (expression.kind === "opaque") markSet(frame, expression.items);
      return mixture(frame, expression.items);
    case "embedded": {
      const { yielded } = frame;
      frame.yielded = NOTHING;
      return yielded === NOTHING ? unknown(F.RESULT) : yielded;
    }
    default:
      return unknown(F.CONSTANT);
  }
}

function read(frame: Frame, expression: Expression): Value {
  return load(frame, locate(frame, expression, { mode: "read", whole: expression }), expression);
}

function literalValue({ type, text }: Literal): Value {
  if (type === "null" || text === "0" || text === "false") return FALSE;
  if (type === "boolean" || text === "1") return TRUE;
  if (type === "string") return textOf(textIn(text));
  const number = type === "number" ? numberIn(text) : textIn(text).charCodeAt(0);
  if (Number.isNaN(number)) return unknown(F.CONSTANT);
  return type === "number" && /^[^x]*\./i.test(text) ? exactly(number).withFlags(F.FRACTIONAL) : exactly(number);
}

/** A name in text that was not understood may be a type's or a field's, and no read. */
function markSet(frame: Frame, items: readonly Expression[]): void {
  for (const item of items) {
    const cell = item.kind === "name" && item.variable ? frame.cellOf(item.variable) : undefined;
    if (cell) expose(frame, pointerTo(cell));
  }
}

/** Something made of several values, in a way that is not followed. */
function mixture(frame: Frame, items: readonly Expression[]): Value {
  let whole = unknown(0);
  for (const item of items.slice(0, LONGEST_LIST)) {
    const value = evaluate(frame, item);
    handOn(frame, value);
    expose(frame, value);
    whole = tainted(whole, taintOf(frame, value));
  }
  return whole;
}

/** An array's length, or a constant of another class. */
function javaMember(frame: Frame, { object, field }: Member): Value | undefined {
  const { library, surroundings } = frame.analysis;
  const owner = classNamedBy(frame, object);
  if (owner) {
    const known = library.constant(`${owner}.${field}`);
    const found = known === undefined ? surroundings.variable(field, [owner], frame.unit) : undefined;
    return known === undefined ? found && fixedValueOf(frame, found) : constantValue(frame, known, `${owner}.${field}`);
  }
  if (field !== "length") return undefined;
  const length = between(0, Infinity, usePointer(frame, object).flags & F.ORIGINS);
  length.flags |= F.NO_ZERO_TEST | F.NO_UPPER;
  return length;
}

function unary(frame: Frame, expression: Unary): Value {
  const { operator, operand } = expression;
  switch (operator) {
    case "*":
      return read(frame, expression);
    case "&":
      return addressOf(frame, operand);
    case "!":
      return truthOf(frame, expression);
    case "sizeof":
      return sizeOf(frame, operand);
    case "-":
      return sum(FALSE, evaluate(frame, operand), -1);
    case "+":
      return evaluate(frame, operand);
    case "delete":
      destroy(frame, operand);
      return EITHER;
    default: {
      const value = evaluate(frame, operand);
      return derived(value).withFlags(0, value.isExact ? F.UNTESTED : 0);
    }
  }
}

function addressOf(frame: Frame, operand: Expression): Value {
  if (operand.kind === "index" && !(frame.source.language === "cpp" && !elementOf(typeOf(frame, operand.object)))) {
    const [base, index] = [evaluate(frame, operand.object), evaluate(frame, operand.index)];
    return base.targets ? advanced(frame, base, 1, index, elementOf(typeOf(frame, operand.object))) : derived(base);
  }
  if (operand.kind === "name" && !operand.variable) {
    const named = evaluateName(frame, operand);
    if (named.type === "function") return named;
  }
  const cell = locate(frame, operand, { mode: "address", whole: operand });
  // The address of a field lets others reach the whole block.
  if (operand.kind === "member" && operand.arrow && operand.object.kind === "name")
    handOn(frame, evaluate(frame, operand.object), F.LENT);
  for (let whole = cell.parent; whole; whole = whole.parent)
    if (whole.storage === "heap") handOn(frame, pointerTo(whole), F.LENT);
  return pointerTo(cell);
}

function sizeOf(frame: Frame, operand: Expression): Value {
  const type = typeOf(frame, operand);
  if (type && type.dimensions > 0 && isPlace(operand)) {
    const isField = operand.kind === "member" && fieldOf(frame, operand.object, operand.field);
    const { size } =
      operand.kind === "name" || isField
        ? locate(frame, operand, { mode: "address", whole: operand })
        : { size: undefined };
    if (size) return size;
    if (operand.kind !== "index") return between(1, Infinity);
  }
  if (operand.kind === "literal" && operand.type === "string") return exactly(textIn(operand.text).length + 1);
  // The grammar cannot tell a type's name from a variable's.
  const named =
    !type && operand.kind === "name"
      ? { base: operand.text, pointers: 0, dimensions: 0, reference: false, constant: false }
      : type;
  const size = sizeOfType(frame, named);
  if (!size) return between(1, Infinity);
  if (operand.kind === "name" && type?.pointers) {
    size.flags |= F.POINTER_SIZE;
    size.text = operand.text;
  }
  return size;
}

function binary(frame: Frame, expression: Binary): Value {
  const { operator, left, right } = expression;
  if (isTest(operator)) return truthOf(frame, expression);
  const value = evaluate(frame, left);
  if (operator === ",") return evaluate(frame, right);
  if (operator === "instanceof") {
    if (right.kind === "declarator") store(frame, frame.cellOf(right.variable), value.withFlags(0, F.ZERO));
    return EITHER;
  }
  if (frame.source.language === "cpp" && operator === ">>" && value.danger & ~F.NUMBER_DANGER && isPlace(right)) {
    const cell = locate(frame, right, { mode: "write", whole: right });
    store(frame, cell, convert(frame, derived(value), cell.type));
    return value;
  }
  const other = evaluate(frame, right);
  if (frame.source.language === "cpp" && operator === "<<" && value.flags & F.AGGREGATE) {
    pollute(frame, pointeeOf(value), taintOf(frame, other));
    return value;
  }
  return operate(frame, operator, { expression: left, value }, { expression: right, value: other });
}

function truthOf(frame: Frame, expression: Expression): Value {
  const { analysis } = frame;
  const before = analysis.state.fork();
  const [whenTrue, whenFalse] = branch(frame, expression);
  analysis.state = merge(whenTrue, whenFalse) ?? analysis.state;
  // Whatever is done about a null that the test finds is out of sight, in the code that gets the answer.
  for (const cell of analysis.state.differences(before)) {
    const value = analysis.state.get(cell);
    if (value.trail?.verb !== "found null" || !(value.flags & F.NONZERO)) continue;
    analysis.state.set(cell, value.withFlags(F.NO_ZERO_TEST, F.ZERO));
    handOn(frame, value, F.LENT);
  }
  analysis.hasStopped = !whenTrue && !whenFalse;
  return whenTrue && whenFalse ? EITHER : whenTrue ? TRUE : FALSE;
}

function conditional(frame: Frame, { condition, consequence, alternative }: Conditional): Value {
  const { analysis } = frame;
  if (!consequence)
    return either(evaluate(frame, condition).withFlags(0, F.ZERO | F.MAY_FAIL), evaluate(frame, alternative));
  let value = NOTHING;
  const ends = branch(frame, condition).map((state, arm) => {
    if (!state) return undefined;
    [analysis.state, analysis.hasStopped] = [state, false];
    const own = evaluate(frame, arm === 0 ? consequence : alternative);
    if (analysis.hasStopped) return undefined;
    value = either(value, own);
    return analysis.state;
  });
  analysis.state = merge(ends[0], ends[1]) ?? analysis.state;
  analysis.hasStopped = !ends[0] && !ends[1];
  return value === NOTHING ? unknown(F.RESULT) : value;
}
