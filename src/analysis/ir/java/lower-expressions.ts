import { type Arithmetic, BOOLEAN, type Comparison, type Operand, POINTER } from "../instructions.js";
import { ANY_TRUTH, type Builder, type Label, NOTHING, register, type Typed } from "./builder.js";
import { lowerCall, lowerCreation, lowerImplicitCall } from "./lower-calls.js";
import { lowerLambda } from "./lower-lambdas.js";
import { fieldPlace, literalOf, placeOf, readVariable, thisOf } from "./lower-names.js";
import { lowerSwitch } from "./lower-switches.js";
import { fieldIn } from "./members.js";
import type { ClassSymbol } from "./symbols.js";
import type { Expression, Of, Pattern } from "./syntax.js";
import {
  elementOf,
  INTEGER,
  isPrimitive,
  isString,
  named,
  promoted,
  STRING,
  scalarOf,
  simpleName,
  TRUTH,
  type Type,
  UNKNOWN,
  unboxed,
} from "./types.js";

const COMPARISONS: ReadonlySet<string> = new Set(["==", "!=", "<", "<=", ">", ">="]);
const SHIFTS: ReadonlySet<string> = new Set(["<<", ">>", ">>>"]);
const ZERO: Operand = { op: "number", value: 0 };
const ONE: Typed = { value: { op: "number", value: 1 }, type: INTEGER };

/** `expected` is the type that its place asks for, from which a lambda and a list of items take theirs. */
export function lowerValue(builder: Builder, expression: Expression, expected: Type = UNKNOWN): Typed {
  const { at } = expression;
  switch (expression.is) {
    case "literal":
      return literalOf(expression.value, named(expression.type));
    case "name": {
      const variable = builder.variables.get(expression.name);
      return variable ? readVariable(variable) : placeOf(builder, expression).read();
    }
    case "member":
    case "index":
      return placeOf(builder, expression).read();
    case "this":
      return thisOf(builder, outerCalled(builder, expression.of), expression.at);
    case "super": {
      const { supertypes } = outerCalled(builder, expression.of);
      const type = supertypes.find(({ name }) => simpleName(name) === expression.of) ?? supertypes[0] ?? UNKNOWN;
      return { ...thisOf(builder), type, isExact: true };
    }
    case "call":
      return lowerCall(builder, expression);
    case "new":
      return lowerCreation(builder, expression);
    case "array": {
      const type = expression.type ? builder.resolve(expression.type) : expected;
      for (const size of expression.sizes) lowerValue(builder, size);
      return arrayOf(
        builder,
        expression.items.map((item) => lowerValue(builder, item, elementOf(type))),
        type,
        at,
      );
    }
    case "unary":
      return lowerUnary(builder, expression);
    case "binary":
      return lowerBinary(builder, expression);
    case "assign":
      return lowerAssignment(builder, expression);
    case "choice":
      return lowerChoice(builder, expression, expected);
    case "cast": {
      const type = builder.resolve(expression.type);
      return converted(lowerValue(builder, expression.operand, type), type);
    }
    case "instanceof":
      return truthOf(builder, expression);
    case "class":
      return {
        value: { op: "constant", name: `${expression.type.name}.class` },
        type: named("java.lang.Class", [builder.resolve(expression.type)]),
      };
    case "lambda":
    case "reference":
      return lowerLambda(builder, expression, expected);
    case "switch": {
      const choice = { register: builder.newRegister(expected), done: {}, type: UNKNOWN };
      builder.scoped(() => lowerSwitch(builder, expression, choice.done), { choice });
      return { value: register(choice.register), type: choice.type };
    }
  }
}

function outerCalled({ owner }: Builder, name: string | undefined): ClassSymbol {
  for (let around: ClassSymbol | undefined = owner; around && name; around = around.outer)
    if (around.syntax.name === name) return around;
  return owner;
}

export function arrayOf(builder: Builder, items: readonly Typed[], type: Type, at: number): Typed {
  return builder.builtIn("java.lang.reflect.Array", "new", items, type, at);
}

