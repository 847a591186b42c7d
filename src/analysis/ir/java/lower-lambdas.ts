/**
 * Lambdas, method references and local classes. A body is lowered where it stands, as code that may run there, so what
 * it captures needs nothing more. One that a method of the project is given also becomes an object, in which that
 * method leaves its arguments and finds its result.
 */
import type { Operand } from "../instructions.js";
import {
  ANY_TRUTH,
  type Builder,
  type Collector,
  type Label,
  NOTHING,
  plainField,
  register,
  type Typed,
} from "./builder.js";
import { expressionAt } from "./constants.js";
import { typeNamedBy } from "./lower-names.js";
import { lowerStatement } from "./lower-statements.js";
import { functionalMethod, lineageOf } from "./members.js";
import { parseExpression } from "./parse-expressions.js";
import { parseStatement } from "./parse-statements.js";
import { NO_MODIFIERS, Parser } from "./parser.js";
import { ClassSymbol } from "./symbols.js";
import type { ClassSyntax, Expression, Initialiser, Of, Statement, VariableSyntax } from "./syntax.js";
import { type Type, UNKNOWN } from "./types.js";

export type Lambda = Of<"lambda" | "reference">;

/** Gives a lambda its parameter at a place, of the type that it states or else the one that is expected. */
export type Feed = (place: number, count: number) => Typed;

export function isLambda(expression: Expression): expression is Lambda {
  return expression.is === "lambda" || expression.is === "reference";
}

/** An anonymous class that only implements a functional interface is the lambda that it could have been. */
export function asLambda(builder: Builder, expression: Expression): Expression {
  if (expression.is !== "new" || expression.body?.methods.length !== 1) return expression;
  const { methods, fields, initialisers, classes } = expression.body;
  const [{ name, parameters, body }] = methods;
  if (!body || fields.length + initialisers.length + classes.length > 0) return expression;
  const type = builder.resolve(expression.type);
  const isFunctional = type.declared
    ? type.declared.methods.length === 1 && functionalMethod(type)?.method.syntax.name === name
    : builder.libraries.method(
        [type.name],
        name,
        parameters.map(() => UNKNOWN),
        true,
      ).isFunctional;
  if (!isFunctional || builder.tokens.textsIn(body).some(isOwnObject)) return expression;
  return { is: "lambda", at: expression.at, parameters, body: parseStatement(new Parser(builder.tokens, body.first)) };
}

function isOwnObject(text: string, at: number, texts: readonly string[]): boolean {
  return text === "this" && texts[at - 1] !== ".";
}

/** The lambda that a local, or a final field of the present class, always holds. */
export function lambdaCalled(builder: Builder, name: string): Lambda | undefined {
  const { variables, owner } = builder;
  const field = variables.has(name) ? undefined : owner.field(name);
  const given = field?.value && field.modifiers.words.includes("final") ? expressionAt(field.value, owner) : undefined;
  const held = given ? asLambda(builder, given) : variables.get(name)?.lambda;
  return held && isLambda(held) ? held : undefined;
}

export function slotOf(object: Operand, slot: number | "result"): Operand {
  return { op: "field", base: object, field: plainField(slot === "result" ? "the result" : `argument ${slot}`) };
}

/** The types of the parameters of the interface's method. A library's are taken to be its type arguments. */
export function parametersOf(type: Type): readonly Type[] {
  return functionalMethod(type)?.parameters ?? type.parameters;
}

/** `x::name` as `(a, b) -> x.name(a, b)`. */
function spelledOut(builder: Builder, { target, name, at }: Of<"reference">): Of<"lambda"> {
  const type = typeNamedBy(builder, target);
  const holder =
    type ?? (target.is === "name" ? builder.variables.get(target.name)?.type : undefined) ?? builder.owner.type;
  const method = lineageOf(holder)
    .flatMap(({ declared }) => declared?.methods ?? [])
    .find(({ syntax }) => syntax.name === name);
  const isOnParameter =
    type && name !== "new" && (method ? !method.has("static") : !builder.libraries.isStatic(type.name, name));
  const count = (method?.syntax.parameters.length ?? (isOnParameter ? 0 : 1)) + Number(Boolean(isOnParameter));
  const written = { name: type?.name ?? "", parameters: [], dimensions: 0 };
  const parameters = Array.from(
    { length: count },
    (_, place): VariableSyntax => ({
      name: `$${place}`,
      at,
      type: isOnParameter && place === 0 ? written : undefined,
      modifiers: NO_MODIFIERS,
    }),
  );
  const given = parameters.map((each): Expression => ({ is: "name", at, name: each.name }));
  const value: Expression =
    name === "new"
      ? { is: "new", at, type: written, given }
      : { is: "call", at, name, target: isOnParameter ? given[0] : target, given: given.slice(isOnParameter ? 1 : 0) };
  return { is: "lambda", at, parameters, body: { is: "return", at, value } };
}

