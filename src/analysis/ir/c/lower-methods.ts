/** Calls of overloaded functions, methods and operators. */
import { isComparison } from "../folding.js";
import { type Operand, POINTER, type Site } from "../instructions.js";
import type { Builder, Temporary } from "./builder.js";
import { calleeOf, reachOfMethod } from "./callees.js";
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
import { lineageOf, memberNamed, recordOf, symbolsNamed } from "./lookup.js";
import { callUndeclared, callValue } from "./lower-calls.js";
import { memberOf } from "./lower-expressions.js";
import { destroy } from "./lower-objects.js";
import { callArrayMethod, callStandardMethod, callStandardOperator } from "./lower-standard.js";
import { chooseOverload } from "./overloads.js";
import type { FunctionSymbol } from "./symbols.js";
import type { Expression } from "./syntax.js";
import { isAggregate, isClass, referenceTo, referred, spell, TYPES, type Type, UNKNOWN, VOID } from "./types.js";
import { NOTHING, pointerAt, read, type Value } from "./values.js";

export function methodsNamed(b: Builder, type: Type, name: string): readonly FunctionSymbol[] {
  const record = recordOf(type, b.unit);
  const meaning = record && memberNamed(record, name);
  return meaning?.kind === "overloads" ? meaning.functions : [];
}

function isVirtual({ name, record, isVirtual: isDeclared }: FunctionSymbol): boolean {
  if (isDeclared || !record) return isDeclared;
  return lineageOf(record).some((each) => {
    const meaning = each.body().names.get(name.startsWith("~") ? `~${each.name}` : name);
    return meaning?.kind === "overloads" && meaning.functions.some((other) => other.isVirtual);
  });
}

/** `isExact` says that the object's class is known, so that no overrider can be meant. */
export function invoke(
  b: Builder,
  symbol: FunctionSymbol,
  object: Value | undefined,
  values: readonly Value[],
  site: Site,
  options: CallOptions,
  isExact: boolean,
): Value {
  const passed = passArguments(b, values, symbol.type, site);
  const { record, type } = symbol;
  if (symbol.hasThis)
    passed.unshift(addressArgument(object?.operand ?? { op: "unknown", type: POINTER }, type.isConst === true));
  const isDispatched =
    object && record && !isExact && !b.isScratch && object.operand.op !== "local" && isVirtual(symbol);
  if (!isDispatched)
    return emitCall(b, { op: "function", callee: calleeOf(b.unit, symbol) }, passed, type.returns, site, options);
  const reach = reachOfMethod(b.unit, symbol, recordOf(object.type, b.unit) ?? record);
  return callUnknown(b, passed, type.returns, site, { ...options, ...reach });
}

export function callFunction(
  b: Builder,
  functions: readonly FunctionSymbol[],
  object: Value | undefined,
  list: readonly Expression[],
  site: Site,
  options: CallOptions,
  isQualified: boolean,
): Value {
  const mark = b.mark();
  const fitting = functions.filter(({ type }) => type.parameters.length >= list.length);
  const values = lowerArguments(b, list, fitting[0]?.type);
  const held = object && (list.length > 0 && mark.writes !== b.writes ? b.asOf(mark, object, site) : object);
  const symbol =
    chooseOverload(functions, values, b.unit, object?.type.isConst === true)?.symbol ??
    (functions.length === 1 ? fitting[0] : undefined);
  if (symbol) return invoke(b, symbol, held, values, site, options, isQualified);
  const [{ hasThis, type }] = functions;
  const result = callUnknownWith(b, held && hasThis ? [held, ...values] : values, type.returns, site, options);
  if (functions.every(({ neverReturns }) => neverReturns)) callLibrary(b, "__builtin_unreachable", [], VOID, site);
  return result;
}

export function callUnknownWith(
  b: Builder,
  values: readonly Value[],
  returns: Type,
  site: Site,
  options?: CallOptions,
): Value {
  return callUnknown(
    b,
    values.map((value) => plainArgument(b, value, site)),
    returns,
    site,
    options,
  );
}

