/** Passes arguments, emits a call, and gives its result. */
import { type Argument, type Callee, type Dispatch, type Operand, POINTER, type Site } from "../instructions.js";
import type { Builder, Temporary } from "./builder.js";
import { calleeNamed } from "./callees.js";
import { layoutOf } from "./layout.js";
import { recordOf } from "./lookup.js";
import { lower } from "./lower-expressions.js";
import { lowerConstruction } from "./lower-initialisers.js";
import { isTrivial, objectFrom, placeFor } from "./lower-objects.js";
import { isKindOf } from "./overloads.js";
import { heldBy } from "./standard-types.js";
import type { Expression } from "./syntax.js";
import { type FunctionType, isAggregate, isClass, referred, scalarOf, spell, type Type } from "./types.js";
import { addressOf, convert, inMemory, NOTHING, read, slotIn, temporary, type Value, write } from "./values.js";

export interface CallOptions {
  readonly into?: Temporary | undefined;
  readonly isDiscarded?: boolean;
  readonly target?: Callee | undefined;
  readonly dispatch?: Dispatch | undefined;
  readonly stride?: number | undefined;
}

const UNKNOWN_CODE: Operand = { op: "unknown", type: POINTER };

export function addressArgument(value: Operand, isReadOnly = false): Argument {
  return { value, type: POINTER, isReadOnly };
}

/** An argument without a parameter's type. */
export function plainArgument(b: Builder, value: Value, site: Site): Argument {
  const { type, operand } = read(b, value, site);
  const isReadOnly =
    type.kind === "pointer" ? type.to.isConst === true : isAggregate(type) && (!b.isCpp || type.isConst === true);
  const holds = b.isCpp ? heldBy(type) : undefined;
  return { value: operand, type: scalarOf(type), isReadOnly: isReadOnly || operand.op === "string", holds };
}

/** An object's address, for a member of the library. */
export function objectArgument(value: Operand, type: Type, isReadOnly = false): Argument {
  return { ...addressArgument(value, isReadOnly), holds: heldBy(type) };
}

/** The address that a reference to `type` gets, which may be a converted copy's. */
export function bind(b: Builder, value: Value, type: Type, site: Site): Operand {
  const isOpaque = value.type.kind === "unknown" || type.kind === "unknown";
  if (isClass(type) && !isOpaque && !isKindOf(value.type, type, b.unit) && (type.isConst || !value.place)) {
    return objectFrom(b, type, [value], site).operand;
  }
  const needsConversion = !isOpaque && !isAggregate(type) && type.isConst && spell(value.type) !== spell(type);
  return addressOf(b, needsConversion ? { type, operand: convert(b, value, type, site) } : value, site);
}

function pass(b: Builder, value: Value, type: Type, site: Site): Argument {
  if (type.kind === "reference") {
    // A read-only scalar is copied, so that its variable stays a register.
    const isCopied = type.to.isConst && value.place === "register" && type.to.kind === "number";
    return addressArgument(bind(b, isCopied ? read(b, value, site) : value, type.to, site), type.to.isConst === true);
  }
  // A transparent union takes any of its members.
  const record =
    b.isCpp || isAggregate(value.type) || value.type.kind === "unknown" ? undefined : recordOf(type, b.unit);
  if (record?.isUnion) {
    const union = temporary(b, type, "unknown", site);
    for (const slot of layoutOf(record).slots.slice(0, 1)) write(b, slotIn(union, slot), value.operand, site);
    return addressArgument(union.operand);
  }
  if (type.kind === "unknown" || (isAggregate(type) && !b.isCpp)) return plainArgument(b, value, site);
  if (!isAggregate(type)) {
    return {
      value: convert(b, value, type, site),
      type: scalarOf(type),
      isReadOnly: type.kind === "pointer" && type.to.isConst === true,
    };
  }
  const isPlain = isTrivial(type, b.unit);
  const isReady =
    type.kind === "array" ||
    (isKindOf(value.type, type, b.unit) && (isPlain || b.temporaries.some(({ address }) => address === value.operand)));
  return addressArgument(isReady ? value.operand : objectFrom(b, type, [value], site).operand, isPlain);
}

export function passArguments(
  b: Builder,
  values: readonly Value[],
  type: FunctionType | undefined,
  site: Site,
): Argument[] {
  const parameters = type?.hasPrototype ? type.parameters : [];
  const passed = values.map((value, index) =>
    index < parameters.length ? pass(b, value, parameters[index].type, site) : plainArgument(b, value, site),
  );
  for (let index = values.length; index < parameters.length; index++) {
    const fallback = parameters[index].initialiser?.();
    if (!fallback) break;
    passed.push(
      pass(
        b,
        b.atSite(site, () => lowerArgument(b, fallback, parameters[index].type)),
        parameters[index].type,
        site,
      ),
    );
  }
  return passed;
}

function lowerArgument(b: Builder, argument: Expression, type: Type | undefined): Value {
  return argument.kind === "list" && type
    ? lowerConstruction(b, referred(type), argument, argument.at, undefined)
    : lower(b, argument);
}

/** In C they are read at once. In C++ they stay places, since a parameter may be a reference. */
export function lowerArguments(b: Builder, list: readonly Expression[], type?: FunctionType): Value[] {
  const values: Value[] = [];
  const marks = list.map((argument, index) => {
    const value = lowerArgument(b, argument, type?.parameters[index]?.type);
    values.push(b.isCpp ? value : read(b, value, argument.at));
    return b.mark();
  });
  for (let index = list.length - 2; index >= 0; index--)
    values[index] = b.asOf(marks[index], values[index], list[index].at);
  return values;
}

export function emitCall(
  b: Builder,
  callee: Operand,
  list: readonly Argument[],
  returns: Type,
  site: Site,
  options: CallOptions = {},
): Value {
  const type = scalarOf(returns);
  const object = isAggregate(returns) ? placeFor(b, returns, options.into, site) : undefined;
  const to = object || options.isDiscarded || returns.kind === "void" ? undefined : b.newRegister(type);
  b.emit({
    op: "call",
    site,
    callee,
    target: options.target,
    dispatch: options.dispatch,
    arguments: list,
    to,
    type,
    into: object?.operand,
    stride: options.stride,
  });
  if (to === undefined) return object ?? NOTHING;
  const operand: Operand = { op: "register", register: to };
  return returns.kind === "reference"
    ? { ...inMemory(operand, returns.to), isRvalue: returns.isRvalue }
    : { type: returns, operand };
}

export function callUnknown(
  b: Builder,
  list: readonly Argument[],
  returns: Type,
  site: Site,
  options?: CallOptions,
): Value {
  return emitCall(b, UNKNOWN_CODE, list, returns, site, options);
}

export function callLibrary(
  b: Builder,
  name: string,
  list: readonly Argument[],
  returns: Type,
  site: Site,
  options?: CallOptions,
): Value {
  return emitCall(b, { op: "function", callee: calleeNamed(b.unit, name) }, list, returns, site, options);
}
