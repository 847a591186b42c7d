/** The lives of objects: construction, assignment, destruction and temporaries. */
import { CLASS, POINTER, type Site } from "../instructions.js";
import type { Builder, Temporary } from "./builder.js";
import { markerOf } from "./callees.js";
import { addressArgument, callUnknown, plainArgument } from "./emit-calls.js";
import { layoutOf, layoutOfType } from "./layout.js";
import { recordOf } from "./lookup.js";
import { copy } from "./lower-assignments.js";
import { lower } from "./lower-expressions.js";
import { initialise } from "./lower-initialisers.js";
import { invoke } from "./lower-methods.js";
import { assignStandard, callStandardMethod, constructStandard } from "./lower-standard.js";
import { chooseOverload, isKindOf, isSameClass } from "./overloads.js";
import { isPlainStandard } from "./standard-types.js";
import { CONSTRUCTORS, type FunctionSymbol, isType, type RecordDefinition } from "./symbols.js";
import type { List } from "./syntax.js";
import { isClass, pointerTo, referred, type Type, VOID } from "./types.js";
import type { Unit } from "./unit.js";
import { addressOf, inMemory, slotIn, temporary, type Value } from "./values.js";

const NO_INITIALISERS: ReadonlyMap<string, List> = new Map();
const trivial = new WeakMap<RecordDefinition, boolean>();

/** The class's own methods of this name that have a body somewhere. */
export function ownMethods(record: RecordDefinition, name: string): FunctionSymbol[] {
  const meaning = record.body().names.get(name);
  return meaning?.kind === "overloads" ? meaning.functions.filter((symbol) => !symbol.isDefaulted) : [];
}

function copiers(record: RecordDefinition, name: string): FunctionSymbol[] {
  return ownMethods(record, name).filter(({ type: { parameters } }) => {
    const first = parameters[0] && referred(parameters[0].type);
    return first?.kind === "record" && first.name === record.name;
  });
}

/** Whether copying it copies its bytes, and destroying it does nothing. */
export function isTrivial(type: Type, unit: Unit): boolean {
  if (type.kind === "standard") return isPlainStandard(type);
  if (type.kind === "array") return isTrivial(type.of, unit);
  const record = unit.language === "cpp" ? recordOf(type, unit) : undefined;
  if (!record) return true;
  let answer = trivial.get(record);
  if (answer === undefined) {
    trivial.set(record, true);
    const { bases, members } = record.body();
    answer =
      ownMethods(record, `~${record.name}`).length + copiers(record, CONSTRUCTORS).length === 0 &&
      bases.every((base) => base.kind !== "unknown" && isTrivial(base, record.unit)) &&
      (record.isUnion || members.every(({ variable }) => isTrivial(variable.type, record.unit)));
    if (record.body().understood >= 0) trivial.set(record, answer);
    else trivial.delete(record);
  }
  return answer;
}

/** Whether a virtual call on one may mean another body than its static type's. */
function isOverriding(record: RecordDefinition): boolean {
  return record.body().bases.length > 0 && layoutOf(record).isPolymorphic;
}

/** Whether declaring one without a value runs code. */
export function needsConstruction(type: Type, unit: Unit, depth = 0): boolean {
  if (unit.language === "c" || depth > 16) return false;
  if (type.kind === "array") return needsConstruction(type.of, unit, depth + 1);
  const record = recordOf(type, unit);
  if (!record) return type.kind === "standard";
  const { bases, members } = record.body();
  if (ownMethods(record, CONSTRUCTORS).length > 0 || isOverriding(record)) return true;
  if (bases.some((base) => !recordOf(base, unit) || needsConstruction(base, unit, depth + 1))) return true;
  return members.some(
    ({ variable }) => variable.initialiser || needsConstruction(variable.type, record.unit, depth + 1),
  );
}

