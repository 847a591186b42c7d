/** Finds what a name means outside any function. Each declaration is parsed when it is first asked for. */
import { checkDepth, MAX_SCOPE_DEPTH } from "../../../code/source/limits.js";
import { parseOuterDeclaration } from "./parse-outer.js";
import { type Declared, isType, type Meaning, type RecordDefinition, type TypeSymbol } from "./symbols.js";
import type { Type } from "./types.js";
import type { Declaration, Unit } from "./unit.js";

interface Found {
  readonly types: Map<string, readonly Declared[]>;
  readonly all: Map<string, readonly Declared[]>;
  readonly meanings: Map<string, Meaning | undefined>;
}

const parsed = new WeakMap<Declaration, Declared[]>();
const found = new WeakMap<Unit, Found>();
const open = new Set<Declaration>();
/** Counts the uses of a declaration that was still being parsed. No answer that rests on one is kept. */
let unfinishedUses = 0;

function foundIn(unit: Unit): Found {
  let tables = found.get(unit);
  if (!tables) {
    tables = { types: new Map(), all: new Map(), meanings: new Map() };
    found.set(unit, tables);
  }
  return tables;
}

export function symbolsOf(declaration: Declaration): readonly Declared[] {
  let symbols = parsed.get(declaration);
  if (symbols) return symbols;
  if (open.has(declaration)) {
    unfinishedUses++;
    return [];
  }
  checkDepth(open.size, MAX_SCOPE_DEPTH);
  open.add(declaration);
  try {
    symbols = parseOuterDeclaration(declaration);
  } finally {
    open.delete(declaration);
  }
  parsed.set(declaration, symbols);
  return symbols;
}

/** In C, the tags and enumerators inside a struct belong to the file. */
function nestedIn(symbols: readonly Declared[], name: string): Declared[] {
  return symbols.flatMap((symbol) => {
    if (symbol.kind !== "tag" || symbol.type.kind !== "record" || !symbol.type.definition) return [];
    const { declared, understood } = symbol.type.definition.body();
    if (understood < 0) unfinishedUses++;
    return [...declared.filter((inner) => inner.name === name), ...nestedIn(declared, name)];
  });
}

function isMethod({ unit, owners }: Declaration): boolean {
  return owners.length > 0 && classNamed(unit, owners) !== undefined;
}

/** `typesOnly` spares the parsing of functions' definitions, and the search inside structs. */
export function symbolsNamed(unit: Unit, name: string, typesOnly: boolean): readonly Declared[] {
  const table = typesOnly ? foundIn(unit).types : foundIn(unit).all;
  const kept = table.get(name);
  if (kept) return kept;
  const before = unfinishedUses;
  const symbols: Declared[] = [];
  for (const declaration of unit.declarationsOf(name)) {
    if (declaration.kind === "function") {
      const isDeclared = unit.language === "c" && symbols.some((symbol) => isPrototypeIn(symbol, declaration.unit));
      if (typesOnly || isDeclared || name === declaration.owners.at(-1) || isMethod(declaration)) continue;
    }
    const all = symbolsOf(declaration);
    const own = all.filter((symbol) => symbol.name === name && (!typesOnly || isType(symbol)));
    symbols.push(...(own.length === 0 && !typesOnly && unit.language === "c" ? nestedIn(all, name) : own));
  }
  if (before === unfinishedUses) table.set(name, symbols);
  return symbols;
}

function isPrototypeIn(symbol: Declared, unit: Unit): boolean {
  return symbol.kind === "function" && symbol.unit === unit && symbol.type.hasPrototype;
}

export function endsWith(owners: readonly string[], qualifiers: readonly string[]): boolean {
  const skipped = owners.length - qualifiers.length;
  return skipped >= 0 && qualifiers.every((qualifier, index) => owners[skipped + index] === qualifier);
}

/** Those in the innermost namespace around `from`. Failing that all count, as if each namespace had a `using`. */
function nearest(
  symbols: readonly Declared[],
  qualifiers: readonly string[],
  from: readonly string[],
): readonly Declared[] {
  const matching = symbols.filter((symbol) => endsWith(symbol.owners, qualifiers));
  const depths = matching.map(({ owners }) => {
    const depth = owners.length - qualifiers.length;
    return owners.every((owner, index) => index >= depth || owner === from[index]) ? depth : -1;
  });
  const deepest = Math.max(...depths);
  const mayBeUsed = (symbol: Declared): boolean =>
    deepest >= 0 || qualifiers.length > 0 || symbol.kind !== "function" || !symbol.hasThis;
  return matching.filter((symbol, index) => depths[index] === deepest && mayBeUsed(symbol));
}

