/** Uses of the C++ library's classes become calls that are named without template arguments. */
import { isComparison } from "../folding.js";
import { type Argument, SIZE, type Site } from "../instructions.js";
import type { Builder, Temporary } from "./builder.js";
import { calleeNamed } from "./callees.js";
import { addressArgument, type CallOptions, callLibrary, objectArgument, plainArgument } from "./emit-calls.js";
import { sizeOf } from "./layout.js";
import { lower, subscript } from "./lower-expressions.js";
import { callMember } from "./lower-methods.js";
import { isTrivial, objectFrom, release } from "./lower-objects.js";
import { combine } from "./lower-operators.js";
import { number, ONE, ZERO } from "./operands.js";
import { isSameClass } from "./overloads.js";
import { elementOf, familyOf, isReader, methodName, resultOf } from "./standard-types.js";
import {
  type ArrayType,
  decayed,
  isClass,
  pointerTo,
  referenceTo,
  type StandardType,
  TYPES,
  type Type,
  UNKNOWN,
  unqualified,
  VOID,
} from "./types.js";
import { addressOf, convert, elementAt, read, type Value } from "./values.js";

/** Members that write to what they are given. */
const WRITERS = /^(swap|splice|merge|operator>>|read|readsome|get|getline|copy)$/;
/** Members that keep what they are given. */
const KEEPERS = /^(push.*|emplace.*|try_emplace|insert.*|new)$/;

function isScalar({ kind }: Type): boolean {
  return kind === "number" || kind === "pointer";
}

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
    return objectArgument(addressOf(b, value, site), isClass(value.type) ? value.type : VOID);
  }
  if (family === "lock" && value.place) return objectArgument(addressOf(b, value, site), value.type);
  const isKept = KEEPERS.test(method) && !/^(string|view|stream)$/.test(family);
  if (isKept && value.isRvalue && !isTrivial(value.type, b.unit)) {
    // What the object owns passes to the container.
    const moved = release(b, value) ? value : objectFrom(b, value.type, [value], site);
    release(b, moved);
    return objectArgument(moved.operand, moved.type);
  }
  const element = elementOf(type);
  if (
    isKept &&
    method !== "new" &&
    /^(contiguous|sequence)$/.test(family) &&
    isScalar(element) &&
    isScalar(decayed(value.type))
  )
    return {
      ...plainArgument(b, value, site),
      holds: element.kind === decayed(value.type).kind ? "scalar" : undefined,
    };
  const argument = plainArgument(b, value, site);
  const isOnlyRead = isClass(value.type)
    ? !isWriter
    : !isWriter && /^(string|view|stream)$/.test(family) && argument.type.kind === "pointer";
  return isOnlyRead ? { ...argument, isReadOnly: true } : argument;
}

function strideOf(b: Builder, type: StandardType): number | undefined {
  const family = familyOf(type);
  if (family !== "map" && family !== "sequence") return sizeOf(elementOf(type), b.unit);
  // Their elements do not lie side by side, and are given places only so that numbers and pointers can be followed.
  const [first = UNKNOWN, second = UNKNOWN] = type.arguments;
  const element = family === "sequence" ? first : first.kind === "number" ? second : UNKNOWN;
  return isScalar(element) ? sizeOf(element, b.unit) : undefined;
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
  const returns = method === "new" ? VOID : resultOf(type, method, values.length);
  return callLibrary(
    b,
    methodName(type, method),
    [objectArgument(object.operand, type, isReadOnly), ...passed],
    returns,
    site,
    { ...options, stride: strideOf(b, type) },
  );
}

function transfer(b: Builder, object: Value, type: StandardType, method: string, source: Value, site: Site): void {
  const list = [objectArgument(object.operand, type), objectArgument(source.operand, source.type, !source.isRvalue)];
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
    given = ["data", "size"].map((name) => callMember(b, first, name, [], site, {}));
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

/** `&v[i]` reaches no element, and may be the end. */
export function addressOfElement(b: Builder, pointer: Value): Value {
  const { operand } = pointer;
  b.amend((last) => {
    if (last.op !== "call" || last.callee.op !== "function") return last;
    const { name } = last.callee.callee;
    const isIndexed = /^std::(vector|string|span)::operator\[\]$/.test(name);
    if (!isIndexed || operand.op !== "register" || operand.register !== last.to) return last;
    return { ...last, callee: { op: "function", callee: calleeNamed(b.unit, `${name}&`) } };
  });
  return pointer;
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
