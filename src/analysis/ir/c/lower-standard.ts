/** Uses of the C++ library become calls that are named without template arguments. */
import { type Argument, SIZE, type Site } from "../instructions.js";
import type { Builder, Temporary } from "./builder.js";
import { addressArgument, type CallOptions, callLibrary, lowerArguments, plainArgument } from "./emit-calls.js";
import { sizeOf } from "./layout.js";
import { lowerNew } from "./lower-allocation.js";
import { assign } from "./lower-assignments.js";
import { lower, subscript } from "./lower-expressions.js";
import { callMember } from "./lower-methods.js";
import { isTrivial, objectFrom, release } from "./lower-objects.js";
import { combine } from "./lower-operators.js";
import { integer, isComparison, number, ONE, ZERO } from "./operands.js";
import { isSameClass } from "./overloads.js";
import { elementOf, familyOf, isReader, methodName, resultOf, STRING, standardClass } from "./standard-types.js";
import type { Expression, Name } from "./syntax.js";
import {
  type ArrayType,
  commonType,
  decayed,
  isClass,
  pointerTo,
  referenceTo,
  type StandardType,
  scalarOf,
  TYPES,
  type Type,
  UNKNOWN,
  unqualified,
  VOID,
} from "./types.js";
import { addressOf, convert, elementAt, inMemory, read, type Value } from "./values.js";

/** Members that write to what they are given. */
const WRITERS = /^(swap|splice|merge|operator>>|read|readsome|get|getline|copy)$/;
/** Members that keep what they are given. */
const KEEPERS = /^(push.*|emplace.*|try_emplace|insert.*|new)$/;

function argumentOf(b: Builder, type: StandardType, method: string, value: Value, site: Site): Argument {
  const family = familyOf(type);
  const isWriter = WRITERS.test(method) || family === "lock";
  if (
    isWriter &&
    family === "stream" &&
    (method === "operator>>" || method === "get") &&
    value.place &&
    decayed(value.type).kind !== "pointer"
  ) {
    return addressArgument(addressOf(b, value, site));
  }
  if (family === "lock" && value.place) return addressArgument(addressOf(b, value, site));
  const isKept = KEEPERS.test(method) && !/^(string|view|stream)$/.test(family);
  if (isKept && value.isRvalue && !isTrivial(value.type, b.unit)) {
    // What the object owns passes to the container.
    const moved = release(b, value) ? value : objectFrom(b, value.type, [value], site);
    release(b, moved);
    return addressArgument(moved.operand);
  }
  const argument = plainArgument(b, value, site);
  const isOnlyRead = isClass(value.type)
    ? !isWriter
    : !isWriter && /^(string|view|stream)$/.test(family) && argument.type.kind === "pointer";
  return isOnlyRead ? { ...argument, isReadOnly: true } : argument;
}

function strideOf(b: Builder, type: StandardType): number | undefined {
  return sizeOf(elementOf(type), b.unit);
}

export function callStandardMethod(
  b: Builder,
  object: Value,
  type: StandardType,
  method: string,
  values: readonly Value[],
  site: Site,
  options: CallOptions,
): Value {
  const isIndexed =
    (method === "operator[]" || method === "at" || method === "resize" || method === "reserve") &&
    familyOf(type) !== "map";
  const passed = values.map(
    (value, index): Argument =>
      isIndexed && index === 0
        ? { value: convert(b, value, TYPES.size, site), type: SIZE, isReadOnly: false }
        : argumentOf(b, type, method, value, site),
  );
  const isReadOnly = method !== "new" && method !== "delete" && (type.isConst === true || isReader(method));
  const returns = method === "new" ? VOID : resultOf(type, method);
  return callLibrary(
    b,
    methodName(type, method),
    [addressArgument(object.operand, isReadOnly), ...passed],
    returns,
    site,
    { ...options, stride: strideOf(b, type) },
  );
}

function transfer(b: Builder, object: Value, type: StandardType, method: string, source: Value, site: Site): void {
  const list = [addressArgument(object.operand), addressArgument(source.operand, !source.isRvalue)];
  callLibrary(b, `${type.name}::${method}`, list, VOID, site, { stride: strideOf(b, type) });
}