function isComplete({ type }: Declared): boolean {
  if (type.kind === "record") return type.definition !== undefined;
  return type.kind === "array" ? type.length !== undefined : type.kind !== "unknown";
}

function meaningAmong(symbols: readonly Declared[], isCpp: boolean): Meaning | undefined {
  const first = symbols.find((symbol) => symbol.kind !== "tag") ?? (isCpp ? symbols[0] : undefined);
  if (!first) return undefined;
  if (first.kind === "function")
    return { kind: "overloads", functions: symbols.filter((symbol) => symbol.kind === "function") };
  return (symbols.find((symbol) => symbol.kind === first.kind && isComplete(symbol)) as Meaning | undefined) ?? first;
}

/** What `qualifiers::name` means in the namespace `from`. */
export function lookUp(
  unit: Unit,
  name: string,
  qualifiers: readonly string[],
  from: readonly string[],
  typesOnly: boolean,
): Meaning | undefined {
  const isCpp = unit.language === "cpp";
  if (!isCpp && typesOnly) return meaningAmong(symbolsNamed(unit, name, true), false);
  const { meanings } = foundIn(unit);
  const key = isCpp ? `${name} ${qualifiers} ${from} ${typesOnly}` : name;
  let meaning = meanings.get(key);
  if (meaning || meanings.has(key)) return meaning;
  const before = unfinishedUses;
  const symbols = symbolsNamed(unit, name, typesOnly);
  meaning = meaningAmong(isCpp ? nearest(symbols, qualifiers, from) : symbols, isCpp);
  if (before === unfinishedUses) meanings.set(key, meaning);
  return meaning;
}

/** The struct, union, class or enum that is defined with this tag. */
export function tagNamed(unit: Unit, name: string, owners: readonly string[]): TypeSymbol | undefined {
  const isDefinition = (symbol: Declared): boolean => symbol.kind === "tag" && isComplete(symbol);
  let tags = symbolsNamed(unit, name, true).filter(isDefinition);
  if (tags.length === 0 && unit.language === "c") tags = symbolsNamed(unit, name, false).filter(isDefinition);
  return (tags.length > 1 ? nearest(tags, [], owners) : tags)[0] as TypeSymbol | undefined;
}

export function recordOf(type: Type, unit: Unit): RecordDefinition | undefined {
  if (type.kind !== "record") return undefined;
  if (type.definition) return type.definition;
  const tag = tagNamed(unit, type.name, type.owners) ?? tagNamed(type.unit, type.name, type.owners);
  return tag?.type.kind === "record" ? tag.type.definition : undefined;
}

/** The class that a function's owners name, if they end in one that is in sight. */
export function classNamed(unit: Unit, owners: readonly string[]): RecordDefinition | undefined {
  if (owners.length === 0) return undefined;
  const name = owners[owners.length - 1];
  const around = owners.slice(0, -1);
  const outer = classNamed(unit, around);
  const meaning = outer ? outer.body().names.get(name) : lookUp(unit, name, [], around, true);
  return isType(meaning) ? recordOf(meaning.type, unit) : undefined;
}

/** The record and its bases that are in sight, nearest first. */
export function lineageOf(record: RecordDefinition): RecordDefinition[] {
  const lineage = [record];
  for (const each of lineage) {
    for (const base of each.body().bases) {
      const definition = recordOf(base, each.unit);
      if (definition && !lineage.includes(definition)) lineage.push(definition);
    }
  }
  return lineage;
}

export function hasUnseenBase(record: RecordDefinition): boolean {
  return lineageOf(record).some((each) => each.body().bases.some((base) => !recordOf(base, each.unit)));
}

export function memberNamed(record: RecordDefinition, name: string): Meaning | undefined {
  const { names, bases } = record.body();
  const own = names.get(name);
  if (own || bases.length === 0) return own;
  for (const each of lineageOf(record)) {
    const meaning = each.body().names.get(name);
    if (meaning) return meaning;
  }
  return undefined;
}

export function typeOfRecord(definition: RecordDefinition): Type {
  return { kind: "record", name: definition.name, owners: definition.owners, unit: definition.unit, definition };
}
