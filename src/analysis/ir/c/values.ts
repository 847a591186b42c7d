/** What an expression gives: a value, or a place that can be read and written. */
import { type Field, type Operand, POINTER, SIZE, type Site, UNKNOWN_TYPE } from "../instructions.js";
import type { Builder } from "./builder.js";
import { constantValueOf, globalOf } from "./globals.js";
import { layoutOfType, type Slot, sizeOf } from "./layout.js";
import { lower } from "./lower-expressions.js";
import { convertObject } from "./lower-methods.js";
import { arithmetic, converted, number, truth } from "./operands.js";
import type { Variable } from "./symbols.js";
import type { Expression } from "./syntax.js";
import {
  constOf,
  decayed,
  isAggregate,
  isClass,
  pointerTo,
  referred,
  scalarOf,
  spell,
  TYPES,
  type Type,
  UNKNOWN,
  VOID,
} from "./types.js";

export interface Value {
  readonly type: Type;
  /** For a place in memory, its address. A struct, class or array is always in memory. */
  readonly operand: Operand;
  readonly place?: "register" | "memory";
  readonly variable?: Variable;
  /** A temporary, or what `std::move` gives. */
  readonly isRvalue?: boolean;
}

export const NOTHING: Value = { type: VOID, operand: { op: "unknown", type: UNKNOWN_TYPE } };

export function inMemory(operand: Operand, type: Type): Value {
  return { type, operand, place: "memory" };
}

export function unknownValue(b: Builder, type: Type, site: Site): Value {
  if (type.kind === "reference") return inMemory(b.keep({ op: "unknown", type: POINTER }, POINTER, site), type.to);
  if (isAggregate(type)) return temporary(b, type, "unknown", site);
  return { type, operand: b.keep({ op: "unknown", type: scalarOf(type) }, scalarOf(type), site) };
}

export function temporary(b: Builder, type: Type, content: "undefined" | "zeroed" | "unknown", site: Site): Value {
  const operand = b.newLocal({ size: sizeOf(type, b.unit), isArray: type.kind === "array" });
  b.emit({ op: "begin", site, local: operand.local, content });
  return { type, operand, place: "memory", isRvalue: true };
}

/** The register or the memory of a variable itself: for a reference, what holds the address. */
export function storageOf(b: Builder, variable: Variable): Value {
  let value = b.storage.get(variable);
  if (value) return value;
  const { type } = variable;
  const name = variable.name || undefined;
  if (variable.storage !== "automatic") {
    value = { type, operand: { op: "global", global: globalOf(variable, b.unit) }, place: "memory", variable };
  } else if (isAggregate(type) || (variable.isInMemory && type.kind !== "reference")) {
    const members =
      type.kind === "record" && !b.isCpp ? layoutOfType(type, b.unit).slots.map(({ field }) => field) : undefined;
    const operand = b.newLocal({ name, size: sizeOf(type, b.unit), isArray: type.kind === "array", members });
    value = { type, operand, place: "memory", variable };
  } else
    value = {
      type,
      operand: { op: "register", register: b.newRegister(scalarOf(type), name) },
      place: "register",
      variable,
    };
  b.storage.set(variable, value);
  return value;
}

/** Looks through a reference. */
export function dereferenced(b: Builder, value: Value, site: Site): Value {
  return value.type.kind === "reference" ? inMemory(read(b, value, site).operand, value.type.to) : value;
}

export function read(b: Builder, value: Value, site: Site): Value {
  const { type, operand, place, variable } = value;
  if (type.kind === "function" || (type.kind === "array" && !type.isStandard)) return { type: decayed(type), operand };
  if (!place || isAggregate(type)) return value;
  const constant =
    variable && (b.isScratch || variable.storage !== "automatic") ? constantValueOf(variable, b.unit) : undefined;
  if (constant) return { type, operand: constant };
  if (place === "register") return { type, operand };
  if (type.kind === "void") return NOTHING;
  const to = b.newRegister(scalarOf(type));
  b.emit({ op: "load", site, to, address: operand, type: scalarOf(type) });
  return { type, operand: { op: "register", register: to } };
}