function isMoved({ isRvalue, type }: Value): boolean {
  return isRvalue === true && !type.isConst;
}

export function constructStandard(
  b: Builder,
  object: Value,
  type: StandardType,
  values: readonly Value[],
  site: Site,
): void {
  const [first] = values;
  if (values.length === 1 && isSameClass(first.type, type)) {
    transfer(b, object, type, isMoved(first) ? "move" : "copy", { ...first, isRvalue: isMoved(first) }, site);
    return;
  }
  let given = values;
  if (values.length === 1 && familyOf(type) === "view" && first.type.kind === "standard")
    given = [callMember(b, first, "data", [], site, {})];
  else if (values.length === 1 && first.operand.op === "constant" && first.operand.name.endsWith("nullopt")) given = [];
  callStandardMethod(b, object, type, "new", given, site, {});
}

/** A container that is given a list in braces: it starts empty, and each item is added. */
export function constructFromItems(b: Builder, object: Value, values: readonly Value[], site: Site): void {
  const { type } = object;
  if (type.kind !== "standard") return;
  callStandardMethod(b, object, type, "new", [], site, {});
  for (const value of values)
    callStandardMethod(b, object, type, /map|set/.test(type.name) ? "insert" : "push_back", [value], site, {
      isDiscarded: true,
    });
}

export function assignStandard(b: Builder, object: Value, type: StandardType, value: Value, site: Site): void {
  if (isSameClass(value.type, type))
    transfer(b, object, type, isMoved(value) ? "moveAssign" : "assign", { ...value, isRvalue: isMoved(value) }, site);
  else if (familyOf(type) === "string" || familyOf(type) === "other")
    callStandardMethod(b, object, type, "operator=", [value], site, { isDiscarded: true });
  else assignStandard(b, object, type, objectFrom(b, unqualified(type), [value], site), site);
}

export function callStandardOperator(
  b: Builder,
  operator: string,
  values: readonly Value[],
  site: Site,
  into: Temporary | undefined,
): Value | undefined {
  const [first, ...rest] = values;
  const type = values.map((value) => value.type).find((each) => each.kind === "standard");
  if (type?.kind !== "standard") return undefined;
  if (isComparison(operator) && familyOf(type) === "owner") {
    const [left, right] = values.map((value) =>
      value.type.kind === "standard" ? callMember(b, value, "get", [], site, {}) : read(b, value, site),
    );
    return combine(b, operator, left, right, site);
  }
  if (isComparison(operator) || (operator === "+" && familyOf(type) === "string")) {
    const list = values.map((value) => ({ ...plainArgument(b, value, site), isReadOnly: true }));
    return callLibrary(
      b,
      `${type.name}::operator${operator}`,
      list,
      operator === "+" ? unqualified(type) : TYPES.bool,
      site,
      { into, stride: strideOf(b, type) },
    );
  }
  return first.type === type
    ? callStandardMethod(b, first, type, `operator${operator}`, rest, site, { into })
    : undefined;
}

/** The members of `std::array`, and the bounds of any array. */
export function callArrayMethod(
  b: Builder,
  object: Value,
  type: ArrayType,
  method: string,
  values: readonly Value[],
  site: Site,
): Value {
  const { of, length, count } = type;
  const total: Value = {
    type: TYPES.size,
    operand:
      length !== undefined
        ? number(length)
        : count
          ? convert(b, lower(b, count), TYPES.size, site)
          : { op: "unknown", type: SIZE },
  };
  const at = (index: Value): Value => subscript(b, object, index);
  if (/^(data|c?begin)$/.test(method)) return { type: pointerTo(of), operand: object.operand };
  if (/^c?end$/.test(method))
    return { type: pointerTo(of), operand: elementAt(b, object.operand, total.operand, of, length) };
  if (method === "size" || method === "max_size") return total;
  if (method === "empty") return combine(b, "==", total, { type: TYPES.size, operand: ZERO }, site);
  if (method === "front") return at({ type: TYPES.size, operand: ZERO });
  if (method === "back") return at(combine(b, "-", total, { type: TYPES.size, operand: ONE }, site));
  const list = [addressArgument(object.operand), ...values.map((value) => plainArgument(b, value, site))];
  return callLibrary(b, `std::array::${method}`, list, method === "at" ? referenceTo(of) : UNKNOWN, site, {
    stride: sizeOf(of, b.unit),
  });
}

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
  /^(find(_if(_not)?)?|remove(_if)?|unique|(lower|upper)_bound|(min|max)_element|search|next|prev|fill_n|abs)$/;
