import { BOOLEAN, INT, LONG, POINTER, type Scalar, UNKNOWN_TYPE } from "../instructions.js";
import type { ClassSymbol } from "./symbols.js";

export interface Type {
  /** Qualified where that is known. Empty for a type that is not. */
  readonly name: string;
  /** Present for a class of the project. */
  readonly declared?: ClassSymbol;
  readonly parameters: readonly Type[];
  readonly dimensions: number;
  /** The type variable that it stands for, as whose bound it counts until that is given. */
  readonly variable?: string;
}

const NO_TYPES: readonly Type[] = [];

export function named(name: string, parameters: readonly Type[] = NO_TYPES, declared?: ClassSymbol): Type {
  return { name, declared, parameters, dimensions: 0 };
}

export const UNKNOWN: Type = named("");
export const STRING: Type = named("java.lang.String");
export const TRUTH: Type = named("boolean");
export const INTEGER: Type = named("int");

const WIDE: readonly Type[] = ["double", "float", "long"].map((name) => named(name));

const SCALARS: ReadonlyMap<string, Scalar> = new Map([
  ["boolean", BOOLEAN],
  ["byte", { kind: "integer", bits: 8, isSigned: true }],
  ["short", { kind: "integer", bits: 16, isSigned: true }],
  ["char", { kind: "integer", bits: 16, isSigned: false }],
  ["int", INT],
  ["long", LONG],
  ["float", { kind: "float", bits: 32, isSigned: true }],
  ["double", { kind: "float", bits: 64, isSigned: true }],
]);

const BOXES: ReadonlyMap<string, string> = new Map(
  ["Boolean", "Byte", "Short", "Character", "Integer", "Long", "Float", "Double"].map((box, at) => [
    `java.lang.${box}`,
    [...SCALARS.keys()][at],
  ]),
);

export function scalarOf({ name, dimensions }: Type): Scalar {
  return dimensions > 0 ? POINTER : name === "" ? UNKNOWN_TYPE : (SCALARS.get(name) ?? POINTER);
}

export function isPrimitive({ name, dimensions }: Type): boolean {
  return dimensions === 0 && SCALARS.has(name);
}

export function isString({ name, dimensions }: Type): boolean {
  return dimensions === 0 && name === STRING.name;
}

export function unboxed(type: Type): Type {
  const primitive = type.dimensions === 0 ? BOXES.get(type.name) : undefined;
  return primitive ? named(primitive) : type;
}

/** The type in which arithmetic on the two is done. */
export function promoted(a: Type, b: Type): Type {
  const one = unboxed(a).name;
  const other = unboxed(b).name;
  for (const wide of WIDE) if (wide.name === one || wide.name === other) return wide;
  return INTEGER;
}

export function simpleName(name: string): string {
  return name.slice(name.lastIndexOf(".") + 1);
}

export function withDimensions(type: Type, more: number): Type {
  return more === 0 ? type : { ...type, dimensions: type.dimensions + more };
}

/** Of an array, or of what has one type argument, such as a list or a stream. */
export function elementOf(type: Type): Type {
  return type.dimensions > 0 ? withDimensions(type, -1) : (type.parameters.at(-1) ?? UNKNOWN);
}

export type Bindings = ReadonlyMap<string, Type>;

export function substituted(type: Type, bindings: Bindings): Type {
  if (bindings.size === 0) return type;
  const bound = type.variable === undefined ? undefined : bindings.get(type.variable);
  if (bound && bound.name !== "") return withDimensions(bound, type.dimensions);
  if (type.parameters.length === 0) return type;
  return { ...type, parameters: type.parameters.map((each) => substituted(each, bindings)) };
}

/** Adds what the type variables in `formal` must be for `actual` to fit it. */
export function infer(formal: Type, actual: Type, bindings: Map<string, Type>): void {
  if (formal.variable === undefined) {
    for (const [at, inner] of formal.parameters.entries()) infer(inner, actual.parameters[at] ?? UNKNOWN, bindings);
  } else if (!bindings.has(formal.variable) && actual.name !== "" && actual.name !== "null") {
    bindings.set(formal.variable, withDimensions(actual, -Math.min(formal.dimensions, actual.dimensions)));
  }
}