/** `object.name(list)`. */
export function callMember(
  b: Builder,
  object: Value,
  name: string,
  list: readonly Expression[],
  site: Site,
  options: CallOptions,
): Value {
  const { type } = object;
  if (name.startsWith("~")) {
    destroy(b, object, site, false);
    return NOTHING;
  }
  if (type.kind === "standard")
    return callStandardMethod(b, object, type, name, lowerArguments(b, list), site, options);
  if (type.kind === "array") return callArrayMethod(b, object, type, name, lowerArguments(b, list), site);
  const record = recordOf(type, b.unit);
  const meaning = record && memberNamed(record, name);
  if (meaning?.kind === "overloads") return callFunction(b, meaning.functions, object, list, site, options, false);
  if (meaning) return callValue(b, memberOf(b, object, name, site), list, site, options);
  const self = addressArgument(object.operand, type.isConst === true);
  return callUndeclared(b, list, false, site, options, (passed) =>
    callUnknown(b, [self, ...passed], UNKNOWN, site, options),
  );
}

/** An operator with an object among its operands. */
export function callOperator(
  b: Builder,
  operator: string,
  values: readonly Value[],
  site: Site,
  into?: Temporary,
): Value {
  const name = `operator${operator}`;
  const [first, ...rest] = values;
  const method = chooseOverload(methodsNamed(b, first.type, name), rest, b.unit, first.type.isConst === true);
  if (method?.isExact && !method.symbol.isDefaulted)
    return invoke(b, method.symbol, first, rest, site, { into }, false);
  if (values.some(({ type }) => type.kind === "record")) {
    const functions = symbolsNamed(b.unit, name, false).filter((symbol) => symbol.kind === "function");
    const friends = values.flatMap(({ type }) => recordOf(type, b.unit)?.body().friends ?? []);
    const free = chooseOverload([...functions, ...friends.filter((friend) => friend.name === name)], values, b.unit);
    if (free?.isExact) return invoke(b, free.symbol, undefined, values, site, { into }, true);
  }
  if (method && !method.symbol.isDefaulted) return invoke(b, method.symbol, first, rest, site, { into }, false);
  const standard = callStandardOperator(b, operator, values, site, into);
  if (standard) return standard;
  const givesFirst = isClass(first.type) && (operator === "<<" || operator === ">>" || operator.endsWith("="));
  // `>>` on an object is a read from a stream.
  const [, right] = values;
  const isFilled = givesFirst && operator === ">>" && right.place && !isAggregate(right.type) && !right.type.isConst;
  return callUnknownWith(
    b,
    isFilled ? [first, pointerAt(b, right, site)] : values,
    isComparison(operator) ? TYPES.bool : givesFirst ? referenceTo(first.type) : UNKNOWN,
    site,
  );
}

/** The scalar that an object converts to. To a type that is not in sight it gives its address. */
export function convertObject(b: Builder, object: Value, to: Type, site: Site): { type: Type; operand: Operand } {
  const { type } = object;
  if (to.kind !== "number" && to.kind !== "pointer") return object;
  if (type.kind === "standard" && (spell(to) === "bool" || type.name === "std::atomic"))
    return read(
      b,
      callStandardMethod(b, object, type, type.name === "std::atomic" ? "load" : "operator bool", [], site, {}),
      site,
    );
  const record = recordOf(type, b.unit);
  const conversions = (record ? lineageOf(record) : [])
    .flatMap((each) => [...each.body().names])
    .flatMap(([name, meaning]) =>
      meaning.kind === "overloads" && /^operator (?!new|delete)/.test(name) ? meaning.functions : [],
    );
  const symbol =
    conversions.find((each) => spell(each.type.returns) === spell(to)) ??
    conversions.find((each) => !isClass(referred(each.type.returns)));
  return read(
    b,
    symbol ? invoke(b, symbol, object, [], site, {}, false) : callUnknownWith(b, [object], to, site),
    site,
  );
}
