/** Call expressions. */
import type { Argument, Site } from "../instructions.js";
import type { Builder, Temporary } from "./builder.js";
import { calleeOf, isPrelude, reachOfPointer } from "./callees.js";
import {
  addressArgument,
  type CallOptions,
  callLibrary,
  callUnknown,
  emitCall,
  lowerArguments,
  passArguments,
  plainArgument,
} from "./emit-calls.js";
import { evaluate } from "./evaluate.js";
import { lineageOf, lookUp, recordOf } from "./lookup.js";
import { branchAt, isExpectation } from "./lower-conditions.js";
import { lower, lowerObject, pointedTo } from "./lower-expressions.js";
import { lowerJump } from "./lower-jumps.js";
import { callFunction, callMember, callOperator, callUnknownWith } from "./lower-methods.js";
import { applyUnary } from "./lower-operators.js";
import { callStandardFunction } from "./lower-standard-functions.js";
import { ONE, ZERO } from "./operands.js";
import { type FunctionSymbol, isAllCaps, type Variable } from "./symbols.js";
import type { CallExpression, Expression, Name } from "./syntax.js";
import { isAggregate, isClass, scalarOf, TYPES, takesCount, UNKNOWN, VOID } from "./types.js";
import { addressOf, NOTHING, read, storageOf, unknownValue, type Value, write } from "./values.js";

const BUILTIN = "__builtin_";
const LIST_OPERATIONS = /^(__builtin_)?va_(start|copy|end)$/;

/** A call of unknown code that may read and assign these. */
export function havoc(b: Builder, variables: readonly Variable[], site: Site): void {
  const addresses = variables.map((variable) => {
    const storage = storageOf(b, variable);
    return addressArgument(variable.type.kind === "reference" ? storage.operand : addressOf(b, storage, site));
  });
  callUnknown(b, addresses, VOID, site);
}

function bareVariables(list: readonly Expression[]): Variable[] {
  return list
    .flatMap((argument) =>
      argument.kind === "name" && argument.meaning?.kind === "variable" ? [argument.meaning] : [],
    )
    .filter(
      ({ storage, type }) =>
        storage === "automatic" && !type.isConst && !isAggregate(type) && type.kind !== "reference",
    );
}

/** An unknown macro may assign the variables that it is given, and so may an unknown function of C++. */
export function callUndeclared(
  b: Builder,
  list: readonly Expression[],
  isMacro: boolean,
  site: Site,
  options: CallOptions,
  call: (passed: Argument[]) => Value,
): Value {
  const variables = isMacro || b.isCpp ? bareVariables(list) : [];
  const assigned = variables.filter((variable) => (isMacro && options.isDiscarded) || !b.assigned.has(variable));
  if (assigned.length > 0) havoc(b, assigned, site);
  const result = call(passArguments(b, lowerArguments(b, list), undefined, site));
  for (const variable of variables) {
    const first = isMacro ? undefined : variable.initialiser?.();
    // A pointer that is given nothing but null is not passed for its value.
    const isOutput =
      first?.kind === "literal" &&
      (variable.type.kind !== "pointer" || (first.operand.op === "number" && !variable.isChanged));
    if (isOutput) write(b, storageOf(b, variable), { op: "unknown", type: scalarOf(variable.type) }, site);
  }
  return result;
}

function lowerAssumption(b: Builder, condition: Expression, site: Site): Value {
  const [holds, fails] = [b.newBlock(), b.newBlock()];
  branchAt(b, { ...condition.at, macro: "__builtin_assume" }, condition, holds, fails);
  b.start(fails, site);
  callLibrary(b, "__builtin_unreachable", [], VOID, site);
  b.start(holds, site);
  return NOTHING;
}

function lowerBuiltin(b: Builder, call: CallExpression, name: string): Value | undefined {
  const { arguments: list, at } = call;
  const [first] = list;
  if (!first) return undefined;
  if (isExpectation(call) || name === "__builtin_assume_aligned") return read(b, lower(b, first), first.at);
  if (name === "__builtin_assume" || name === "__assume") return lowerAssumption(b, first, at);
  if (name === "__builtin_constant_p")
    return { type: TYPES.int, operand: evaluate(first, b.unit)?.op === "number" ? ONE : ZERO };
  if (!LIST_OPERATIONS.test(name)) return undefined;
  const address = addressArgument(addressOf(b, lower(b, first), at));
  const others = lowerArguments(b, list.slice(1)).map((value) => plainArgument(b, value, at));
  return callLibrary(b, name.replace(BUILTIN, ""), [address, ...others], VOID, at);
}

function callOfC(
  b: Builder,
  functions: readonly FunctionSymbol[],
  { arguments: list, at }: CallExpression,
  options: CallOptions,
): Value {
  const symbol = functions.find(({ type }) => type.hasPrototype) ?? functions[0];
  const passed = passArguments(b, lowerArguments(b, list), symbol.type, at);
  return emitCall(b, { op: "function", callee: calleeOf(b.unit, symbol) }, passed, symbol.type.returns, at, options);
}

/** Functions of C whose names Qt gives to members. */
const INHERITED = /^(index|connect)$/;

function hasUnseenBase({ record, unit }: Builder): boolean {
  return (record ? lineageOf(record) : []).some((each) => each.body().bases.some((base) => !recordOf(base, unit)));
}

