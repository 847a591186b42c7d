/** Conditions become branches, and so do `&&`, `||` and `?:` where they give a value. */
import { INT, type Operand, POINTER, type Site } from "../instructions.js";
import type { Builder, Temporary } from "./builder.js";
import { typeOf } from "./evaluate.js";
import { discard, lower } from "./lower-expressions.js";
import { construct, destroyTemporaries, isTrivial, placeFor } from "./lower-objects.js";
import { truthOf, truthType } from "./lower-operators.js";
import { numberIn, ONE, ZERO } from "./operands.js";
import { isSameClass } from "./overloads.js";
import type { Binary, Conditional, Expression } from "./syntax.js";
import { commonType, isAggregate, isClass, scalarOf, TYPES, type Type } from "./types.js";
import { addressOf, convert, inMemory, NOTHING, read, type Value } from "./values.js";

function isZero(expression: Expression): boolean {
  return expression.kind === "literal" && numberIn(expression.operand) === 0;
}

/** A macro of this name whose header is not in sight only tells the compiler what to expect. */
const HINT = /(?:^|_)(?:(?:un)?likely|predict_(?:true|false))$/i;

export function isExpectation(expression: Expression): expression is Expression & { kind: "call" } {
  if (expression.kind !== "call" || expression.callee.kind !== "name") return false;
  const { name, meaning } = expression.callee;
  if (name.startsWith("__builtin_expect")) return expression.arguments.length > 0;
  return !meaning && expression.arguments.length === 1 && HINT.test(name);
}

/** Whether its value is 0 or 1, and comes from branches. */
function isLogical(expression: Expression): boolean {
  if (expression.kind === "binary") return expression.operator === "&&" || expression.operator === "||";
  if (expression.kind === "cast") return expression.type.kind === "number" && isLogical(expression.operand);
  return isExpectation(expression)
    ? isLogical(expression.arguments[0])
    : expression.kind === "unary" && expression.operator === "!";
}

function not(outcome: boolean | undefined): boolean | undefined {
  return outcome === undefined ? undefined : !outcome;
}

function branchOnLogical(
  b: Builder,
  { operator, left, right, at }: Binary,
  ifTrue: number,
  ifFalse: number,
  isLoop: boolean,
): boolean | undefined {
  const decisive = operator === "||";
  const next = b.newBlock();
  const first = branchOn(b, left, decisive ? ifTrue : next, decisive ? next : ifFalse, isLoop);
  if (first === decisive) return first;
  b.start(next, at);
  const second = branchOn(b, right, ifTrue, ifFalse, isLoop);
  return first !== undefined || second === decisive ? second : undefined;
}

function branchOnChoice(
  b: Builder,
  { condition, ifTrue: first, ifFalse: second, at }: Conditional,
  ifTrue: number,
  ifFalse: number,
  isLoop: boolean,
): boolean | undefined {
  const yes = first ? b.newBlock() : ifTrue;
  const no = b.newBlock();
  const chosen = branchOn(b, condition, yes, no, isLoop);
  let outcome: boolean | undefined = true;
  if (first && chosen !== false) {
    b.start(yes, at);
    outcome = branchOn(b, first, ifTrue, ifFalse, isLoop);
  }
  if (chosen === true) return outcome;
  b.start(no, at);
  const other = branchOn(b, second, ifTrue, ifFalse, isLoop);
  return chosen === false ? other : undefined;
}

/** Ends the current block. If the condition is a constant, it returns that. */
export function branchOn(
  b: Builder,
  condition: Expression,
  ifTrue: number,
  ifFalse: number,
  isLoop = false,
): boolean | undefined {
  return branchAt(b, condition.kind === "conditional" ? condition.at : undefined, condition, ifTrue, ifFalse, isLoop);
}

/** The same for the condition of a statement or an operator at `site`, whose test is a macro's if that is. */
export function branchAt(
  b: Builder,
  site: Site | undefined,
  condition: Expression,
  ifTrue: number,
  ifFalse: number,
  isLoop = false,
): boolean | undefined {
  const { testing, testingMacro } = b;
  b.testing ??= condition.at;
  b.testingMacro ??=
    site?.macro ?? (isLogical(condition) && !isExpectation(condition) ? condition.at.macro : undefined);
  const outcome = branchOnAny(b, condition, ifTrue, ifFalse, isLoop);
  b.testing = testing;
  b.testingMacro = testingMacro;
  return outcome;
}

function branchOnAny(
  b: Builder,
  condition: Expression,
  ifTrue: number,
  ifFalse: number,
  isLoop: boolean,
): boolean | undefined {
  if (condition.kind === "unary" && condition.operator === "!")
    return not(branchOn(b, condition.operand, ifFalse, ifTrue, isLoop));
  if (isExpectation(condition)) return branchOn(b, condition.arguments[0], ifTrue, ifFalse, isLoop);
  if (condition.kind === "conditional") return branchOnChoice(b, condition, ifTrue, ifFalse, isLoop);
  if (condition.kind === "cast" && isLogical(condition)) return branchOn(b, condition.operand, ifTrue, ifFalse, isLoop);
  if (condition.kind === "binary") {
    const { operator, left, right } = condition;
    if (isLogical(condition)) return branchOnLogical(b, condition, ifTrue, ifFalse, isLoop);
    if (operator === ",") {
      discard(b, left);
      return branchOn(b, right, ifTrue, ifFalse, isLoop);
    }
    if (operator === "!=" && isZero(right) && isLogical(left)) return branchOn(b, left, ifTrue, ifFalse, isLoop);
    if (operator === "==" && isZero(right) && isLogical(left)) return not(branchOn(b, left, ifFalse, ifTrue, isLoop));
  }
  const alive = b.temporaries.length;
  const test = truthOf(b, lower(b, condition), condition.at);
  destroyTemporaries(b, alive, condition.at);
  b.branch(test, ifTrue, ifFalse, condition.at, isLoop);
  return test.op === "number" ? test.value !== 0 : undefined;
}

