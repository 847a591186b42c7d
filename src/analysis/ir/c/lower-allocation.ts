/** `new` and `delete`. */
import { type Operand, POINTER, SIZE, type Site } from "../instructions.js";
import type { Builder } from "./builder.js";
import { addressArgument, callLibrary, callUnknown, lowerArguments } from "./emit-calls.js";
import { memberNamed, recordOf } from "./lookup.js";
import { lower, pointedTo } from "./lower-expressions.js";
import { contentBefore, initialise } from "./lower-initialisers.js";
import { callUnknownWith } from "./lower-methods.js";
import { construct, destroy, isTrivial, needsConstruction } from "./lower-objects.js";
import { truth, ZERO } from "./operands.js";
import type { Expression, New } from "./syntax.js";
import { ADDRESS, isAggregate, pointerTo, spell, TYPES, type Type, VOID } from "./types.js";
import { bytesOf, convert, inMemory, NOTHING, read, rvalue, sizeOperand, type Value } from "./values.js";

function isUnseen(b: Builder, type: Type): boolean {
  return type.kind === "unknown" || (type.kind === "record" && !recordOf(type, b.unit));
}

/** A class with its own `operator new` or `delete` may take its objects from a pool, or from any allocator. */
function managesMemory(b: Builder, type: Type): boolean {
  const record = recordOf(type, b.unit);
  return record !== undefined && ["operator new", "operator delete"].some((name) => memberNamed(record, name));
}

function unlessNull(b: Builder, pointer: Operand, site: Site, lowerInner: () => void): void {
  const [present, end] = [b.newBlock(), b.newBlock()];
  // As with a macro's test, this one says nothing of what the function expects.
  b.branch(truth(pointer, POINTER), present, end, { ...site, macro: site.macro ?? "delete" });
  b.start(present, site);
  lowerInner();
  b.start(end, site);
}

function buildAt(b: Builder, address: Operand, size: Operand, { type, count, initialiser, at }: New): void {
  const object = inMemory(address, count ? { kind: "array", of: type } : type);
  if (isUnseen(b, type)) {
    construct(b, inMemory(address, VOID), lowerArguments(b, initialiser?.items ?? []), at);
    return;
  }
  // As for a local, what a constructor leaves unset is not followed.
  if (needsConstruction(type, b.unit)) callLibrary(b, "std::begin_object", [addressArgument(address)], VOID, at);
  if (initialiser && isAggregate(object.type) && contentBefore(b, object.type, initialiser) === "zeroed") {
    const list = [
      addressArgument(address),
      { value: ZERO, type: TYPES.int.scalar, isReadOnly: false },
      { value: size, type: SIZE, isReadOnly: false },
    ];
    callLibrary(b, "memset", list, VOID, at);
  }
  if (initialiser && !(count && needsConstruction(type, b.unit))) initialise(b, object, initialiser, at);
  else if (needsConstruction(type, b.unit)) construct(b, object, [], at);
}

export function lowerNew(b: Builder, expression: New): Value {
  const { type, count, placement, at } = expression;
  const result = pointerTo(type);
  const mayFail = placement.length === 1 && placement[0].kind === "name" && placement[0].name === "nothrow";
  const places = mayFail ? [] : lowerArguments(b, placement).map((value) => read(b, value, at));
  const stride = sizeOperand(b, type);
  const size = count ? bytesOf(convert(b, lower(b, count), TYPES.size, at), stride) : stride;
  const name = `operator new${count ? "[]" : ""}${mayFail ? " nothrow" : ""}`;
  const isGiven = places.length === 1 && places[0].type.kind === "pointer" && places[0].type.to.kind !== "record";
  let address: Operand;
  if (managesMemory(b, type)) address = callUnknownWith(b, places, ADDRESS, at).operand;
  else if (places.length === 0)
    address = callLibrary(b, name, [{ value: size, type: SIZE, isReadOnly: false }], result, at).operand;
  else if (
    isGiven ||
    (places.length === 1 && places[0].type.kind === "pointer" && spell(places[0].type.to) === spell(type))
  )
    address = places[0].operand;
  else address = callUnknownWith(b, places, ADDRESS, at).operand;
  const hasWork = expression.initialiser || isUnseen(b, type) || needsConstruction(type, b.unit);
  if (mayFail && hasWork) unlessNull(b, address, at, () => buildAt(b, address, size, expression));
  else buildAt(b, address, size, expression);
  return { type: result, operand: address };
}

export function lowerDelete(b: Builder, operand: Expression, isArray: boolean, site: Site): Value {
  const pointer = rvalue(b, operand);
  const object = pointedTo(pointer);
  if (!isTrivial(object.type, b.unit)) {
    unlessNull(b, pointer.operand, site, () =>
      isArray ? callUnknown(b, [addressArgument(object.operand)], VOID, site) : destroy(b, object, site, false),
    );
  }
  const block = [addressArgument(pointer.operand)];
  if (managesMemory(b, object.type)) callUnknown(b, block, VOID, site);
  else callLibrary(b, isArray ? "operator delete[]" : "operator delete", block, VOID, site);
  return NOTHING;
}
