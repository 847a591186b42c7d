import { classNamed, lookUp, memberNamed, typeOfRecord } from "./lookup.js";
import {
  CONSTRUCTORS,
  type Declared,
  type Enumerator,
  isType,
  type Meaning,
  type RecordDefinition,
  type TypeSymbol,
} from "./symbols.js";
import type { Type } from "./types.js";
import type { Unit } from "./unit.js";

const NONE: readonly never[] = [];

/** A block, a class or a namespace, with those around it. */
export class Scope {
  names: Map<string, Meaning> | undefined;
  /** Where to list what is declared here. */
  declared: Declared[] | undefined;
  /** Those of the declaration that is being read. */
  templateParameters: readonly (TypeSymbol | Enumerator)[] = NONE;
  /** It is the scope of a function's definition, whatever qualifies the name. */
  isOwner = false;
  private tags: Map<string, Type> | undefined;

  constructor(
    readonly unit: Unit,
    readonly owners: readonly string[],
    readonly parent?: Scope,
    readonly record?: RecordDefinition,
  ) {}

  inner(): Scope {
    return new Scope(this.unit, this.owners, this);
  }

  /** The scope of the class or namespace that qualifies a declared name. */
  qualified(qualifiers: readonly string[]): Scope {
    if (this.isOwner) return this;
    const owners = [...this.owners, ...qualifiers];
    const record = classNamed(this.unit, owners);
    return record ? this.within(record) : new Scope(this.unit, owners, this);
  }

  enclosingRecord(): RecordDefinition | undefined {
    return this.record ?? this.parent?.enclosingRecord();
  }

  within(record: RecordDefinition): Scope {
    return new Scope(this.unit, [...record.owners, record.name], this, record);
  }

  declare(symbol: Declared): void {
    this.declared?.push(symbol);
    if (!symbol.name) return;
    this.names ??= new Map();
    const earlier = this.names.get(symbol.name);
    if (symbol.kind === "tag") {
      this.tags ??= new Map();
      this.tags.set(symbol.name, symbol.type);
      if (this.unit.language === "c" || (earlier && earlier.kind !== "tag")) return;
    }
    if (symbol.kind !== "function") this.names.set(symbol.name, symbol);
    else {
      const key = symbol.name === symbol.record?.name ? CONSTRUCTORS : symbol.name;
      const others = this.names.get(key);
      const functions = others?.kind === "overloads" ? [...others.functions, symbol] : [symbol];
      this.names.set(key, { kind: "overloads", functions });
    }
  }

  /** Looks only at what this declaration has declared so far. */
  findLocal(name: string): Meaning | undefined {
    for (let scope: Scope | undefined = this; scope; scope = scope.parent) {
      const meaning = scope.names?.get(name);
      if (meaning) return meaning;
    }
    return undefined;
  }

  find(name: string, typesOnly: boolean): Meaning | undefined {
    for (let scope: Scope | undefined = this; scope; scope = scope.parent) {
      for (const parameter of scope.templateParameters) if (parameter.name === name) return parameter;
      const meaning = scope.names?.get(name) ?? (scope.record && findInClass(scope.record, name));
      if (meaning && (!typesOnly || !scope.record || isType(meaning))) return meaning;
    }
    return lookUp(this.unit, name, NONE, this.owners, typesOnly);
  }

  findTag(name: string): Type | undefined {
    return this.tags?.get(name) ?? this.parent?.findTag(name);
  }
}

function findInClass(innermost: RecordDefinition, name: string): Meaning | undefined {
  for (let record: RecordDefinition | undefined = innermost; record; record = record.outer) {
    if (record.name === name && name) return { kind: "tag", name, owners: record.owners, type: typeOfRecord(record) };
    const meaning = memberNamed(record, name);
    if (meaning) return meaning;
  }
  return undefined;
}