/** Where a new object goes: at `into` if that has its class, and else in a temporary. */
export function placeFor(b: Builder, type: Type, into: Temporary | undefined, site: Site): Value {
  if (into && isSameClass(into.type, type)) return { type, operand: into.address, place: "memory", isRvalue: true };
  const object = temporary(b, type, "unknown", site);
  if (!isTrivial(type, b.unit)) b.temporaries.push({ address: object.operand, type });
  return object;
}

export function objectFrom(b: Builder, type: Type, values: readonly Value[], site: Site, into?: Temporary): Value {
  const object = placeFor(b, type, into, site);
  construct(b, object, values, site);
  return object;
}

/** Takes a temporary off the list of those to destroy, since something else now owns it. */
export function release(b: Builder, { operand }: Value): Temporary | undefined {
  const index = b.temporaries.findIndex(({ address }) => address === operand);
  return index < 0 ? undefined : b.temporaries.splice(index, 1)[0];
}

export function destroyTemporaries(b: Builder, alive: number, site: Site): void {
  if (b.temporaries.length === alive) return;
  for (const { address, type } of b.temporaries.splice(alive).reverse()) {
    destroy(b, inMemory(address, type), site, true);
    if (address.op === "local") b.emit({ op: "end", site, local: address.local });
  }
}

/** The bases and members of an object, in the order of their construction. */
function partsOf(object: Value, record: RecordDefinition): Value[] {
  const members = record.isUnion ? [] : layoutOf(record).slots.map((slot) => slotIn(object, slot));
  return [...record.body().bases.map((type) => ({ ...object, type })), ...members];
}

/** What a constructor does before its body. */
export function constructParts(
  b: Builder,
  object: Value,
  record: RecordDefinition,
  initialisers: ReadonlyMap<string, List>,
  site: Site,
): void {
  const { self } = b;
  const { bases, names } = record.body();
  // A class often has another name for its one base, such as `super`.
  const aliased = bases.length === 1 ? [...initialisers].find(([name]) => isType(names.get(name)))?.[1] : undefined;
  for (const base of bases) {
    const list = ("name" in base ? initialisers.get(base.name.replace("std::", "")) : undefined) ?? aliased;
    const part = inMemory(object.operand, base);
    if (!isClass(base))
      callUnknown(
        b,
        [addressArgument(object.operand), ...(list?.items ?? []).map((item) => plainArgument(b, lower(b, item), site))],
        VOID,
        site,
      );
    else if (list) initialise(b, part, list, list.at);
    else construct(b, part, [], site);
  }
  if (isOverriding(record)) {
    const address = { op: "field", base: object.operand, field: CLASS } as const;
    b.emit({ op: "store", site, address, value: { op: "function", callee: markerOf(record) }, type: POINTER });
  }
  for (const slot of layoutOf(record).slots.flatMap((each) => each.inner ?? [each])) {
    const member = slotIn(inMemory(object.operand, VOID), slot);
    const written = initialisers.get(slot.field.name);
    const fallback = written ? undefined : slot.variable.initialiser?.();
    const alive = b.temporaries.length;
    if (written) initialise(b, member, written, written.at);
    else if (fallback) {
      b.self = { type: pointerTo(object.type), operand: object.operand };
      b.atSite(site, () => initialise(b, member, fallback, site));
      b.self = self;
    } else if (!slot.field.isInUnion && needsConstruction(slot.type, b.unit)) construct(b, member, [], site);
    destroyTemporaries(b, alive, site);
  }
}

function copyParts(
  b: Builder,
  object: Value,
  source: Value,
  record: RecordDefinition,
  site: Site,
  each: (to: Value, from: Value) => void,
): void {
  const sources = partsOf(source, record);
  partsOf(object, record).forEach((part, index) => {
    if (part.type.kind === "unknown" && part.operand === object.operand)
      callUnknown(b, [addressArgument(part.operand), addressArgument(source.operand)], VOID, site);
    else if (isClass(part.type)) each(part, sources[index]);
    else copy(b, part, sources[index], site);
  });
}

