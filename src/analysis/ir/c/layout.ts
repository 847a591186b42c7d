/** Sizes, alignments and members' offsets, by the System V rules. */
import type { Field } from "../instructions.js";
import { recordOf } from "./lookup.js";
import { standardSize } from "./standard-types.js";
import type { DataMember, RecordDefinition, Variable } from "./symbols.js";
import { TYPES, type Type } from "./types.js";
import type { Unit } from "./unit.js";

export interface Slot {
  readonly field: Field;
  readonly type: Type;
  readonly variable: Variable;
  /** For an anonymous struct or union: its members, placed in the outer record. */
  readonly inner?: readonly Slot[];
}

export interface Layout {
  readonly size: number | undefined;
  /** Without the padding at its end, which a derived class may use. */
  readonly used: number;
  readonly alignment: number;
  readonly isPolymorphic: boolean;
  /** Its own members, in order. */
  readonly slots: readonly Slot[];
  /** Those of its bases and anonymous members too. */
  readonly byName: ReadonlyMap<string, Slot>;
}

const POINTER_BYTES = 8;
const UNSIZED: Layout = {
  size: undefined,
  used: Number.NaN,
  alignment: 1,
  isPolymorphic: false,
  slots: [],
  byName: new Map(),
};
const layouts = new WeakMap<RecordDefinition, Layout>();

function known(value: number): number | undefined {
  return Number.isNaN(value) ? undefined : value;
}

function roundUp(value: number, multiple: number): number {
  return Math.ceil(value / multiple) * multiple;
}

export function layoutOfType(type: Type, unit: Unit): Layout {
  const record = recordOf(type, unit);
  return record ? layoutOf(record) : UNSIZED;
}

export function sizeOf(type: Type, unit: Unit): number | undefined {
  switch (type.kind) {
    case "number":
      return type.size;
    case "pointer":
    case "reference":
      return POINTER_BYTES;
    case "void":
      return 1;
    case "array":
      return known((type.length ?? Number.NaN) * (sizeOf(type.of, unit) ?? Number.NaN));
    case "record":
      return layoutOfType(type, unit).size;
    case "standard":
      return standardSize(type);
    default:
      return undefined;
  }
}

export function alignmentOf(type: Type, unit: Unit): number {
  if (type.alignment) return type.alignment;
  if (type.kind === "array") return alignmentOf(type.of, unit);
  if (type.kind === "record") return layoutOfType(type, unit).alignment;
  return type.kind === "number" ? type.size : POINTER_BYTES;
}

export function layoutOf(record: RecordDefinition): Layout {
  let layout = layouts.get(record);
  if (layout) return layout;
  // A record that holds itself has no size.
  layouts.set(record, UNSIZED);
  try {
    layout = arrange(record);
  } finally {
    layouts.delete(record);
  }
  if (record.body().understood >= 0) layouts.set(record, layout);
  return layout;
}

function bitFieldType({ variable: { type }, bits }: DataMember): Type {
  if (!bits || type.kind !== "number" || type.name === TYPES.bool.name) return type;
  return { ...type, scalar: { kind: "integer", bits, isSigned: type.scalar.isSigned && !type.enumerators } };
}

function moved(slot: Slot, by: Field): Slot {
  const offset = known((slot.field.offset ?? Number.NaN) + (by.offset ?? Number.NaN));
  const field = { ...slot.field, owner: by.owner, offset, isInUnion: slot.field.isInUnion || by.isInUnion };
  return { ...slot, field, inner: slot.inner?.map((inner) => moved(inner, by)) };
}

function index(slots: readonly Slot[], byName: Map<string, Slot>): void {
  for (const slot of slots) {
    if (slot.inner) index(slot.inner, byName);
    else byName.set(slot.field.name, slot);
  }
}

/** Positions are in bits, and NaN once a size is unknown. */
function arrange(record: RecordDefinition): Layout {
  const { bases, members, hasVirtuals, understood } = record.body();
  const { unit, isUnion } = record;
  const inherited = bases.map((base) => layoutOfType(base, unit));
  const inheritsTable = inherited.some((base) => base.isPolymorphic);
  const byName = new Map<string, Slot>();
  let alignment = Math.max(record.alignment ?? 1, hasVirtuals ? POINTER_BYTES : 1);
  let end = hasVirtuals && !inheritsTable ? POINTER_BYTES * 8 : 0;
  for (const base of inherited) {
    for (const [name, slot] of base.byName) if (!byName.has(name)) byName.set(name, slot);
    end = roundUp(end, base.alignment * 8) + base.used * 8;
    alignment = Math.max(alignment, base.alignment);
  }
  const slots: Slot[] = [];
  members.forEach((member, position) => {
    const { variable, bits } = member;
    const { type, name } = variable;
    if (position === understood && position > 0) end = Number.NaN;
    const isPacked = record.isPacked || member.isPacked;
    const natural = isPacked && !type.alignment ? 1 : alignmentOf(type, unit);
    const isFlexible = type.kind === "array" && type.length === undefined && !type.count;
    const size = isFlexible ? 0 : (sizeOf(type, unit) ?? Number.NaN);
    let start = isUnion ? 0 : end;
    const straddles = bits !== undefined && !isPacked && !((start % (size * 8)) + bits <= size * 8);
    if (start > 0 && Number.isNaN(size) && type.kind !== "array") start = Number.NaN;
    else if (bits === 0) start = roundUp(start, alignmentOf(type, unit) * 8);
    else if (bits === undefined || straddles) start = roundUp(start, natural * 8);
    end = Math.max(end, start + (bits ?? size * 8));
    if (bits !== undefined && !name) return;
    alignment = Math.max(alignment, natural);
    const isOpenEnded =
      isFlexible || (type.kind === "array" && position === members.length - 1 && (type.length ?? 2) <= 1);
    const field: Field = {
      name,
      owner: record.name,
      place: position,
      offset: known(Math.floor(start / 8)),
      size: isOpenEnded ? undefined : known(bits === undefined ? size : Math.ceil(((start % 8) + bits) / 8)),
      isArray: type.kind === "array" && !isOpenEnded && type.length !== 0,
      isInUnion: isUnion,
      qualified: bases.length > 0 ? [...record.owners, record.name, name].join("::") : undefined,
    };
    const inner = name ? undefined : layoutOfType(type, unit).slots.map((slot) => moved(slot, field));
    slots.push({ field, type: bitFieldType(member), variable, inner });
  });
  index(slots, byName);
  if (understood <= members.length) end = Number.NaN;
  const size = Math.max(roundUp(end / 8, alignment), unit.language === "cpp" ? 1 : 0);
  const isPolymorphic = hasVirtuals || inheritsTable;
  const used = isPolymorphic || bases.length > 0 || end === 0 ? Math.ceil(end / 8) : size;
  return { size: known(size), used, alignment, isPolymorphic, slots, byName };
}
