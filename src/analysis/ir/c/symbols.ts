/** What a name can stand for. */
import type { Operand, Site } from "../instructions.js";
import type { Expression } from "./syntax.js";
import type { FunctionType, Type } from "./types.js";
import type { Unit } from "./unit.js";

export interface Variable {
  readonly kind: "variable";
  readonly name: string;
  readonly at: Site;
  readonly unit: Unit;
  readonly owners: readonly string[];
  /** `static` is a function's own; `internal` and `external` are the linkage of one outside any function. */
  readonly storage: "automatic" | "static" | "internal" | "external" | "member";
  /** Tells a `static` one from others of its name in the file, wherever its function is moved. */
  readonly place: string;
  /** How many lambdas are around its declaration. */
  readonly depth: number;
  type: Type;
  isInMemory: boolean;
  /** The source assigns it or takes its address. Kept only within a function. */
  isChanged: boolean;
  /** Also a parameter's default argument and a member's default value. */
  initialiser: (() => Expression | undefined) | undefined;
}

export interface FunctionSymbol {
  readonly kind: "function";
  readonly name: string;
  readonly owners: readonly string[];
  readonly unit: Unit;
  readonly type: FunctionType;
  readonly record?: RecordDefinition;
  readonly isStatic: boolean;
  readonly hasThis: boolean;
  readonly isVirtual: boolean;
  readonly neverReturns: boolean;
  /** `= default` or `= delete`. */
  readonly isDefaulted: boolean;
}

export interface Overloads {
  readonly kind: "overloads";
  readonly functions: readonly FunctionSymbol[];
}

export interface Enumerator {
  readonly kind: "enumerator";
  readonly name: string;
  readonly owners: readonly string[];
  readonly value: Operand;
  readonly type: Type;
}

export interface TypeSymbol {
  /** A tag is the name of a struct, union, class or enum. */
  readonly kind: "typedef" | "tag";
  readonly name: string;
  readonly owners: readonly string[];
  readonly type: Type;
}

export type Declared = Variable | FunctionSymbol | Enumerator | TypeSymbol;
export type Meaning = Variable | Overloads | Enumerator | TypeSymbol;

export interface DataMember {
  /** Its name is empty for an anonymous struct or union, and for padding. */
  readonly variable: Variable;
  /** A bit-field's width, or NaN if that is not in sight. */
  readonly bits?: number;
  readonly isPacked: boolean;
}

export interface RecordBody {
  readonly bases: Type[];
  readonly members: DataMember[];
  readonly names: Map<string, Meaning>;
  /** The tags and enumerators in it, which in C belong to the scope around it. */
  readonly declared: Declared[];
  readonly friends: FunctionSymbol[];
  hasVirtuals: boolean;
  /** A member was not understood, so no later offset is known. This is how many precede it, or -1 while parsing. */
  understood: number;
}

export interface RecordDefinition {
  /** An untagged one takes its typedef's name. */
  name: string;
  readonly owners: readonly string[];
  readonly unit: Unit;
  readonly outer?: RecordDefinition;
  readonly isUnion: boolean;
  readonly isPacked: boolean;
  readonly alignment?: number;
  /** Parses it, the first time. */
  body(): RecordBody;
}

/** The key of a class's constructors among its names. */
export const CONSTRUCTORS = "new";

export function isType(meaning: Meaning | Declared | undefined): meaning is TypeSymbol {
  return meaning !== undefined && (meaning.kind === "typedef" || meaning.kind === "tag");
}

/** Missing headers leave only a name's spelling to tell a macro by. */
export function isAllCaps(name: string): boolean {
  return /^_*[A-Z][A-Z\d_]+$/.test(name);
}