export function construct(b: Builder, object: Value, values: readonly Value[], site: Site): void {
  const { type } = object;
  if (type.kind === "standard") {
    constructStandard(b, object, type, values, site);
    return;
  }
  const record = recordOf(type, b.unit);
  const isCopy = values.length === 1 && isKindOf(values[0].type, type, b.unit);
  if (record && !b.constructing.has(record)) {
    b.constructing.add(record);
    const isDone = constructRecord(b, object, record, values, isCopy, site);
    b.constructing.delete(record);
    if (isDone) return;
  }
  if (isCopy) copy(b, object, values[0], site);
  else
    callUnknown(
      b,
      [addressArgument(addressOf(b, object, site)), ...values.map((value) => plainArgument(b, value, site))],
      VOID,
      site,
    );
}

function constructRecord(
  b: Builder,
  object: Value,
  record: RecordDefinition,
  values: readonly Value[],
  isCopy: boolean,
  site: Site,
): boolean {
  const all = ownMethods(record, CONSTRUCTORS);
  const copying = copiers(record, CONSTRUCTORS);
  const isOpaque = values.length === 1 && values[0].type.kind === "unknown";
  const candidates = isCopy ? copying : all.filter((symbol) => !copying.includes(symbol));
  const chosen = isOpaque && candidates.length !== 1 ? undefined : chooseOverload(candidates, values, b.unit);
  if (chosen) invoke(b, chosen.symbol, object, values, site, {}, true);
  else if (values.length === 0) constructParts(b, object, record, NO_INITIALISERS, site);
  else if (!isCopy || isTrivial(object.type, b.unit)) return false;
  else copyParts(b, object, values[0], record, site, (to, from) => construct(b, to, [from], site));
  return true;
}

export function assignObject(b: Builder, object: Value, value: Value, site: Site): void {
  const { type } = object;
  if (type.kind === "standard") {
    assignStandard(b, object, type, value, site);
    return;
  }
  const record = recordOf(type, b.unit);
  const chosen = record && chooseOverload(ownMethods(record, "operator="), [value], b.unit);
  const isCopy = isKindOf(value.type, type, b.unit);
  if (chosen && (chosen.isExact || !isCopy))
    invoke(b, chosen.symbol, object, [value], site, { isDiscarded: true }, false);
  else if (!isCopy && record && value.type.kind !== "unknown")
    assignObject(b, object, objectFrom(b, type, [value], site), site);
  else if (!isCopy) construct(b, { ...object, type: VOID }, [value], site);
  else if (!record || isTrivial(type, b.unit)) copy(b, object, value, site);
  else copyParts(b, object, value, record, site, (to, from) => assignObject(b, to, from, site));
}

/** What a destructor does after its body. */
export function destroyParts(b: Builder, object: Value, record: RecordDefinition, site: Site): void {
  for (const part of partsOf(object, record).reverse()) {
    if (part.type.kind === "unknown" && part.operand === object.operand)
      callUnknown(b, [addressArgument(part.operand)], VOID, site);
    else destroy(b, part, site, true);
  }
}

/** `isExact` says that the object cannot be of a derived class. */
export function destroy(b: Builder, object: Value, site: Site, isExact: boolean): void {
  const { type } = object;
  const record = recordOf(type, b.unit);
  const [destructor] = record ? ownMethods(record, `~${record.name}`) : [];
  const mayBeDerived =
    !isExact && record && layoutOfType(type, b.unit).isPolymorphic && b.unit.subclassesOf(record.name).length > 0;
  if (destructor) invoke(b, destructor, object, [], site, {}, isExact);
  else if (mayBeDerived) callUnknown(b, [addressArgument(object.operand)], VOID, site);
  else if (isTrivial(type, b.unit)) return;
  else if (type.kind === "standard") callStandardMethod(b, object, type, "delete", [], site, {});
  else if (record && !b.constructing.has(record)) {
    b.constructing.add(record);
    destroyParts(b, object, record, site);
    b.constructing.delete(record);
  } else callUnknown(b, [addressArgument(object.operand)], VOID, site);
}