/** Whether it names a member that the class has from a standard stream. */
function isOfStream({ record }: Builder, name: string): boolean {
  const bases = record && /^(open|close|read|write)$/.test(name) ? record.body().bases : [];
  return bases.some((base) => base.kind === "standard" && base.name.endsWith("stream"));
}

/** Whether C++ would refuse this call of a function of C, so that a member of a base must be meant. */
function cannotMean(functions: readonly FunctionSymbol[] | undefined, count: number): boolean {
  return functions?.every(({ type }) => type.hasPrototype && !takesCount(type, count)) ?? false;
}

function callByName(b: Builder, call: CallExpression, callee: Name, options: CallOptions): Value {
  const { arguments: list, at } = call;
  const { name, qualifiers } = callee;
  let { meaning } = callee;
  if (name.startsWith("__") || name.startsWith("va_") || isExpectation(call)) {
    const builtin = lowerBuiltin(b, call, name);
    if (builtin) return builtin;
    const plain = name.startsWith(BUILTIN) ? lookUp(b.unit, name.slice(BUILTIN.length), [], [], false) : undefined;
    if (plain?.kind === "overloads") meaning ??= plain;
  }
  const functions = meaning?.kind === "overloads" ? meaning.functions : undefined;
  const jump =
    name.endsWith("jmp") && functions && lowerJump(b, call, name, () => callOfC(b, functions, call, options));
  if (jump) return jump;
  if (functions && !b.isCpp) return callOfC(b, functions, call, options);
  if (b.isCpp && (!functions || isPrelude(functions[0].unit) || qualifiers[0] === "std")) {
    const standard = callStandardFunction(b, callee, list, options);
    if (standard) return standard;
    // It may be a member of a base that is not in sight.
    const isMember =
      qualifiers.length === 0 && (INHERITED.test(name) || isOfStream(b, name) || cannotMean(functions, list.length));
    if (b.self && isMember && (!b.record || hasUnseenBase(b)))
      return callUnknownWith(b, [b.self, ...lowerArguments(b, list)], UNKNOWN, at, options);
    if (functions) return callOfC(b, functions, call, options);
  }
  if (functions)
    return callFunction(b, functions, b.self && pointedTo(b.self), list, at, options, qualifiers.length > 0);
  const isInherited = b.self && !b.record && qualifiers.length === 0 && !isAllCaps(name);
  return callUndeclared(b, list, isAllCaps(name), at, options, (passed) => {
    const result = callLibrary(b, [...qualifiers, name].join("::"), passed, UNKNOWN, at, options);
    if (isInherited && b.self) callUnknown(b, [addressArgument(b.self.operand)], VOID, at);
    return result;
  });
}

/** Calls a function pointer, or an object. */
export function callValue(
  b: Builder,
  place: Value,
  list: readonly Expression[],
  site: Site,
  options: CallOptions,
): Value {
  if (b.isCpp && isClass(place.type))
    return callOperator(b, "()", [place, ...lowerArguments(b, list)], site, options.into);
  // An object of a class that is not in sight starts as zero too, and is no null pointer.
  if (b.isCpp && place.type.kind === "unknown" && place.variable?.initialiser?.()?.kind === "list")
    return callUnknownWith(b, lowerArguments(b, list), UNKNOWN, site, options);
  const pointer = read(b, place, site);
  const type = pointer.type.kind === "pointer" && pointer.type.to.kind === "function" ? pointer.type.to : undefined;
  const mark = b.mark();
  const reach =
    b.isScratch || pointer.operand.op === "function" ? undefined : reachOfPointer(b.unit, place, list.length);
  const call = (passed: Argument[]): Value =>
    emitCall(b, b.asOf(mark, pointer, site).operand, passed, type?.returns ?? UNKNOWN, site, { ...options, ...reach });
  return type
    ? call(passArguments(b, lowerArguments(b, list, type), type, site))
    : callUndeclared(b, list, false, site, options, call);
}

export function lowerCall(b: Builder, call: CallExpression, into: Temporary | undefined, isDiscarded: boolean): Value {
  const options: CallOptions = { into, isDiscarded };
  const { callee } = call;
  if (callee.kind === "name" && callee.meaning?.kind !== "variable") return callByName(b, call, callee, options);
  if (callee.kind === "member" && b.isCpp)
    return callMember(b, lowerObject(b, callee), callee.name, call.arguments, callee.at, options);
  if (callee.kind !== "unary" || callee.operator !== "*") {
    const target = lower(b, callee);
    // In `ssl.PRIVATE(state)`, a macro that is not in sight makes a member's name.
    const isName = callee.kind === "member" && isAllCaps(callee.name) && target.type.kind === "unknown";
    const isWord = call.arguments.length === 1 && call.arguments[0].kind === "name";
    return isName && isWord
      ? unknownValue(b, UNKNOWN, call.at)
      : callValue(b, target, call.arguments, call.at, options);
  }
  // `(*f)(x)` is `f(x)`, and the place of `f` tells its target.
  const inner = lower(b, callee.operand);
  const isFunction =
    inner.type.kind === "unknown" || (inner.type.kind === "pointer" && inner.type.to.kind === "function");
  return callValue(b, isFunction ? inner : applyUnary(b, callee, inner), call.arguments, call.at, options);
}