const GIVES_LAST = /^(copy(_n|_backward)?|move)$/;
const ASSIGNS_ARGUMENTS = /^(swap|tie|getline|advance|exchange|ref|from_chars)$/;
/** Without `std::`, only these are taken to be the library's. */
const UNQUALIFIED =
  /^(move|forward|make_(unique|shared|pair)|to_w?string|sto(i|u?ll?|f|d)|getline|swap|copy(_n)?|min|max|find(_if)?|fill(_n)?|sort|c?begin|c?end)$/;

function resultOfFunction(name: string, values: readonly Value[]): Type {
  const types = values.map(({ type }) => unqualified(decayed(type)));
  if (name === "getline" && values[0]) return referenceTo(values[0].type);
  if (name === "make_pair" || name === "make_tuple" || name === "make_optional")
    return standardClass(name.slice("make_".length), types);
  if (/^(min|max|clamp)$/.test(name) && types.length > 1)
    return types[0].kind === "number" ? commonType(types[0], types[1]) : UNKNOWN;
  const given = GIVES_FIRST.test(name) ? types[0] : GIVES_LAST.test(name) ? types.at(-1) : undefined;
  return RESULT_TYPES.get(name) ?? (given && !isClass(given) ? given : UNKNOWN);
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
  const isAlgorithm = name === "remove" && list.length === 3;
  if (!isAlgorithm && (meaning || (qualifiers.length === 0 ? !UNQUALIFIED.test(name) : qualifiers[0] !== "std")))
    return undefined;
  if (/^make_(unique|shared)/.test(name)) return makeOwner(b, callee, list, options.into);
  const values = lowerArguments(b, list);
  const [first] = values;
  if (values.length === 1) {
    if (name === "move") return { ...first, isRvalue: true };
    if (name === "forward")
      return { ...first, isRvalue: first.type.kind !== "unknown" && typeArguments[0]?.kind !== "reference" };
    if (name === "as_const" || name === "launder") return first;
    if (name === "addressof") return { type: pointerTo(first.type), operand: addressOf(b, first, at) };
    if (/^(c?begin|c?end|size|data|empty)$/.test(name))
      return callMember(b, inMemory(addressOf(b, first, at), first.type), name, [], at, options);
  }
  if (
    values.length === 2 &&
    (name === "swap" || name === "exchange") &&
    !isClass(first.type) &&
    first.type.kind !== "unknown"
  ) {
    const { type, operand } = read(b, first, at);
    const old = { type, operand: b.keep(operand, scalarOf(type), at) };
    assign(b, first, values[1], at);
    if (name === "swap") assign(b, values[1], old, at);
    return old;
  }
  if (values.length === 2 && name === "swap" && first.type.kind === "standard")
    return callStandardMethod(b, first, first.type, name, [values[1]], at, options);
  const passed = values.map((value, index) => {
    const isAssigned =
      ASSIGNS_ARGUMENTS.test(name) &&
      value.place &&
      (name === "swap" || name === "tie" || index === (name === "getline" ? 1 : name === "from_chars" ? 2 : 0));
    if (isAssigned) return addressArgument(addressOf(b, value, at));
    const argument = plainArgument(b, value, at);
    return RESULT_TYPES.has(name) && isClass(value.type) ? { ...argument, isReadOnly: true } : argument;
  });
  const pointer = values.map(({ type }) => decayed(type)).find((type) => type.kind === "pointer");
  const qualified = [...(qualifiers.length > 0 ? qualifiers : ["std"]), name].join("::");
  return callLibrary(b, qualified, passed, resultOfFunction(name, values), at, {
    ...options,
    stride: pointer && sizeOf(pointer.to, b.unit),
  });
}