export function lowerLogical(b: Builder, expression: Binary): Value {
  const { at: site } = expression;
  const [yes, no, end] = [b.newBlock(), b.newBlock(), b.newBlock()];
  const outcome = branchOn(b, expression, yes, no);
  const to = b.newRegister(INT);
  for (const block of [yes, no]) {
    b.start(block, site);
    if (outcome === undefined) b.emit({ op: "set", site, to, value: block === yes ? ONE : ZERO });
    b.jump(end, site);
  }
  b.start(end, site);
  return {
    type: truthType(b),
    operand: outcome === undefined ? { op: "register", register: to } : outcome ? ONE : ZERO,
  };
}

interface Arm {
  readonly value: Value;
  readonly block: number;
  readonly temporaries: Temporary[];
  readonly site: Site;
}

function lowerArm(b: Builder, block: number, source: Expression | Value, isDiscarded: boolean, site: Site): Arm {
  b.start(block, site);
  const alive = b.temporaries.length;
  let value = "at" in source ? NOTHING : source;
  if ("at" in source) {
    if (isDiscarded) discard(b, source);
    else value = read(b, lower(b, source), source.at);
  }
  return {
    value,
    temporaries: b.temporaries.splice(alive),
    block: b.suspend(),
    site: "at" in source ? source.at : site,
  };
}

function resultType(first: Type, second: Type): Type {
  if (first.kind === "number" && second.kind === "number")
    return first.name === second.name && (first.enumerators || first === TYPES.bool)
      ? first
      : commonType(first, second);
  if (isAggregate(first) || isAggregate(second)) return isAggregate(first) ? first : second;
  if (first.kind === "void" || second.kind === "void") return first.kind === "void" ? second : first;
  if (first.kind === "pointer") return first.to.kind === "void" && second.kind === "pointer" ? second : first;
  return second.kind === "pointer" || first.kind === "number" ? second : first;
}

function lowerChosen(
  b: Builder,
  chosen: Expression | Value,
  other: Expression | undefined,
  into: Temporary | undefined,
  site: Site,
): Value {
  const value = "at" in chosen ? read(b, lower(b, chosen, into), chosen.at) : chosen;
  if (!other || value.type.kind !== "number") return value;
  const type = resultType(value.type, typeOf(other, b.unit, b.record));
  return isAggregate(type) ? value : { type, operand: convert(b, value, type, site) };
}

export function lowerConditional(
  b: Builder,
  expression: Conditional,
  into: Temporary | undefined,
  isDiscarded: boolean,
): Value {
  const { condition, ifTrue, ifFalse, at } = expression;
  const [yes, no] = [b.newBlock(), b.newBlock()];
  const first = ifTrue ?? read(b, lower(b, condition), condition.at);
  let outcome: boolean | undefined;
  if ("at" in first) outcome = branchAt(b, at, condition, yes, no);
  else {
    const test = truthOf(b, first, condition.at);
    b.branch(test, yes, no, condition.at);
    outcome = test.op === "number" ? test.value !== 0 : undefined;
  }
  if (outcome !== undefined) {
    b.start(outcome ? yes : no, at);
    return lowerChosen(b, outcome ? first : ifFalse, isDiscarded ? undefined : outcome ? ifFalse : ifTrue, into, at);
  }
  const arms = [lowerArm(b, yes, first, isDiscarded, at), lowerArm(b, no, ifFalse, isDiscarded, at)];
  return joinArms(b, arms, into, at);
}

function joinArms(b: Builder, arms: readonly Arm[], into: Temporary | undefined, at: Site): Value {
  const type = resultType(arms[0].value.type, arms[1].value.type);
  const isBuilt =
    b.isCpp && isClass(type) && arms.some(({ value }) => value.isRvalue || !isSameClass(value.type, type));
  const to = type.kind === "void" || isBuilt ? -1 : b.newRegister(isAggregate(type) ? POINTER : scalarOf(type));
  const end = b.newBlock();
  let object: Value | undefined;
  for (const { value, block, temporaries, site } of arms) {
    b.resume(block);
    const isFirst = !object;
    if (isBuilt) object ??= placeFor(b, type, into, site);
    if (!isFirst && object?.operand.op === "local" && object.operand !== into?.address) {
      b.emit({ op: "begin", site, local: object.operand.local, content: "unknown" });
    }
    const alive = b.temporaries.length;
    // A pointer or a view may lead into the arm's temporaries, which last beyond the arm.
    if (type.kind === "number" || type.kind === "void" || (isBuilt && !isTrivial(type, b.unit)))
      b.temporaries.push(...temporaries);
    if (value.type.kind !== "void") {
      if (object) construct(b, object, [value], site);
      else
        b.emit({
          op: "set",
          site,
          to,
          value: isAggregate(type) ? addressOf(b, value, site) : convert(b, value, type, site),
        });
    }
    destroyTemporaries(b, alive, site);
    b.jump(end, site);
  }
  b.start(end, at);
  if (object || to < 0) return object ?? NOTHING;
  const operand: Operand = { op: "register", register: to };
  return isAggregate(type) ? inMemory(operand, type) : { type, operand };
}
