/** Chooses among overloads by their arity and, roughly, their parameters' types. */
import { lineageOf, recordOf } from "./lookup.js";
import { CONSTRUCTORS, type FunctionSymbol } from "./symbols.js";
import { decayed, isClass, referred, spell, type Type } from "./types.js";
import type { Unit } from "./unit.js";
import type { Value } from "./values.js";

const IMPOSSIBLE = 1000;
const UNSURE = 4;
const BY_CONSTRUCTOR = 8;

export function sameSignature(first: FunctionSymbol, second: FunctionSymbol | undefined): boolean {
  const spelling = ({ type }: FunctionSymbol): string =>
    `${type.parameters.map((each) => spell(each.type))}${type.isConst === true}`;
  return second !== undefined && spelling(first) === spelling(second);
}

/** Whether two heads may be one function's, in types that are not all in sight. Two classes of other names are not. */
export function maySpellAlike({ type: { parameters } }: FunctionSymbol, second: FunctionSymbol | undefined): boolean {
  const others = second?.type.parameters;
  const differs = (a: Type, b: Type): boolean => a.kind === "record" && b.kind === "record" && a.name !== b.name;
  return (
    others?.length === parameters.length &&
    !parameters.some(({ type }, at) => differs(referred(type), referred(others[at].type)))
  );
}

export function isSameClass(first: Type, second: Type): boolean {
  return isClass(first) && isClass(second) && first.kind === second.kind && first.name === second.name;
}

/** Whether an object of type `from` is also one of type `to`. */
export function isKindOf(from: Type, to: Type, unit: Unit): boolean {
  if (isSameClass(from, to)) return true;
  if (from.kind === "standard" && to.kind === "standard")
    return from.name.endsWith("stream") && to.name.endsWith("stream");
  const record = to.kind === "record" ? recordOf(from, unit) : undefined;
  return record !== undefined && to.kind === "record" && lineageOf(record).some(({ name }) => name === to.name);
}

function classCost(from: Type, to: Type, unit: Unit): number {
  if (isKindOf(from, to, unit)) return isSameClass(from, to) ? (spell(from) === spell(to) ? 0 : 1) : 2;
  if (to.kind === "standard") {
    const isText = from.kind === "pointer" || (from.kind === "standard" && from.name.startsWith("std::string"));
    return (to.name.startsWith("std::string") ? isText : !to.name.endsWith("stream")) ? BY_CONSTRUCTOR : IMPOSSIBLE;
  }
  const target = recordOf(to, unit);
  if (to.kind === "record" && (!target || target.body().names.has(CONSTRUCTORS))) return BY_CONSTRUCTOR * 2;
  const names = recordOf(from, unit)?.body().names.keys() ?? [];
  return [...names].some((name) => name.startsWith("operator ")) ? BY_CONSTRUCTOR * 2 : IMPOSSIBLE;
}

function conversionCost(value: Value, to: Type, unit: Unit): number {
  const from = to.kind === "array" ? value.type : decayed(value.type);
  if (to.kind === "unknown" && to.name.endsWith("nullptr_t"))
    return from.kind === "pointer" && value.operand.op === "number" ? 0 : IMPOSSIBLE;
  if (from.kind === "unknown" || to.kind === "unknown" || to.kind === "auto")
    return spell(from) === spell(to) ? 0 : UNSURE;
  if (isClass(from) || isClass(to)) return classCost(from, to, unit);
  if (spell(from) === spell(to)) return 0;
  if (from.kind === "number" && to.kind === "number") {
    return to.enumerators ? BY_CONSTRUCTOR * 4 : from.scalar.kind !== to.scalar.kind ? 3 : to.name === "int" ? 1 : 2;
  }
  if (from.kind === "pointer" && to.kind === "pointer") {
    if (from.to.isConst && !to.to.isConst) return BY_CONSTRUCTOR * 4;
    if (from.to.kind === "number" ? isClass(to.to) : isClass(from.to) && to.to.kind === "number") return IMPOSSIBLE;
    if (to.to.kind === "unknown" && spell(from.to) !== spell(to.to)) return UNSURE;
    return spell(from.to) === spell(to.to)
      ? 0.5
      : isKindOf(from.to, to.to, unit)
        ? 2
        : to.to.kind === "void"
          ? 3
          : UNSURE + 1;
  }
  if (to.kind === "pointer" && value.operand.op === "number") return UNSURE;
  return from.kind === to.kind || (from.kind === "pointer" && spell(to) === "bool") ? UNSURE + 2 : IMPOSSIBLE;
}

function argumentCost(value: Value, parameter: Type, unit: Unit): number {
  const cost = conversionCost(value, referred(parameter), unit);
  if (parameter.kind !== "reference") return cost;
  // A template's `T &` fits any variable exactly.
  if (parameter.to.kind === "unknown") {
    const isVariable = value.place && !value.type.isConst;
    if (isVariable && parameter.to.isConst) return cost + 0.25;
    return value.place && !parameter.to.isConst && !parameter.isRvalue && value.type.kind === "number" ? 0 : cost;
  }
  const isRvalue = value.isRvalue === true || !value.place || cost >= BY_CONSTRUCTOR;
  if (parameter.isRvalue) return isRvalue ? cost : IMPOSSIBLE;
  if (parameter.to.isConst) return cost + 0.25;
  return isRvalue || value.type.isConst ? cost + BY_CONSTRUCTOR * 4 : cost;
}

export interface Choice {
  readonly symbol: FunctionSymbol;
  /** Every argument has its parameter's own type, or may have. */
  readonly isExact: boolean;
}

export function chooseOverload(
  candidates: readonly FunctionSymbol[],
  values: readonly Value[],
  unit: Unit,
  isConstObject = false,
): Choice | undefined {
  let best: Choice | undefined;
  let least = IMPOSSIBLE;
  for (const symbol of candidates) {
    const { parameters, isVariadic, isConst } = symbol.type;
    const fits =
      values.length > parameters.length
        ? isVariadic
        : !parameters[values.length] || parameters[values.length].initialiser;
    if (!fits) continue;
    const costs = values.map((value, index) =>
      parameters[index] ? argumentCost(value, parameters[index].type, unit) : BY_CONSTRUCTOR,
    );
    const total = costs.reduce((sum, cost) => sum + cost, (isConst === true) === isConstObject ? 0 : 0.125);
    if (total >= least) continue;
    least = total;
    best = { symbol, isExact: costs.every((cost) => cost < BY_CONSTRUCTOR) };
  }
  return best;
}
