import type { Call, Expression, Member } from "../code/source/syntax.js";
import { isCapitalised } from "../code/source/tokens/declarations.js";
import { Cell } from "./cell.js";
import { branch } from "./conditions.js";
import { applyRule } from "./effects.js";
import { evaluate } from "./evaluate.js";
import * as F from "./flags.js";
import { expandMacro, follow } from "./follow.js";
import type { Frame } from "./frame.js";
import { checkFreed, handOn } from "./lifetimes.js";
import { disturb, disturbWatched, isScalar, pointeeOf, taintOf, targetsOf } from "./memory.js";
import { classNamedBy, evaluateHeld } from "./names.js";
import { construct } from "./objects.js";
import { isPlace, locate, usePointer } from "./places.js";
import type { Rule } from "./rules.js";
import { simpleName, typeOf } from "./types.js";
import { Use } from "./uses.js";
import { derived, pointerTo, tainted, unknown, type Value } from "./value.js";

export interface Argument {
  readonly expression: Expression;
  readonly value: Value;
  /** Where the value was read from. */
  readonly cell: Cell | undefined;
}

/** A call whose receiver and arguments have been evaluated. */
export interface Invocation {
  readonly name: string;
  /** Its name in a sentence, where the bare one says too little. */
  readonly shown?: string;
  readonly values: readonly Argument[];
  /** Points to the object whose method is called. */
  readonly receiver?: Value;
  readonly isUsed: boolean;
}

/** A getter whose class is out of sight, and whose name does not promise a number. */
const TEXT_GETTER = /^get[A-Z]\w*(?<!Id|ID|Count|Size|Length|Number|Limit|Offset|Time|Int|Long|Class)$/;

/** The rule for a call that names a function or a static method outright. It evaluates nothing. */
export function plainRuleOf(frame: Frame, { callee }: Call): Rule | undefined {
  const { library } = frame.analysis;
  if (callee.kind === "name") return callee.variable ? undefined : library.function(callee.text);
  const owner = frame.isJava && callee.kind === "member" ? classNamedBy(frame, callee.object) : undefined;
  return owner && callee.kind === "member" ? library.method(owner, callee.field) : undefined;
}

export function evaluateCall(frame: Frame, call: Call, isUsed: boolean): Value {
  const { callee } = call;
  const rule = plainRuleOf(frame, call);
  if (rule?.asserts !== undefined && call.arguments.length > 0) return assume(frame, call.arguments[0], rule.asserts);
  if (rule?.value === "elements" && call.arguments.length === 1) return elementCount(frame, call.arguments[0]);
  if (callee.kind === "member") return callMethod(frame, call, callee, isUsed);
  const pointer = callee.kind === "name" && !callee.variable ? undefined : evaluate(frame, unstarred(callee));
  const name = pointer
    ? pointer.type === "function"
      ? pointer.text
      : undefined
    : callee.kind === "name"
      ? callee.text
      : undefined;
  const { analysis } = frame;
  const wasInMacro = analysis.isInMacroArguments;
  analysis.isInMacroArguments ||= name !== undefined && call.arguments.some(isPart) && mayBeMacro(frame, name);
  const values = evaluateArguments(frame, call.arguments);
  analysis.isInMacroArguments = wasInMacro;
  return name === undefined
    ? callUnknown(frame, { name: "", values, isUsed })
    : callNamed(frame, { name, values, isUsed });
}

/** A lone variable is looked after by `evaluateArguments`. */
function isPart({ kind }: Expression): boolean {
  return kind !== "name" && kind !== "literal";
}

function mayBeMacro({ isJava, analysis, unit }: Frame, name: string): boolean {
  return (
    !isJava &&
    (isCapitalised(name) || (!analysis.library.function(name) && analysis.surroundings.mayBeMacro(name, unit)))
  );
}

function unstarred(callee: Expression): Expression {
  return callee.kind === "unary" && callee.operator === "*" ? callee.operand : callee;
}