export function converted({ value, type: from }: Typed, type: Type): Typed {
  const fits =
    value.op === "number" &&
    scalarOf(type).kind === "integer" &&
    value.value >= 0 &&
    value.value < 2 ** (scalarOf(type).bits - 1);
  const isChanged = !fits && isPrimitive(type) && isPrimitive(from) && type.name !== from.name;
  return {
    value: isChanged ? { op: "convert", operand: value, from: scalarOf(from), to: scalarOf(type) } : value,
    type,
  };
}

function lowerUnary(builder: Builder, { operator, operand, isPostfix, at }: Of<"unary">): Typed {
  if (operator.length === 2) {
    const place = placeOf(builder, operand);
    const [before, kept] = [place.read(), builder.newRegister(place.type)];
    const after = operation(operator[0], before, ONE);
    builder.set(kept, (isPostfix ? before : after).value, at);
    place.write(after, operator === "++" ? 1 : -1);
    return { value: register(kept), type: place.type };
  }
  const given = lowerValue(builder, operand);
  if (operator === "!") return { value: { op: "==", left: given.value, right: ZERO, type: BOOLEAN }, type: TRUTH };
  if (operator === "-") return operation("-", { value: ZERO, type: INTEGER }, given);
  return operator === "~" ? operation("^", given, literalOf(-1, INTEGER)) : given;
}

function operation(operator: string, left: Typed, right: Typed): Typed {
  const isTruth = unboxed(left.type).name === "boolean" && right.type.name !== "null";
  const isNumeric = (operator !== "==" && operator !== "!=") || isPrimitive(left.type) || isPrimitive(right.type);
  const type = isTruth ? TRUTH : promoted(left.type, SHIFTS.has(operator) ? left.type : right.type);
  const a = (isNumeric ? converted(left, type) : left).value;
  const b = (isNumeric ? converted(right, type) : right).value;
  if (COMPARISONS.has(operator))
    return {
      value: { op: operator as Comparison, left: a, right: b, type: isNumeric ? scalarOf(type) : POINTER },
      type: TRUTH,
    };
  return { value: { op: operator.slice(0, 2) as Arithmetic, left: a, right: b, type: scalarOf(type) }, type };
}

/** A side whose type is not in sight is taken for text, unless the other is a number. */
function joinsText({ type: left }: Typed, { type: right }: Typed): boolean {
  return isString(left) || isString(right) || ![left, right].some((type) => isPrimitive(unboxed(type)));
}

function joined(builder: Builder, parts: readonly Typed[], at: number): Typed {
  if (parts.length === 1) return parts[0];
  const texts = parts.map((part) => lowerImplicitCall(builder, part, "toString", at) ?? part);
  return builder.builtIn(STRING.name, "concat", texts, STRING, at);
}

/** Long chains of one operator are common, so they are walked and not descended. */
function operandsOf(expression: Of<"binary">): Expression[] {
  const operands: Expression[] = [];
  let left: Expression = expression;
  for (; left.is === "binary" && left.operator === expression.operator; left = left.left) operands.push(left.right);
  return [left, ...operands.reverse()];
}

function lowerBinary(builder: Builder, expression: Of<"binary">): Typed {
  const { operator } = expression;
  if (operator === "&&" || operator === "||") return truthOf(builder, expression);
  const [first, ...rest] = operandsOf(expression);
  const parts = [lowerValue(builder, first)];
  for (const each of rest) {
    const right = lowerValue(builder, each);
    if (operator === "+" && (parts.length > 1 || joinsText(parts[0], right))) parts.push(right);
    else {
      const { value, type } = operation(operator, parts[0], right);
      // A register keeps the operand shallow.
      const kept = rest.length > 8 ? builder.newRegister(type) : undefined;
      if (kept !== undefined) builder.set(kept, value, each.at);
      parts[0] = { value: kept === undefined ? value : register(kept), type };
    }
  }
  return joined(builder, parts, first.at);
}

