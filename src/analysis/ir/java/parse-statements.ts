import { parseClass, startsClass } from "./parse-declarations.js";
import { ASSIGNMENTS, parseExpression, parseOperand, parsePattern } from "./parse-expressions.js";
import type { Parser } from "./parser.js";
import type { Case, Expression, Handler, Local, Modifiers, Pattern, Statement, TypeName } from "./syntax.js";

export function parseStatement(parser: Parser): Statement {
  const { at } = parser;
  return parser.recovering(() => parser.nested(() => parseByKeyword(parser))) ?? { is: "unread", at };
}

function parseUntil(parser: Parser, ends: RegExp): Statement[] {
  const statements: Statement[] = [];
  while (!ends.test(parser.peek())) statements.push(parseStatement(parser));
  return statements;
}

function parseBracketed(parser: Parser): Expression {
  parser.expect("(");
  const value = parseExpression(parser);
  parser.expect(")");
  return value;
}

function ended<Result>(parser: Parser, result: Result): Result {
  parser.expect(";");
  return result;
}

function parseByKeyword(parser: Parser): Statement {
  const [at, text] = [parser.at++, parser.peek(-1)];
  switch (text) {
    case "{": {
      const statements = parseUntil(parser, /^}?$/);
      parser.expect("}");
      return { is: "block", at, statements };
    }
    case ";":
      return { is: "block", at, statements: [] };
    case "if":
      return parseIf(parser, at);
    case "while":
      return {
        is: "loop",
        at,
        start: [],
        test: parseBracketed(parser),
        steps: [],
        body: parseStatement(parser),
        testsLast: false,
      };
    case "do": {
      const body = parseStatement(parser);
      parser.expect("while");
      return ended(parser, {
        is: "loop",
        at,
        start: [],
        test: parseBracketed(parser),
        steps: [],
        body,
        testsLast: true,
      });
    }
    case "for":
      return parseFor(parser, at);
    case "switch":
      return { is: "switch", at, ...parseSwitch(parser) };
    case "try":
      return parseTry(parser, at);
    case "synchronized":
      return {
        is: "block",
        at,
        statements: [{ is: "expression", at, value: parseBracketed(parser) }, parseStatement(parser)],
      };
    case "break":
    case "continue":
      return ended(parser, { is: text, at, label: parser.peek() === ";" ? undefined : parser.name() });
    case "return":
    case "throw":
    case "assert": {
      const value = parser.peek() === ";" ? undefined : parseExpression(parser);
      if (parser.accept(":")) parseExpression(parser);
      return ended(parser, { is: text, at, value });
    }
  }
  if (text === "yield" && !isYieldAName(parser))
    return ended(parser, { is: "yield", at, value: parseExpression(parser) });
  if (parser.run.isIdentifier(at) && parser.accept(":"))
    return { is: "labelled", at, label: text, body: parseStatement(parser) };
  // A constructor may call another with type arguments.
  parser.at = parser.run.afterTypeArguments(at);
  const modifiers = parser.modifiers();
  if (startsClass(parser)) return { is: "class", at, declared: parseClass(parser, modifiers, true) };
  return ended(parser, parseSimple(parser, modifiers));
}

