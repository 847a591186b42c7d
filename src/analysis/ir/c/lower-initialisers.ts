/** Gives new objects their first values. */
import type { Site } from "../instructions.js";
import type { Builder, Temporary } from "./builder.js";
import { addressArgument, bind, callUnknown, lowerArguments, plainArgument } from "./emit-calls.js";
import { layoutOfType, type Slot, sizeOf } from "./layout.js";
import { recordOf } from "./lookup.js";
import { assign, copy, escapeIfOwned } from "./lower-assignments.js";
import { cast, lower, subscript } from "./lower-expressions.js";
import { callUnknownWith } from "./lower-methods.js";
import { construct, isTrivial, needsConstruction, ownMethods, placeFor } from "./lower-objects.js";
import { constructFromItems } from "./lower-standard.js";
import { number, ZERO } from "./operands.js";
import { isKindOf } from "./overloads.js";
import { CONSTRUCTORS } from "./symbols.js";
import type { Designator, Expression, List } from "./syntax.js";
import { isAggregate, isClass, TYPES, type Type, VOID } from "./types.js";
import { addressOf, fieldOf, slotIn, temporary, type Value, write } from "./values.js";

/** A wider range of designated indexes is not listed. */
const MAX_RANGE = 16;

/** An aggregate that is being filled, and the index of its next part. */
interface Level {
  readonly object: Value;
  readonly slots: readonly Slot[] | undefined;
  index: number;
}

function isConstructed(b: Builder, type: Type): boolean {
  const record = b.isCpp ? recordOf(type, b.unit) : undefined;
  return (
    type.kind === "standard" ||
    (record !== undefined && (ownMethods(record, CONSTRUCTORS).length > 0 || record.body().bases.length > 0))
  );
}

/** What the storage holds before the initialiser's own stores. */
export function contentBefore(
  b: Builder,
  type: Type,
  initialiser: Expression | undefined,
): "undefined" | "zeroed" | "unknown" {
  const element = type.kind === "array" ? type.of : type;
  const isUnseen =
    element.kind === "unknown" ||
    element.kind === "iterator" ||
    (element.kind === "record" && !recordOf(element, b.unit));
  if (initialiser?.kind === "table" || needsConstruction(type, b.unit)) return "unknown";
  if (initialiser?.kind === "list")
    return isUnseen && (b.isCpp || initialiser.items.length > 1) && !initialiser.designators ? "unknown" : "zeroed";
  if (initialiser?.kind === "literal" && type.kind === "array") return "zeroed";
  return isUnseen || (initialiser && isAggregate(type)) ? "unknown" : "undefined";
}

function levelOf(b: Builder, object: Value, slots?: readonly Slot[]): Level {
  return {
    object,
    slots: slots ?? (object.type.kind === "array" ? undefined : layoutOfType(object.type, b.unit).slots),
    index: 0,
  };
}

function isFull({ object: { type }, slots, index }: Level): boolean {
  return slots ? index >= slots.length : type.kind === "array" && index >= (type.length ?? Number.POSITIVE_INFINITY);
}

function partAt(b: Builder, { object, slots, index }: Level): Value {
  return slots ? slotIn(object, slots[index]) : subscript(b, object, { type: TYPES.long, operand: number(index) });
}

/** The members of an anonymous struct are reached from the object around it. */
function descend(b: Builder, level: Level): Level {
  const inner = level.slots?.[level.index].inner;
  return inner ? levelOf(b, level.object, inner) : levelOf(b, partAt(b, level));
}

function holds(slot: Slot, name: string): boolean {
  return slot.inner ? slot.inner.some((each) => holds(each, name)) : slot.field.name === name;
}

/** Moves to the designated part, and tells whether it is in sight. */
function designate(b: Builder, levels: Level[], designators: readonly Designator[]): boolean {
  levels.length = 1;
  return designators.every((designator, position) => {
    if (position > 0) levels.push(descend(b, levels[levels.length - 1]));
    for (;;) {
      const level = levels[levels.length - 1];
      if (typeof designator !== "string") {
        level.index = designator.first;
        return !level.slots && designator.last - designator.first < MAX_RANGE;
      }
      level.index = level.slots?.findIndex((slot) => holds(slot, designator)) ?? -1;
      if (level.index < 0 || !level.slots?.[level.index].inner) return level.index >= 0;
      levels.push(descend(b, level));
    }
  });
}

function advance(levels: Level[]): void {
  for (;;) {
    const level = levels[levels.length - 1];
    const isUnion = level.slots?.every(
      ({ field }) => field.isInUnion && field.offset === level.slots?.[0].field.offset,
    );
    level.index = isUnion ? Number.POSITIVE_INFINITY : level.index + 1;
    if (levels.length === 1 || !isFull(level)) return;
    levels.pop();
  }
}

function fits(b: Builder, type: Type, value: Value): boolean {
  if (type.kind === "array")
    return value.operand.op === "string"
      ? type.of.kind === "number"
      : value.type.kind === "array" && type.isStandard === true;
  return (
    !isAggregate(type) ||
    isConstructed(b, type) ||
    isKindOf(value.type, type, b.unit) ||
    (value.type.kind === "unknown" && value.operand.op !== "constant")
  );
}

/** An item whose place is not in sight: a named member is stored, and anything else escapes with the object. */
function fillUnseen(b: Builder, object: Value, item: Expression, designators: readonly Designator[] | undefined): void {
  const { at } = item;
  if (designators?.every((designator) => typeof designator === "string")) {
    initialise(
      b,
      designators.reduce((outer, name) => fieldOf(b, outer, name, at), object),
      item,
      at,
    );
    return;
  }
  const value = lower(b, item);
  const isZero = value.operand.op === "number" && value.operand.value === 0;
  if (!isZero) callUnknown(b, [addressArgument(object.operand), plainArgument(b, value, at)], VOID, at);
}