/** A variable that is not yet set is passed as it is: the callee may be a macro that sets it, or take a reference. */
export function evaluateArguments(frame: Frame, expressions: readonly Expression[]): Argument[] {
  return expressions.map((expression, at) => {
    const cell = expression.kind === "name" && expression.variable ? frame.cellOf(expression.variable) : undefined;
    const held = cell && !cell.size && !cell.children ? frame.analysis.state.get(cell) : undefined;
    const argument = held && held.flags & F.UNSET ? { expression, value: held, cell } : evaluateHeld(frame, expression);
    // A macro may set it before it evaluates the later arguments, which may read it.
    const isReadLater =
      held && held.flags & F.UNSET && expressions.slice(at + 1).some(({ first, last }) => last > first + 1);
    if (isReadLater && cell) frame.analysis.state.set(cell, unknown(F.RESULT));
    if (!argument.value.isExact && argument.value.text === undefined) frame.note(Use.argument, argument.value);
    return argument;
  });
}

/** Warns of an argument that is passed by value before it is set. */
export function checkSet(frame: Frame, { value, cell, expression }: Argument, isByValue: boolean): void {
  if (!(value.flags & F.UNSET) || !cell) return;
  const evidence = !isByValue ? "unchecked" : value.flags & F.SET ? "possible" : "certain";
  if (isScalar(frame, cell)) frame.warn("uninitialised", evidence, frame.spell(expression), [value.trail], "argument");
  frame.analysis.state.set(cell, unknown(F.RESULT));
}

function assume(frame: Frame, condition: Expression, holds: boolean): Value {
  const { analysis } = frame;
  const outcomes = branch(frame, condition);
  const result = unknown(F.RESULT);
  frame.note(Use.assertion, result);
  // An assertion that always fails marks code that cannot be reached.
  analysis.state = outcomes[holds ? 0 : 1] ?? analysis.state;
  analysis.hasStopped = !outcomes[holds ? 0 : 1];
  return result;
}

function elementCount(frame: Frame, array: Expression): Value {
  const first: Expression = { kind: "unary", operator: "*", operand: array, first: array.first, last: array.last };
  const sizeOf = (operand: Expression): Expression => ({ ...first, operator: "sizeof", operand });
  return evaluate(frame, {
    kind: "binary",
    operator: "/",
    left: sizeOf(array),
    right: sizeOf(first),
    first: array.first,
    last: array.last,
  });
}

function callNamed(frame: Frame, call: Invocation, hops: number = 0): Value {
  const { library, surroundings } = frame.analysis;
  const { name } = call;
  const rule = frame.isJava ? undefined : library.function(name);
  if (rule) return applyRule(frame, call, rule);
  const macro = frame.isJava ? undefined : surroundings.macro(name, frame.unit);
  if (macro) {
    const { parameters, body } = macro.macros[macro.macros.length - 1];
    if (!parameters && body.length === 1 && hops < 3) return callNamed(frame, { ...call, name: body[0] }, hops + 1);
    const expanded = parameters && expandMacro(frame, call, macro);
    if (expanded) return expanded;
  }
  // A project may have a function of the same name, such as a stub for tests, but it is the macro that sets the variable.
  if (call.values.some(({ value, cell }) => cell && value.flags & F.UNSET) && mayBeMacro(frame, name))
    return callUnknown(frame, call);
  const parts = name.includes(":") ? name.split("::") : [name];
  const simple = parts[parts.length - 1];
  const owners = parts.length > 1 ? [simpleName(parts[parts.length - 2])] : frame.source.owners;
  const followed = follow(frame, call, simple, owners, frame.self, !frame.isJava);
  if (followed) return followed;
  if (frame.source.language === "cpp" && /^[A-Z]/.test(simple) && surroundings.record(simple, frame.unit)) {
    const object = new Cell("frame", simple);
    construct(frame, object, simple, call.values);
    return Object.assign(pointerTo(object, F.AGGREGATE), { type: simple });
  }
  // A macro named after a library function in capitals nearly always wraps it.
  const wrapped = frame.isJava
    ? library.anyMethod(name)
    : isCapitalised(name)
      ? library.function(name.toLowerCase())
      : undefined;
  const isSafeToAssume = frame.isJava ? wrapped?.sanitises : wrapped?.frees === undefined && !wrapped?.mayFail;
  return wrapped && isSafeToAssume ? applyRule(frame, call, wrapped) : callUnknown(frame, call);
}