/** Gives its result. Unless it `isCalled`, it may also not run. */
export function lowerBody(builder: Builder, lambda: Lambda, feed: Feed, isCalled: boolean = false): Typed {
  const { parameters, body, at } = lambda.is === "lambda" ? lambda : spelledOut(builder, lambda);
  return lowerInPlace(builder, parameters, body, feed, at, isCalled);
}

/** What `forEach` is given is the body of a loop, so a test of each element holds for all. */
export function lowerRepeated(builder: Builder, lambda: Lambda, feed: Feed): Typed {
  const [head, body, leave]: Label[] = [{}, {}, {}];
  builder.start(head);
  builder.branch(ANY_TRUTH, body, leave, lambda.at, true);
  builder.start(body);
  lowerBody(builder, lambda, feed, true);
  builder.start({});
  builder.jump(head, lambda.at);
  builder.start(leave);
  return NOTHING;
}

function lowerInPlace(
  builder: Builder,
  parameters: readonly VariableSyntax[],
  body: Statement,
  feed: Feed,
  at: number,
  isCalled: boolean,
): Typed {
  const result: Collector = { register: builder.newRegister(UNKNOWN), done: {}, type: UNKNOWN };
  const skipped: Label = {};
  // Where it does not run it has no result, so what the result proves is not lost where the ways meet.
  if (isCalled) builder.set(result.register, NOTHING.value, at);
  else builder.maybe(skipped, at);
  const lower = (): void => {
    const given = parameters.map((_, place) => feed(place, parameters.length));
    for (const [place, { name, type: written }] of parameters.entries()) {
      const type = written && written.name !== "var" ? builder.resolve(written) : given[place].type;
      builder.set(builder.declare(name, type), given[place].value, at);
    }
    lowerStatement(builder, body);
  };
  builder.scoped(lower, {
    result,
    targets: [],
    choice: undefined,
    last: undefined,
    handler: isCalled ? builder.jumps.handler : undefined,
  });
  builder.start(result.done);
  builder.start(skipped);
  return { value: register(result.register), type: result.type };
}

export function newObject(builder: Builder, type: Type, at: number): Typed {
  return { ...builder.builtIn("java.lang.Object", "new", [], type, at), isExact: true };
}

/** Runs the lambda on what was left in `object`, and leaves its result there. */
export function lowerInto(builder: Builder, lambda: Lambda, object: Typed): void {
  const [{ at }, types] = [lambda, parametersOf(object.type)];
  const result = lowerBody(builder, lambda, (place) =>
    builder.load(slotOf(object.value, place), types[place] ?? UNKNOWN, at),
  );
  builder.store(slotOf(object.value, "result"), result, at);
}

export function lowerLambda(builder: Builder, lambda: Lambda, expected: Type): Typed {
  const object = { ...newObject(builder, expected, lambda.at), isExact: false };
  lowerInto(builder, lambda, object);
  return object;
}

export function lowerInitialiser(builder: Builder, { span, field }: Initialiser): void {
  const parser = new Parser(builder.tokens, span.first);
  const at = field?.at ?? span.first;
  const read = (): Statement => {
    if (field) {
      const target: Expression = { is: "member", at, target: { is: "this", at }, name: field.name };
      return {
        is: "expression",
        at,
        value: { is: "assign", at, operator: "", target, value: parseExpression(parser) },
      };
    }
    if (parser.peek() === "{") return parseStatement(parser);
    const items = parser.bracketed(() => parseExpression(parser));
    return { is: "expression", at, value: { is: "array", at, sizes: [], items } };
  };
  lowerStatement(builder, parser.recovering(read) ?? { is: "unread", at });
}

/** Gives the class, and the result of its first method. That one's parameters are `given`, where there are any. */
export function lowerLocalClass(
  builder: Builder,
  syntax: ClassSyntax,
  given: readonly Typed[],
  at: number,
): { type: Type; result: Typed } {
  const { owner } = builder;
  const declared = new ClassSymbol(syntax, builder.snapshot(), true, owner);
  if (syntax.name !== "") builder.localClasses = new Map(builder.localClasses).set(syntax.name, declared.type);
  builder.owner = declared;
  for (const each of syntax.initialisers) lowerInitialiser(builder, each);
  const results = syntax.methods.flatMap(({ parameters, body }, index) => {
    if (!body) return [];
    const feed: Feed = (place) => (index === 0 ? given[place] : undefined) ?? NOTHING;
    return lowerInPlace(builder, parameters, parseStatement(new Parser(builder.tokens, body.first)), feed, at, false);
  });
  for (const inner of syntax.classes) lowerLocalClass(builder, inner, [], at);
  builder.owner = owner;
  return { type: declared.type, result: results[0] ?? NOTHING };
}