function fill(b: Builder, object: Value, { items, designators: all, at }: List, slots?: readonly Slot[]): void {
  const levels = [levelOf(b, object, slots)];
  items.forEach((item, position) => {
    const designators = all?.get(position);
    const isSeen = designators
      ? designate(b, levels, designators)
      : !isFull(levels[levels.length - 1]) && levels[levels.length - 1].index >= 0;
    if (!isSeen) {
      levels.length = 1;
      levels[0].index = -1;
      fillUnseen(b, object, item, designators);
      return;
    }
    let level = levels[levels.length - 1];
    const value = item.kind === "list" ? undefined : lower(b, item);
    while (value && !fits(b, partAt(b, level).type, value) && !isFull(descend(b, level)) && levels.length < 64) {
      level = descend(b, level);
      levels.push(level);
    }
    const range = designators?.at(-1);
    for (let more = typeof range === "object" ? range.last - range.first : 0; more >= 0; more--) {
      const inner = level.slots?.[level.index].inner;
      if (value) initialiseWith(b, partAt(b, level), value, item.at);
      else if (inner && item.kind === "list") fill(b, level.object, item, inner);
      else initialise(b, partAt(b, level), item, item.at);
      if (more > 0) level.index++;
    }
    advance(levels);
  });
  const [top] = levels;
  if (!b.isCpp || all || !top.slots) return;
  for (const slot of top.slots.slice(Math.max(top.index, 0))) {
    const fallback = slot.variable.initialiser?.();
    if (fallback) b.atSite(at, () => initialise(b, slotIn(object, slot), fallback, at));
    else if (needsConstruction(slot.type, b.unit)) construct(b, slotIn(object, slot), [], at);
  }
}

export function initialiseWith(b: Builder, target: Value, value: Value, site: Site): void {
  const { type } = target;
  if (type.kind === "reference") write(b, target, bind(b, value, type.to, site), site);
  else if (value.operand === target.operand && isAggregate(type)) return;
  else if (b.isCpp && isClass(type)) construct(b, target, [value], site);
  else if (type.kind === "array" && value.operand.op === "string") {
    const size = Math.min(sizeOf(type, b.unit) ?? Number.POSITIVE_INFINITY, sizeOf(value.type, b.unit) ?? 0);
    b.emit({ op: "copy", site, to: target.operand, from: value.operand, size });
  } else if (type.kind === "array" && !isAggregate(value.type))
    callUnknown(b, [addressArgument(target.operand)], VOID, site);
  else if (isAggregate(type)) copy(b, target, value, site);
  else assign(b, target, value, site);
}

function initialiseFromList(b: Builder, target: Value, list: List, site: Site): void {
  const { type } = target;
  const { items, isBraced } = list;
  const isWrapped = items.length === 1 && !list.designators;
  if (type.kind === "unknown" && (b.isCpp ? items.length > 0 : !isWrapped) && !list.designators) {
    construct(b, target, lowerArguments(b, items), site);
  } else if (!isAggregate(type) && (isWrapped || items.length === 0)) {
    if (isWrapped) initialise(b, target, items[0], site);
    else write(b, target, ZERO, site);
  } else if (
    isWrapped &&
    type.kind === "array" &&
    items[0].kind === "literal" &&
    type.of.kind === "number" &&
    items[0].operand.op === "string"
  ) {
    initialise(b, target, items[0], site);
  } else if (isWrapped && type.kind === "array" && type.isStandard && items[0].kind === "list" && !isAggregate(type.of))
    fill(b, target, items[0]);
  else if (isConstructed(b, type) || (!isBraced && items.length > 0)) {
    const isSequence =
      isBraced && type.kind === "standard" && items.length > 0 && /vector|list|deque|map|set/.test(type.name);
    const values = lowerArguments(b, items);
    if (isSequence && !(isWrapped && isKindOf(values[0].type, type, b.unit)))
      constructFromItems(b, target, values, site);
    else construct(b, target, values, site);
  } else fill(b, { ...target, operand: addressOf(b, target, site), place: "memory" }, list);
}

export function initialise(b: Builder, target: Value, initialiser: Expression, site: Site): void {
  if (initialiser.kind === "list") initialiseFromList(b, target, initialiser, site);
  else if (initialiser.kind !== "table") {
    const into = isClass(target.type) ? { address: target.operand, type: target.type } : undefined;
    initialiseWith(b, target, lower(b, initialiser, into), site);
    escapeIfOwned(b, target, initialiser, site);
  }
}

/** A compound literal, `T(a, b)`, or a list where a `T` is wanted. */
export function lowerConstruction(
  b: Builder,
  type: Type,
  initialiser: Expression,
  site: Site,
  into: Temporary | undefined,
): Value {
  if (b.isCpp && !isAggregate(type) && initialiser.kind === "list") {
    const { items } = initialiser;
    if (type.kind === "unknown") return callUnknownWith(b, lowerArguments(b, items), type, site);
    return items.length === 0 ? { type, operand: ZERO } : cast(b, lower(b, items[0]), type, site);
  }
  const content = contentBefore(b, type, initialiser);
  const object =
    content === "zeroed" && isTrivial(type, b.unit) ? temporary(b, type, content, site) : placeFor(b, type, into, site);
  initialise(b, object, initialiser, site);
  return object;
}