export function rvalue(b: Builder, expression: Expression): Value {
  return read(b, lower(b, expression), expression.at);
}

/** Stores a scalar, and returns what the place then holds. */
export function write(b: Builder, target: Value, value: Operand, site: Site, step?: number): Value {
  const { type, operand, place, variable } = target;
  if (variable) b.assigned.add(variable);
  if (place === "register" && operand.op === "register") {
    b.writes++;
    b.emit({ op: "set", site, to: operand.register, value, step });
    return { type, operand };
  }
  // What is assigned to is a place, even if it is a macro or a global in capitals whose header is not in sight.
  const address = place ? operand : ({ op: "unknown", type: POINTER } as const);
  b.emit({ op: "store", site, address, value, type: scalarOf(type), step });
  return { type, operand: value };
}

/** A value that is no place is put in a temporary. */
export function addressOf(b: Builder, value: Value, site: Site): Operand {
  if (value.variable) b.assigned.add(value.variable);
  if (value.place === "memory" || value.type.kind === "function") return value.operand;
  if (value.place && value.variable && !b.isScratch) {
    value.variable.isInMemory = true;
    b.isStale = true;
  }
  const holder = temporary(b, value.type, "undefined", site);
  write(b, holder, value.operand, site);
  return holder.operand;
}

/** As `&value` is. */
export function pointerAt(b: Builder, value: Value, site: Site): Value {
  return { type: pointerTo(value.type), operand: addressOf(b, value, site) };
}

/** A result whose type is not in sight may be a reference, and is no temporary then. */
export function asReference(value: Value): Value {
  return value.type.kind === "unknown" && !value.place && value.operand.op === "register"
    ? inMemory(value.operand, value.type)
    : value;
}

/** Reads the value, and converts it to a scalar type. */
export function convert(b: Builder, value: Value, to: Type, site: Site): Operand {
  const { type, operand } = b.isCpp && isClass(value.type) ? convertObject(b, value, to, site) : read(b, value, site);
  if (to.kind !== "number") return operand;
  if (to.name !== TYPES.bool.name) return converted(operand, scalarOf(type), to.scalar);
  return scalarOf(type) === to.scalar || type.kind === "unknown" ? operand : truth(operand, scalarOf(type));
}

/** The size in bytes, which for a variable-length array is no constant. */
export function sizeOperand(b: Builder, type: Type, name?: string): Operand {
  const size = sizeOf(type, b.unit);
  if (size !== undefined) return number(size);
  const kept = b.sizes.get(type);
  if (kept) return kept;
  if (type.kind === "array" && (type.count || type.length !== undefined)) {
    const count = type.count ? convert(b, lower(b, type.count), TYPES.size, type.count.at) : number(type.length ?? 0);
    return bytesOf(count, sizeOperand(b, type.of));
  }
  return { op: "constant", name: name ?? `sizeof(${spell(type)})` };
}

export function bytesOf(count: Operand, stride: Operand): Operand {
  return stride.op === "number" && stride.value === 1 ? count : arithmetic("*", count, stride, SIZE);
}

export function slotIn(object: Value, { field, type }: Pick<Slot, "field" | "type">): Value {
  const operand: Operand = { op: "field", base: object.operand, field };
  return { type: object.type.isConst ? constOf(type) : type, operand, place: "memory", isRvalue: object.isRvalue };
}

/** The data member of an object in memory, whose type need not be in sight. */
export function fieldOf(b: Builder, object: Value, name: string, site: Site): Value {
  const { type } = object;
  const slot = layoutOfType(type, b.unit).byName.get(name);
  if (slot) return dereferenced(b, slotIn(object, slot), site);
  const field: Field = { name, owner: "", isArray: false, isInUnion: false };
  const part = type.kind === "standard" ? type.arguments[name === "first" ? 0 : name === "second" ? 1 : -1] : undefined;
  return slotIn(object, { field, type: referred(part ?? UNKNOWN) });
}

export function elementAt(b: Builder, base: Operand, index: Operand, of: Type, length?: number): Operand {
  return { op: "element", base, index, stride: sizeOf(of, b.unit), length };
}