function callMethod(frame: Frame, call: Call, { object, field: name, arrow }: Member, isUsed: boolean): Value {
  const { library } = frame.analysis;
  const owner = frame.isJava ? classNamedBy(frame, object) : undefined;
  const receiver = owner ? undefined : receiverOf(frame, object, arrow);
  const invocation: Invocation = {
    name,
    shown: owner ? `${owner}.${name}` : undefined,
    receiver,
    isUsed,
    values: evaluateArguments(frame, call.arguments),
  };
  if (frame.source.language === "c") return callUnknown(frame, { name, values: invocation.values, isUsed });

  const isSelf = object.kind === "name" && object.text === "this";
  const declared = owner ?? simpleName(typeOf(frame, object)?.base ?? "");
  const actual =
    receiver && (receiver.type ?? (frame.isJava ? undefined : frame.analysis.state.get(pointeeOf(receiver)).type));
  const rule = (actual ? library.method(actual, name) : undefined) ?? library.method(declared, name);
  if (rule) return applyRule(frame, invocation, rule);
  const type = actual ?? declared;
  const self = receiver ? pointeeOf(receiver) : frame.analysis.world;
  const followed =
    (type || isSelf) &&
    follow(
      frame,
      invocation,
      name,
      isSelf ? frame.source.owners : [type],
      self,
      !receiver || actual !== undefined,
      true,
    );
  if (followed) return followed;
  const general = library.anyMethod(name);
  return general ? applyRule(frame, invocation, general) : callUnknown(frame, invocation);
}

function receiverOf(frame: Frame, object: Expression, arrow: boolean): Value {
  if (arrow || frame.isJava) return usePointer(frame, object);
  if (!isPlace(object)) return evaluate(frame, object);
  const cell = locate(frame, object, { mode: "read", whole: object });
  const held = frame.analysis.state.get(cell);
  return held.targets ? held : pointerTo(cell);
}

/** The origins and dangers of a call's receiver and arguments together. */
export function inputsOf(frame: Frame, { receiver, values }: Invocation): Value {
  let inputs = receiver ? derived(taintOf(frame, receiver)) : unknown(0);
  for (const { value } of values) inputs = tainted(inputs, taintOf(frame, value));
  return inputs;
}

/** Unseen code may change what it is pointed to, and anything outside the function. */
export function callUnknown(frame: Frame, call: Invocation): Value {
  const { state } = frame.analysis;
  const mayAssign = frame.source.language === "cpp" || (!frame.isJava && isCapitalised(call.name));
  for (const argument of call.values) {
    const { value, cell, expression } = argument;
    checkSet(frame, argument, false);
    if (!frame.isJava) checkFreed(frame, value, expression);
    handOn(frame, value, F.LENT);
    for (const target of targetsOf(value)) disturb(frame, target);
    // A macro, or a C++ function through a reference, can assign the variable itself.
    if (
      mayAssign &&
      cell &&
      expression.kind === "name" &&
      (value.isExact || (!frame.isJava && targetsOf(value).some((target) => state.get(target).flags & F.FREED)))
    )
      disturb(frame, cell);
  }
  if (call.receiver) for (const target of targetsOf(call.receiver)) disturb(frame, target);
  disturbWatched(frame);
  // In Java most results are made from the inputs. In C most are counts and error codes.
  const result = frame.isJava || call.receiver ? inputsOf(frame, call) : unknown(0);
  if (result.danger) return result.withFlags(F.RESULT);
  const isOfParameter = frame.isJava && (call.receiver?.flags ?? 0) & F.PARAMETER && TEXT_GETTER.test(call.name);
  return unknown(isOfParameter ? F.RESULT | F.PARAMETER : F.RESULT);
}
