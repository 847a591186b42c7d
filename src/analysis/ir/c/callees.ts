/** What a call reaches: a function by its name, or those that a pointer or a virtual method can lead to. */
import type { Callee, Definition, Dispatch } from "../instructions.js";
import { definitionOf } from "./definitions.js";
import { initialValueOf } from "./globals.js";
import { classNamed, endsWith, lineageOf, lookUp, symbolsOf } from "./lookup.js";
import { maySpellAlike, sameSignature } from "./overloads.js";
import { CONSTRUCTORS, type FunctionSymbol, type RecordDefinition } from "./symbols.js";
import { isAggregate, isClass, takesCount } from "./types.js";
import type { Declaration, Unit } from "./unit.js";
import type { Value } from "./values.js";

const callees = new WeakMap<Unit, { byName: Map<string, Callee>; bySymbol: WeakMap<FunctionSymbol, Callee> }>();

class LazyCallee implements Callee {
  private readonly body: () => Declaration | undefined;

  constructor(
    private readonly unit: Unit,
    readonly name: string,
    private readonly symbols: readonly FunctionSymbol[],
    find: () => Declaration | undefined,
    private readonly hasBodies: () => boolean,
  ) {
    this.body = unit.lazy(find);
  }

  get neverReturns(): boolean {
    // The prototype may be in a header that the build generates.
    const body = this.symbols.length === 0 && this.body();
    const heads = body ? symbolsOf(body) : this.symbols;
    return heads.some((head) => head.kind === "function" && head.neverReturns);
  }

  get isDeclared(): boolean {
    return this.symbols.some((symbol) => !isPrelude(symbol.unit)) || this.hasBodies();
  }

  get mayBeMacro(): boolean {
    return !this.isDeclared || this.unit.isMacroSomewhere(this.name);
  }

  definition(): Definition | undefined {
    const body = this.body();
    return body && definitionOf(body);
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

/** Whether it has the name of a function of C, but takes an object. */
function overloadsStandard(unit: Unit, { name, owners, type }: FunctionSymbol): boolean {
  if (unit.language === "c" || owners.length > 0) return false;
  if (!type.parameters.some((one) => one.type.kind === "reference" || isClass(one.type))) return false;
  const meaning = lookUp(unit, name, [], [], false);
  return meaning?.kind === "overloads" && meaning.functions.some((other) => isPrelude(other.unit));
}

function takesScalarByReference(body: Declaration): boolean {
  return symbolsOf(body).some(
    ({ type }) =>
      type.kind === "function" &&
      type.parameters.some((one) => one.type.kind === "reference" && !isAggregate(one.type.to)),
  );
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
    const isOverloaded = symbols.some((symbol) => overloadsStandard(unit, symbol));
    const find = (): Declaration | undefined => {
      if (isOverloaded) return undefined;
      const body = nearestBody(unit, bodies());
      // With no declaration, the call has passed values where the body takes addresses.
      const isMisread = symbols.length === 0 && body?.unit.language === "cpp" && takesScalarByReference(body);
      return isMisread ? undefined : body;
    };
    callee = new LazyCallee(unit, name, symbols, find, () => bodies().length > 0);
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
  const similar = bodies.filter((body) => maySpellAlike(symbol, headOf(body)));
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
    // Under the bare name, the standard function's row would describe it.
    const full = overloadsStandard(unit, symbol) ? `overloaded ${name}` : [...owners, spelled].join("::");
    callee = new LazyCallee(unit, full, [symbol], find, () => true);
    bySymbol.set(symbol, callee);
  }
  return callee;
}

/** A call that may reach more functions than this is unknown code. */
const MOST_TARGETS = 6;

const markers = new WeakMap<RecordDefinition, Callee>();
const marked = new WeakMap<Callee, RecordDefinition>();

/** What an object of this class holds in `CLASS`. */
export function markerOf(record: RecordDefinition): Callee {
  let marker = markers.get(record);
  if (!marker) {
    const name = `class ${[...record.owners, record.name].join("::")}`;
    marker = new LazyCallee(
      record.unit,
      name,
      [],
      () => undefined,
      () => false,
    );
    markers.set(record, marker);
    marked.set(marker, record);
  }
  return marker;
}

function overriderIn(record: RecordDefinition, symbol: FunctionSymbol): Callee | undefined {
  const isDestructor = symbol.name.startsWith("~");
  for (const each of isDestructor ? [record] : lineageOf(record)) {
    const meaning = each.body().names.get(isDestructor ? `~${each.name}` : symbol.name);
    if (meaning?.kind !== "overloads") continue;
    const own = meaning.functions.find((other) => sameSignature(symbol, other));
    return own && calleeOf(each.unit, own);
  }
  return undefined;
}

/** The bodies that a virtual method can have in an object of this class, unless there are more than `most`. */
function overridersOf(unit: Unit, symbol: FunctionSymbol, record: RecordDefinition, most: number): Callee[] {
  const classes = new Set(unit.subclassesOf(record.name));
  for (const name of classes) for (const subclass of unit.subclassesOf(name)) classes.add(subclass);
  classes.delete(record.name);
  const bodies: Declaration[] = [];
  for (const name of classes) {
    bodies.push(...(symbol.name.startsWith("~") ? unit.definitionsOf(`~${name}`, name) : bodiesOf(unit, symbol, name)));
    if (bodies.length > most) return [];
  }
  const own = calleeOf(unit, symbol);
  const overriders = bodies.map(
    (body): Callee =>
      new LazyCallee(
        unit,
        [...body.owners, body.name].join("::"),
        [symbol],
        () => body,
        () => true,
      ),
  );
  if (own.definition()) overriders.push(own);
  return overriders.length > most ? [] : overriders;
}

export interface Reach {
  readonly target?: Callee | undefined;
  readonly dispatch?: Dispatch | undefined;
}

/** For a call of a virtual method on an object of this class, or of one derived from it. */
export function reachOfMethod(unit: Unit, symbol: FunctionSymbol, record: RecordDefinition): Reach {
  let targets: Callee[] | undefined;
  return {
    target: overridersOf(unit, symbol, record, 1)[0],
    dispatch: {
      method: symbol.name,
      targets: () => (targets ??= overridersOf(unit, symbol, record, MOST_TARGETS)),
      inClass(marker) {
        unit.dependOnAll();
        const known = marked.get(marker);
        return known && overriderIn(known, symbol);
      },
    },
  };
}

function takes(unit: Unit, name: string, count: number): boolean {
  const meaning = lookUp(unit, name, [], [], false);
  const symbols =
    meaning?.kind === "overloads" ? meaning.functions : unit.definitionsOf(name).slice(0, 1).flatMap(symbolsOf);
  return symbols.some(({ type }) => type.kind === "function" && takesCount(type, count));
}

/** For a call with `count` arguments through the pointer at `place`. */
export function reachOfPointer(unit: Unit, { operand, variable }: Value, count: number): Reach {
  if (operand.op === "global" && variable) {
    const value = initialValueOf(variable, unit);
    return { target: value?.op === "function" ? value.callee : undefined };
  }
  if (operand.op !== "field") return {};
  const { name, owner, place } = operand.field;
  const names = unit.functionsStoredIn(place === undefined ? name : `${name} ${owner}#${place}`);
  const targets = (): Callee[] =>
    names.every((each) => takes(unit, each, count)) ? names.map((each) => calleeNamed(unit, each)) : [];
  if (names.length === 1) return { target: targets()[0] };
  return names.length > 1 && names.length <= MOST_TARGETS ? { dispatch: { targets } } : {};
}
