/** The free functions of the C++ library. The simplest are written out. */
import type { Site } from "../instructions.js";
import type { Builder, Temporary } from "./builder.js";
import { type CallOptions, callLibrary, lowerArguments, objectArgument, plainArgument } from "./emit-calls.js";
import { typeOf } from "./evaluate.js";
import { sizeOf } from "./layout.js";
import { lowerNew } from "./lower-allocation.js";
import { assign, stepped } from "./lower-assignments.js";
import { callMember } from "./lower-methods.js";
import { objectFrom } from "./lower-objects.js";
import { combine } from "./lower-operators.js";
import { callStandardMethod } from "./lower-standard.js";
import { integer, ONE } from "./operands.js";
import { familyOf, STRING, standardClass } from "./standard-types.js";
import type { Expression, Name } from "./syntax.js";
import {
  commonType,
  decayed,
  isAggregate,
  isClass,
  promoted,
  referenceTo,
  referred,
  scalarOf,
  TYPES,
  type Type,
  UNKNOWN,
  unqualified,
  VOID,
} from "./types.js";
import { addressOf, convert, inMemory, pointerAt, read, type Value } from "./values.js";

/** `make_unique<T>(…)` is a smart pointer that is given `new T(…)`. */
function makeOwner(
  b: Builder,
  { name, typeArguments, at }: Name,
  items: readonly Expression[],
  into: Temporary | undefined,
): Value {
  const [made = UNKNOWN] = typeArguments;
  const isArray = made.kind === "array" && !made.isStandard;
  const initialiser = name.endsWith("overwrite")
    ? undefined
    : ({ kind: "list", at, items: isArray ? [] : items, isBraced: false } as const);
  const pointer = lowerNew(b, {
    kind: "new",
    at,
    type: isArray ? made.of : made,
    count: isArray ? items[0] : undefined,
    placement: [],
    initialiser,
  });
  return objectFrom(
    b,
    standardClass(name.startsWith("make_shared") ? "shared_ptr" : "unique_ptr", [made]),
    [pointer],
    at,
    into,
  );
}

function limitOf(type: Type, name: string): Value | undefined {
  if (type.kind !== "number" || type.scalar.kind !== "integer") return undefined;
  const { bits, isSigned } = type.scalar;
  const least = isSigned ? -(1n << BigInt(bits - 1)) : 0n;
  return { type, operand: integer(name === "max" ? least - 1n : least, type.scalar) };
}

const RESULT_TYPES: ReadonlyMap<string, Type> = new Map<string, Type>([
  ["to_string", STRING],
  ["format", STRING],
  ["to_wstring", standardClass("string", [TYPES.wideChar])],
  ["stoi", TYPES.int],
  ["stol", TYPES.long],
  ["stoll", TYPES.longLong],
  ["stoul", TYPES.size],
  ["stoull", TYPES.unsignedLongLong],
  ["stof", TYPES.float],
  ["stod", TYPES.double],
  ["distance", TYPES.long],
]);
const GIVES_FIRST =
  /^(find(_if(_not)?)?|remove(_if)?|unique|(lower|upper)_bound|(min|max)_element|search|next|prev|fill_n)$/;
const GIVES_LAST = /^(copy(_n|_backward)?|move)$/;
const ASSIGNED_ARGUMENTS: ReadonlyMap<string, readonly number[]> = new Map(
  Object.entries({ swap: [0, 1], getline: [1], advance: [0], exchange: [0], ref: [0], from_chars: [2] }),
);
/** Without `std::`, only these are taken to be the library's. */
const UNQUALIFIED =
  /^(move|forward|make_(unique|shared|pair)|to_w?string|sto(i|u?ll?|f|d)|getline|swap|copy(_n)?|min|max|find(_if)?|fill(_n)?|sort|c?begin|c?end)$/;

function resultOfFunction(name: string, values: readonly Value[]): Type {
  const types = values.map(({ type }) => unqualified(decayed(type)));
  if (name === "getline" && values[0]) return referenceTo(values[0].type);
  if (name === "make_pair" || name === "make_tuple" || name === "make_optional")
    return standardClass(name.slice("make_".length), types);

  const given = GIVES_FIRST.test(name) ? types[0] : GIVES_LAST.test(name) ? types.at(-1) : undefined;
  return RESULT_TYPES.get(name) ?? (given && !isClass(given) ? given : UNKNOWN);
}

/** Whether it is C++'s function, where C has one of the same name. */
function hidesC({ name, qualifiers }: Name, list: readonly Expression[]): boolean {
  if (name === "remove") return list.length === 3;
  if (name === "getline") return qualifiers[0] === "std" || list.length === 2 || list[2]?.kind === "literal";
  return name === "abs" || (name === "bind" && qualifiers[0] === "std");
}

/** `second` if it stands in this order to `first`, and else `first`. */
function choose(b: Builder, order: "<" | ">", first: Value, second: Value, site: Site): Value {
  const type = first.type.kind === "number" ? commonType(first.type, second.type) : first.type;
  const to = b.newRegister(scalarOf(type));
  const [yes, no, end] = [b.newBlock(), b.newBlock(), b.newBlock()];
  const test = combine(b, order, second, first, site).operand;
  if (test.op === "number") return test.value ? second : first;
  b.branch(test, yes, no, site);
  for (const block of [yes, no]) {
    b.start(block, site);
    b.emit({ op: "set", site, to, value: convert(b, block === yes ? second : first, type, site) });
    b.jump(end, site);
  }
  b.start(end, site);
  return { type, operand: { op: "register", register: to } };
}