function isYieldAName(parser: Parser): boolean {
  const next = parser.peek();
  return ASSIGNMENTS.has(next) || /^[.[:]$/.test(next) || (/^(\+\+|--)$/.test(next) && parser.peek(1) === ";");
}

function typeOfLocal(parser: Parser): TypeName | undefined {
  const type = parser.typeIf(() => parser.run.isIdentifier(parser.at) && /^[=;,:[)]$/.test(parser.peek(1)));
  return type && /^(val|lombok\.va[lr])$/.test(type.name) ? { ...type, name: "var" } : type;
}

function parseLocal(parser: Parser, type: TypeName, modifiers: Modifiers): Local {
  const named = { at: parser.at, name: parser.name(), type: parser.withDimensions(type), modifiers };
  return parser.accept("=") ? { ...named, value: parseExpression(parser) } : named;
}

/** A declaration of locals, or an expression. */
function parseSimple(parser: Parser, modifiers: Modifiers = parser.modifiers()): Statement {
  const { at } = parser;
  const type = typeOfLocal(parser);
  if (type) return { is: "locals", at, locals: parser.list(() => parseLocal(parser, type, modifiers)) };
  return { is: "expression", at, value: parseExpression(parser) };
}

function parseIf(parser: Parser, at: number): Statement {
  const arms: { test: Expression; body: Statement }[] = [];
  for (;;) {
    arms.push({ test: parseBracketed(parser), body: parseStatement(parser) });
    if (!parser.accept("else")) return { is: "if", at, arms };
    if (!parser.accept("if")) return { is: "if", at, arms, otherwise: parseStatement(parser) };
  }
}

function parseFor(parser: Parser, at: number): Statement {
  parser.expect("(");
  const start = parser.peek() === ";" ? [] : parser.list(() => parseSimple(parser));
  if (start[0]?.is === "locals" && parser.accept(":")) {
    const source = parseExpression(parser);
    parser.expect(")");
    return { is: "each", at, variable: start[0].locals[0], source, body: parseStatement(parser) };
  }
  parser.expect(";");
  const test = ended(parser, parser.peek() === ";" ? undefined : parseExpression(parser));
  const steps = parser.peek() === ")" ? [] : parser.list(() => parseExpression(parser));
  parser.expect(")");
  return { is: "loop", at, start, test, steps, body: parseStatement(parser), testsLast: false };
}

function parseTry(parser: Parser, at: number): Statement {
  const resources: Statement[] = [];
  if (parser.accept("(")) while (!parser.accept(")")) if (!parser.accept(";")) resources.push(parseSimple(parser));
  const body = parseStatement(parser);
  const handlers: Handler[] = [];
  while (parser.accept("catch")) {
    parser.expect("(");
    const modifiers = parser.modifiers();
    const variable = parseLocal(parser, parser.list(() => parser.type(), "|")[0], modifiers);
    parser.expect(")");
    handlers.push({ variable, body: parseStatement(parser) });
  }
  return {
    is: "try",
    at,
    resources,
    body,
    handlers,
    last: parser.accept("finally") ? parseStatement(parser) : undefined,
  };
}

export function parseSwitch(parser: Parser): { value: Expression; cases: Case[] } {
  const value = parseBracketed(parser);
  const cases: Case[] = [];
  parser.expect("{");
  while (!parser.accept("}")) cases.push(parseCase(parser));
  return { value, cases };
}

/** An arrow after it starts the case's body, not a lambda's. */
function parseLabel(parser: Parser): Expression {
  const test = parseOperand(parser);
  const { at } = parser;
  if (!parser.accept("?")) return test;
  const yes = parseExpression(parser);
  parser.expect(":");
  return { is: "choice", at, test, yes, no: parser.nested(() => parseLabel(parser)) };
}

function parseCase(parser: Parser): Case {
  const { at, run } = parser;
  const labels: Expression[] = [];
  let pattern: Pattern | undefined;
  let isDefault = false;
  if (parser.peek() !== "default") parser.expect("case");
  parser.list(() => {
    const start = parser.at;
    const isPattern =
      parser.peek() === "final" || parser.typeIf(() => run.isIdentifier(parser.at) || parser.peek() === "(");
    parser.at = start;
    if (parser.accept("default")) isDefault = true;
    else if (isPattern) pattern = parsePattern(parser);
    else labels.push(parseLabel(parser));
  });
  const guard = parser.accept("when") ? parseLabel(parser) : undefined;
  const isRule = parser.accept("->");
  if (!isRule) parser.expect(":");
  const body = isRule ? [parseStatement(parser)] : parseUntil(parser, /^(}|case|default)?$/);
  return { at, labels, pattern, guard, isDefault, isRule, body };
}
