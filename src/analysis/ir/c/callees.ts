/** What a call reaches: a function by its name, or the only one that a pointer or a virtual method can lead to. */
import type { Callee, Definition } from "../instructions.js";
import { definitionOf } from "./definitions.js";
import { initialValueOf } from "./globals.js";
import { classNamed, endsWith, lookUp, symbolsOf } from "./lookup.js";
import { sameSignature } from "./overloads.js";
import { CONSTRUCTORS, type FunctionSymbol, type RecordDefinition } from "./symbols.js";
import type { Declaration, Unit } from "./unit.js";
import type { Value } from "./values.js";

const callees = new WeakMap<Unit, { byName: Map<string, Callee>; bySymbol: WeakMap<FunctionSymbol, Callee> }>();

class LazyCallee implements Callee {
  private body: Declaration | null | undefined;

  constructor(
    private readonly unit: Unit,
    readonly name: string,
    private readonly symbols: readonly FunctionSymbol[],
    private readonly find: () => Declaration | undefined,
    private readonly hasBodies: () => boolean,
  ) {}

  get neverReturns(): boolean {
    // The prototype may be in a header that the build generates.
    const heads = this.symbols.length === 0 && this.definition() && this.body ? symbolsOf(this.body) : this.symbols;
    return heads.some((head) => head.kind === "function" && head.neverReturns);
  }

  get isDeclared(): boolean {
    return this.symbols.some((symbol) => !isPrelude(symbol.unit)) || this.hasBodies();
  }

  get mayBeMacro(): boolean {
    return !this.isDeclared || this.unit.isMacroSomewhere(this.name);
  }

  definition(): Definition | undefined {
    if (this.body === undefined) this.body = this.find() ?? null;
    return this.body ? definitionOf(this.body) : undefined;
  }
}

export function isPrelude(unit: Unit): boolean {
  return unit.path.startsWith("<");
}

function tablesOf(unit: Unit): { byName: Map<string, Callee>; bySymbol: WeakMap<FunctionSymbol, Callee> } {
  let tables = callees.get(unit);
  if (!tables) {
    tables = { byName: new Map(), bySymbol: new WeakMap() };
    callees.set(unit, tables);
  }
  return tables;
}

function nearness(from: Unit, { unit }: Declaration): number {
  if (unit === from) return Number.POSITIVE_INFINITY;
  const here = from.path.split("/").slice(0, -1);
  const there = unit.path.split("/").slice(0, -1);
  let shared = 0;
  while (shared < here.length && here[shared] === there[shared]) shared++;
  return shared - (there.length - shared) / 1000;
}

function nearestBody(unit: Unit, bodies: readonly Declaration[]): Declaration | undefined {
  const [first] = bodies;
  const rival = bodies.find((body) => body.unit !== first.unit);
  return !rival || nearness(unit, first) > nearness(unit, rival) ? first : undefined;
}

/** A function of C, or one that nothing declares. */
export function calleeNamed(unit: Unit, name: string): Callee {
  const { byName } = tablesOf(unit);
  let callee = byName.get(name);
  if (!callee) {
    const path = name.split("::");
    const bare = path[path.length - 1];
    const isLibrary = path[0] === "std" || name.startsWith("operator ");
    const meaning = path.length === 1 && !isLibrary ? lookUp(unit, name, [], [], false) : undefined;
    const bodies = (): readonly Declaration[] =>
      isLibrary
        ? []
        : unit.definitionsOf(bare, path.at(-2)).filter((body) => path.length > 1 || body.owners.length === 0);
    const symbols = meaning?.kind === "overloads" ? meaning.functions : [];
    callee = new LazyCallee(
      unit,
      name,
      symbols,
      () => nearestBody(unit, bodies()),
      () => bodies().length > 0,
    );
    byName.set(name, callee);
  }
  return callee;
}