function lowerExtreme(b: Builder, { name, typeArguments: [type], at }: Name, values: readonly Value[]): Value {
  const [value, bound, upper] = values.map((each) =>
    type?.kind === "number" ? { type, operand: convert(b, each, type, at) } : read(b, each, at),
  );
  const chosen = choose(b, name === "min" ? "<" : ">", value, bound, at);
  return upper ? choose(b, "<", chosen, upper, at) : chosen;
}

function lowerExchange(b: Builder, name: string, [first, second]: readonly Value[], site: Site): Value {
  const { type, operand } = read(b, first, site);
  const old = { type, operand: b.keep(operand, scalarOf(type), site) };
  assign(b, first, second, site);
  if (name === "swap") assign(b, second, old, site);
  return old;
}

function lowerUnaryFunction(
  b: Builder,
  { name, typeArguments, at }: Name,
  value: Value,
  options: CallOptions,
): Value | undefined {
  const { type } = value;
  // Code whose types are not in sight may take over what a smart pointer owns.
  if ((name === "move" || name === "forward") && type.kind === "standard" && familyOf(type) === "owner")
    callLibrary(b, "std::move_owner", [objectArgument(value.operand, type)], VOID, at);
  if (name === "move") return { ...value, isRvalue: true };
  if (name === "forward")
    return { ...value, isRvalue: type.kind !== "unknown" && typeArguments[0]?.kind !== "reference" };
  if (name === "as_const" || name === "launder") return value;
  if (name === "addressof") return pointerAt(b, value, at);
  if (name === "abs") {
    const { kind, bits } = scalarOf(type);
    return callLibrary(
      b,
      kind === "float" ? "fabs" : bits > 32 ? "labs" : name,
      [plainArgument(b, value, at)],
      promoted(type),
      at,
    );
  }
  if (!/^(c?begin|c?end|size|data|empty)$/.test(name)) return undefined;
  return callMember(b, inMemory(addressOf(b, value, at), type), name, [], at, options);
}

/** `next` and `prev`. An iterator that is no pointer is only known to stand at another element. */
function lowerStep(b: Builder, operator: string, [from, count]: readonly Value[], site: Site): Value | undefined {
  const start = read(b, from, site);
  if (start.type.kind === "pointer")
    return combine(b, operator, start, count ? read(b, count, site) : { type: TYPES.int, operand: ONE }, site);
  return start.type.kind === "iterator" ? stepped(b, operator, start, site) : undefined;
}

function lowerInline(b: Builder, callee: Name, values: readonly Value[], options: CallOptions): Value | undefined {
  const { name, at } = callee;
  const [first, second] = values;
  if (first && (name === "next" || name === "prev")) return lowerStep(b, name === "next" ? "+" : "-", values, at);
  if (values.length === 1) return lowerUnaryFunction(b, callee, first, options);
  const areScalars = values.every(({ type }) => !isAggregate(type));
  if (values.length === 3) return name === "clamp" && areScalars ? lowerExtreme(b, callee, values) : undefined;
  if (values.length !== 2) return undefined;
  if (name === "swap" && first.type.kind === "standard")
    return callStandardMethod(b, first, first.type, name, [second], at, options);
  if (!areScalars) return undefined;
  if (name === "min" || name === "max") return lowerExtreme(b, callee, values);
  return (name === "swap" || name === "exchange") && first.type.kind !== "unknown"
    ? lowerExchange(b, name, values, at)
    : undefined;
}

function isPlainNumber(b: Builder, value: Expression | undefined): boolean {
  const type = value && referred(typeOf(value, b.unit, b.record));
  return type?.kind === "number" && !type.enumerators;
}

/** Absent if the name is not that of a function that only C++ has. */
export function callStandardFunction(
  b: Builder,
  callee: Name,
  list: readonly Expression[],
  options: CallOptions,
): Value | undefined {
  const { name, qualifiers, typeArguments, meaning, at } = callee;
  if (qualifiers.at(-1) === "numeric_limits")
    return /^(min|max|lowest)$/.test(name) ? limitOf(typeArguments[0] ?? UNKNOWN, name) : undefined;
  const isStandard = qualifiers.length === 0 ? UNQUALIFIED.test(name) : qualifiers[0] === "std";
  if (meaning ? !hidesC(callee, list) : !isStandard) return undefined;
  // The library's is for numbers, and projects add their own for enums and classes.
  if (name === "to_string" && qualifiers.length === 0 && !isPlainNumber(b, list[0])) return undefined;
  if (/^make_(unique|shared)/.test(name)) return makeOwner(b, callee, list, options.into);
  const values = lowerArguments(b, list);
  const inline = lowerInline(b, callee, values, options);
  if (inline) return inline;
  const passed = values.map((value, index) => {
    const isAssigned = name === "tie" || ASSIGNED_ARGUMENTS.get(name)?.includes(index);
    if (isAssigned && value.place)
      return objectArgument(addressOf(b, value, at), isClass(value.type) ? value.type : VOID);
    const argument = plainArgument(b, value, at);
    return RESULT_TYPES.has(name) && isClass(value.type) ? { ...argument, isReadOnly: true } : argument;
  });
  const pointers = values.map(({ type }) => decayed(type)).filter((type) => type.kind === "pointer");
  const strides = new Set(pointers.map(({ to }) => sizeOf(to, b.unit)));
  const qualified = [...(qualifiers.length > 0 ? qualifiers : ["std"]), name].join("::");
  return callLibrary(b, qualified, passed, resultOfFunction(name, values), at, {
    ...options,
    stride: strides.size === 1 ? [...strides][0] : undefined,
  });
}