function lowerAssignment(builder: Builder, { operator, target, value, at }: Of<"assign">): Typed {
  const place = placeOf(builder, target);
  const before = operator === "" ? NOTHING : place.read();
  let given = lowerValue(builder, value, place.type);
  if (operator === "+" && joinsText(before, given)) given = joined(builder, [before, given], at);
  else if (operator !== "") given = operation(operator, before, given);
  place.write(
    converted(given, place.type.name === "" ? given.type : place.type),
    operator === "" ? undefined : Number.NaN,
  );
  return target.is === "name" && builder.variables.has(target.name) ? place.read() : given;
}

function lowerChoice(builder: Builder, { test, yes, no, at }: Of<"choice">, expected: Type): Typed {
  const [first, second, done]: Label[] = [{}, {}, {}];
  const to = builder.newRegister(expected);
  lowerCondition(builder, test, first, second);
  const types = [yes, no].map((side) => {
    builder.start(side === yes ? first : second);
    const { value, type } = lowerValue(builder, side, expected);
    builder.set(to, value, side.at);
    builder.jump(done, at);
    return type;
  });
  builder.start(done);
  const type = types.find(isString) ?? types.find(({ name }) => name !== "" && name !== "null") ?? expected;
  builder.registers[to] = { type: scalarOf(type) };
  return { value: register(to), type };
}

function truthOf(builder: Builder, test: Expression): Typed {
  const [yes, no] = [true, false].map((value): Expression => ({ is: "literal", at: test.at, value, type: "boolean" }));
  return lowerChoice(builder, { is: "choice", at: test.at, test, yes, no }, TRUTH);
}

export function lowerCondition(
  builder: Builder,
  test: Expression,
  yes: Label,
  no: Label,
  isLoop: boolean = false,
): void {
  if (test.is === "unary" && test.operator === "!") lowerCondition(builder, test.operand, no, yes, isLoop);
  else if (test.is === "binary" && (test.operator === "&&" || test.operator === "||")) {
    const operands = operandsOf(test);
    for (const operand of operands.slice(0, -1)) {
      const next: Label = {};
      lowerCondition(builder, operand, test.operator === "&&" ? next : yes, test.operator === "&&" ? no : next, isLoop);
      builder.start(next);
    }
    lowerCondition(builder, test.right, yes, no, isLoop);
  } else if (test.is === "instanceof") {
    const given = lowerValue(builder, test.operand);
    const present: Label = {};
    // It fails for null, but does not say that null is expected.
    builder.branch(ANY_TRUTH, present, no, test.at, isLoop);
    builder.start(present);
    bind(builder, test.pattern, given, test.at);
    builder.branch({ op: "!=", left: given.value, right: ZERO, type: POINTER }, yes, builder.nowhere(), test.at);
  } else {
    const onUnix = answerOnUnix(test);
    if (onUnix === undefined) builder.branch(lowerValue(builder, test).value, yes, no, test.at, isLoop);
    else {
      const { value } = builder.builtIn("java.io.File", "isOnUnix", [], TRUTH, test.at);
      builder.branch(value, onUnix ? yes : no, onUnix ? no : yes, test.at, isLoop);
    }
  }
}

/** Of a test of the platform's separator, which is otherwise taken for a slash. */
function answerOnUnix(test: Expression): boolean | undefined {
  if (test.is !== "binary" || !/^[=!]=$/.test(test.operator)) return undefined;
  const [literal, separator] = test.left.is === "literal" ? [test.left, test.right] : [test.right, test.left];
  if (literal.is !== "literal" || separator.is !== "member" || separator.name !== "separatorChar") return undefined;
  return (literal.value === "/".charCodeAt(0)) === (test.operator === "==");
}

export function bind(builder: Builder, pattern: Pattern, given: Typed, at: number): void {
  const stated = builder.resolve(pattern.type);
  const type = stated.name === "" ? given.type : stated;
  if (pattern.name !== undefined) builder.set(builder.declare(pattern.name, type), given.value, at);
  for (const [place, part] of pattern.parts.entries()) {
    const found = fieldIn(type, type.declared?.syntax.fields[place]?.name ?? "");
    bind(builder, part, found ? fieldPlace(builder, found, given.value, at).read() : given, at);
  }
}