function bodiesOf(unit: Unit, symbol: FunctionSymbol, owner: string | undefined): Declaration[] {
  const headOf = (body: Declaration): FunctionSymbol | undefined =>
    symbolsOf(body).find((head) => head.kind === "function");
  const named = unit.definitionsOf(symbol.name, owner).filter((body) => body.owners.at(-1) === owner);
  const own = named.filter((body) => endsWith(symbol.owners, body.owners));
  const bodies = own.length > 0 ? own : named;
  const exact = bodies.filter((body) => sameSignature(symbol, headOf(body)));
  if (exact.length > 0) return exact;
  const similar = bodies.filter((body) => headOf(body)?.type.parameters.length === symbol.type.parameters.length);
  const declared = symbol.record?.body().names.get(symbol.name === symbol.record.name ? CONSTRUCTORS : symbol.name);
  const isOverloaded = declared?.kind === "overloads" && declared.functions.length > bodies.length;
  return similar.length === 1 && !isOverloaded ? similar : [];
}

export function calleeOf(unit: Unit, symbol: FunctionSymbol): Callee {
  if (unit.language === "c" || isPrelude(symbol.unit)) return calleeNamed(unit, symbol.name);
  const { bySymbol } = tablesOf(unit);
  let callee = bySymbol.get(symbol);
  if (!callee) {
    const { name, owners } = symbol;
    const spelled = name === symbol.record?.name ? "new" : name.startsWith("~") ? "delete" : name;
    const find = (): Declaration | undefined => {
      let bodies = bodiesOf(unit, symbol, owners.at(-1));
      if (bodies.length === 0) bodies = bodiesOf(symbol.unit, symbol, owners.at(-1));
      // A friend may be defined outside its class.
      if (bodies.length === 0 && !symbol.record && classNamed(symbol.unit, owners))
        bodies = bodiesOf(unit, symbol, owners.at(-2));
      return nearestBody(unit, bodies);
    };
    callee = new LazyCallee(unit, [...owners, spelled].join("::"), [symbol], find, () => true);
    bySymbol.set(symbol, callee);
  }
  return callee;
}

/** The one body that a virtual method can have in an object of this class. */
export function overriderOf(unit: Unit, symbol: FunctionSymbol, record: RecordDefinition): Callee | undefined {
  const classes = new Set(unit.subclassesOf(record.name));
  for (const name of classes) for (const subclass of unit.subclassesOf(name)) classes.add(subclass);
  classes.delete(record.name);
  const own = calleeOf(unit, symbol);
  const overriders: Declaration[] = [];
  for (const name of classes) {
    overriders.push(
      ...(symbol.name.startsWith("~") ? unit.definitionsOf(`~${name}`, name) : bodiesOf(unit, symbol, name)),
    );
    if (overriders.length > 1) return undefined;
  }
  if (overriders.length === 0) return own.definition() && own;
  const [body] = overriders;
  return own.definition()
    ? undefined
    : new LazyCallee(
        unit,
        [...body.owners, body.name].join("::"),
        [symbol],
        () => body,
        () => true,
      );
}

function takes(unit: Unit, name: string, count: number): boolean {
  const meaning = lookUp(unit, name, [], [], false);
  const symbols =
    meaning?.kind === "overloads" ? meaning.functions : unit.definitionsOf(name).slice(0, 1).flatMap(symbolsOf);
  return symbols.some(
    ({ type }) =>
      type.kind === "function" &&
      (type.isVariadic ? type.parameters.length <= count : type.parameters.length === count),
  );
}

/** For a call with `count` arguments through the pointer at `place`. */
export function targetOf(unit: Unit, { operand, variable }: Value, count: number): Callee | undefined {
  if (operand.op === "global" && variable) {
    const value = initialValueOf(variable, unit);
    return value?.op === "function" ? value.callee : undefined;
  }
  if (operand.op !== "field") return undefined;
  const { name, owner, place } = operand.field;
  const names = unit.functionsStoredIn(place === undefined ? name : `${name} ${owner}#${place}`);
  return names.length === 1 && takes(unit, names[0], count) ? calleeNamed(unit, names[0]) : undefined;
}
