/** `=`, the compound assignments, `++` and `--`. */
import type { Operand, Site } from "../instructions.js";
import type { Builder } from "./builder.js";
import { addressArgument, callLibrary, callUnknown, plainArgument } from "./emit-calls.js";
import { sizeOf } from "./layout.js";
import { lower } from "./lower-expressions.js";
import { lowerConstruction } from "./lower-initialisers.js";
import { callOperator } from "./lower-methods.js";
import { assignObject } from "./lower-objects.js";
import { combine } from "./lower-operators.js";
import { numberIn, ONE } from "./operands.js";
import type { Binary, Expression, Unary } from "./syntax.js";
import { decayed, isAggregate, isClass, scalarOf, spell, TYPES, type Type, VOID } from "./types.js";
import { addressOf, convert, read, type Value, write } from "./values.js";

function isSamePlace(first: Expression, second: Expression): boolean {
  if (first.kind === "name") return second.kind === "name" && first.name === second.name;
  if (first.kind === "member")
    return second.kind === "member" && first.name === second.name && isSamePlace(first.object, second.object);
  return (
    first.kind === "unary" &&
    second.kind === "unary" &&
    first.operator === "*" &&
    second.operator === "*" &&
    isSamePlace(first.operand, second.operand)
  );
}

function stepOf(operator: string, amount: number | undefined): number {
  return amount === undefined ? Number.NaN : operator === "+" ? amount : operator === "-" ? -amount : Number.NaN;
}

/** For `i = i + 1` and the like. */
function writtenStep(target: Expression, value: Expression): number | undefined {
  if (value.kind === "cast") return writtenStep(target, value.operand);
  if (value.kind !== "binary") return undefined;
  const { operator, left, right } = value;
  const literal = (side: Expression): number | undefined =>
    side.kind === "literal" ? numberIn(side.operand) : undefined;
  if (isSamePlace(target, left)) return stepOf(operator, literal(right));
  if (isSamePlace(target, right)) return stepOf(operator === "+" ? operator : "", literal(left));
  return (writtenStep(target, left) ?? writtenStep(target, right)) === undefined ? undefined : Number.NaN;
}

export function copy(b: Builder, target: Value, source: Value, site: Site): void {
  const size = sizeOf(target.type, b.unit) ?? sizeOf(source.type, b.unit);
  b.emit({ op: "copy", site, to: addressOf(b, target, site), from: addressOf(b, source, site), size });
}

/** Names for pointers and for a template's parameters, as `LPTSTR`, `caddr_t` and `T` are. */
const NO_CLASS = /^[A-Z][A-Z\d_]*$|_t$|^gpointer$/;
/** `char16_t` is an `unsigned short`. */
const CHARACTER = /^(char|wchar_t|unsigned short)$/;

/** What a variable or a result of this type holds. A class that is not in sight mostly copies the text that it is given. */
export function keptAs(b: Builder, value: Value, type: Type, site: Site): Operand {
  const operand = convert(b, value, type, site);
  if (!b.isCpp || type.kind !== "unknown" || NO_CLASS.test(type.name) || operand.op === "string") return operand;
  const from = decayed(value.type);
  const isText = from.kind === "pointer" && CHARACTER.test(spell(from.to));
  return isText ? callUnknown(b, [addressArgument(operand, from.to.isConst === true)], type, site).operand : operand;
}

/** Assigns a scalar, or a struct of C. */
export function assign(b: Builder, target: Value, value: Value, site: Site, step?: number): Value {
  const isWhole = isAggregate(target.type) || (/^(unknown|auto)$/.test(target.type.kind) && isClass(value.type));
  if (!isWhole) return write(b, target, keptAs(b, value, target.type, site), site, step);
  if (b.isCpp && target.type.kind !== "array") assignObject(b, target, value, site);
  else copy(b, target, value, site);
  return target;
}

/** A class that is not in sight may be a smart pointer, which owns what `new` gives it. */
export function escapeIfOwned(b: Builder, target: Value, source: Expression, site: Site): void {
  if (source.kind === "new" && target.type.kind === "unknown")
    callUnknown(b, [plainArgument(b, target, site)], VOID, site);
}

/** An iterator that is no pointer, moved on with `+` or back with `-`. */
export function stepped(b: Builder, operator: string, iterator: Value, site: Site): Value {
  const name = `std::iterator::operator${operator}${operator}`;
  return callLibrary(b, name, [plainArgument(b, iterator, site)], iterator.type, site);
}

function modify(b: Builder, operator: string, target: Value, old: Value, amount: Value, site: Site): Value {
  const step = stepOf(operator, numberIn(amount.operand));
  if (target.type.kind !== "iterator") return assign(b, target, combine(b, operator, old, amount, site), site, step);
  return write(b, target, stepped(b, operator, old, site).operand, site, step);
}

export function lowerAssignment(b: Builder, { operator, left, right, at }: Binary): Value {
  if (right.kind === "list") {
    const target = lower(b, left);
    return assign(b, target, lowerConstruction(b, target.type, right, at, undefined), at);
  }
  const lowered = read(b, lower(b, right), right.at);
  const mark = b.mark();
  const target = lower(b, left);
  const value = b.asOf(mark, lowered, at);
  if (!operator) {
    const result = assign(b, target, value, at, writtenStep(left, right));
    escapeIfOwned(b, target, right, at);
    return result;
  }
  if (b.isCpp && (isClass(target.type) || isClass(value.type)))
    return callOperator(b, `${operator}=`, [target, value], at);
  return modify(b, operator, target, read(b, target, left.at), value, at);
}

export function lowerUpdate(b: Builder, { kind, operator, operand, at }: Unary, givesOldValue: boolean): Value {
  const target = lower(b, operand);
  const one: Value = { type: TYPES.int, operand: ONE };
  if (b.isCpp && isClass(target.type))
    return callOperator(b, operator, kind === "postfix" ? [target, one] : [target], at);
  let old = read(b, target, operand.at);
  const kept = givesOldValue && target.place === "register" ? b.keep(old.operand, scalarOf(old.type), at) : undefined;
  const updated = modify(b, operator[0], target, old, one, at);
  if (kept) old = { type: old.type, operand: kept };
  return givesOldValue ? old : updated;
}
