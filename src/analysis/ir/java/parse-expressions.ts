import { CHAIN_LINKS_PER_LEVEL, checkDepth, MAX_SYNTAX_DEPTH } from "../../../code/source/limits.js";
import { words } from "../../../code/source/tokens/keywords.js";
import { parseAnonymousClass, parseParameter } from "./parse-declarations.js";
import { parseStatement, parseSwitch } from "./parse-statements.js";
import { NO_MODIFIERS, type Parser, PRIMITIVES, UNREAD } from "./parser.js";
import type { Expression, Pattern, VariableSyntax } from "./syntax.js";
import { numberOf, textOf } from "./tokens.js";

const LEVELS = ["||", "&&", "|", "^", "&", "== !=", "< > <= >= instanceof", "<< >> >>>", "+ -", "* / %"];
const PRECEDENCE: ReadonlyMap<string, number> = new Map(
  LEVELS.flatMap((level, at) => level.split(" ").map((operator): [string, number] => [operator, at + 1])),
);
export const ASSIGNMENTS: ReadonlySet<string> = words("= += -= *= /= %= &= |= ^= <<= >>= >>>=");
const OWN_WORDS: ReadonlySet<string> = words("this super new");
const PREFIXES: ReadonlySet<string> = words("+ - ! ~ ++ --");

export function parseExpression(parser: Parser): Expression {
  return parser.nested(() => {
    if (parser.peek() === "{") return parseItems(parser);
    if (startsLambda(parser)) return parseLambda(parser);
    const left = parseOperand(parser);
    const { at } = parser;
    if (parser.accept("?")) {
      const yes = parseExpression(parser);
      parser.expect(":");
      return { is: "choice", at, test: left, yes, no: parseExpression(parser) };
    }
    if (!ASSIGNMENTS.has(parser.peek())) return left;
    const operator = parser.run.text(parser.at++).slice(0, -1);
    return { is: "assign", at, operator, target: left, value: parseExpression(parser) };
  });
}

/** An expression with no lambda, choice or assignment at its top. */
export function parseOperand(parser: Parser, weakest: number = 1): Expression {
  let left = parseUnary(parser);
  for (let tests = 0; ; ) {
    const { at } = parser;
    const operator = parser.peek();
    const level = PRECEDENCE.get(operator) ?? 0;
    if (level < weakest) return left;
    parser.at++;
    if (operator === "instanceof") checkDepth(++tests, MAX_SYNTAX_DEPTH);
    left =
      operator === "instanceof"
        ? { is: "instanceof", at, operand: left, pattern: parsePattern(parser) }
        : { is: "binary", at, operator, left, right: parseOperand(parser, level + 1) };
  }
}

export function parsePattern(parser: Parser): Pattern {
  parser.modifiers();
  const type = parser.type();
  const parts = parser.peek() === "(" ? parser.bracketed(() => parser.nested(() => parsePattern(parser))) : [];
  const isNamed = parser.run.isIdentifier(parser.at) && parser.peek() !== "when";
  return { type, parts, name: isNamed ? parser.name() : undefined };
}

export function parseArguments(parser: Parser): Expression[] {
  return parser.bracketed(() => parseExpression(parser));
}

function startsLambda({ run, at }: Parser): boolean {
  return run.text(run.next(at)) === "->" && (run.isIdentifier(at) || run.text(at) === "(");
}

function parseLambda(parser: Parser): Expression {
  const parameter = (): VariableSyntax =>
    /^(,|\)|->)$/.test(parser.peek(1))
      ? { at: parser.at, name: parser.name(), modifiers: NO_MODIFIERS }
      : parseParameter(parser);
  const parameters = parser.peek() === "(" ? parser.bracketed(parameter) : [parameter()];
  const at = parser.at++;
  if (parser.peek() === "{") return { is: "lambda", at, parameters, body: parseStatement(parser) };
  return { is: "lambda", at, parameters, body: { is: "return", at: parser.at, value: parseExpression(parser) } };
}

function parseUnary(parser: Parser): Expression {
  const { at } = parser;
  const text = parser.peek();
  if (PREFIXES.has(text)) {
    parser.at++;
    return { is: "unary", at, operator: text, operand: parser.nested(() => parseUnary(parser)) };
  }
  return (text === "(" ? parseCast(parser) : undefined) ?? parseSuffixes(parser, parsePrimary(parser));
}

function parseCast(parser: Parser): Expression | undefined {
  const { run, at } = parser;
  const after = run.next(at);
  const next = run.text(after);
  const startsOperand = run.kind(after) === "punctuation" ? /^[(!~]$/.test(next) : next !== "instanceof";
  parser.at++;
  const type = parser.typeIf(
    ({ name }) => /^[)&]$/.test(parser.peek()) && (startsOperand || PRIMITIVES.has(name)) && next !== "",
  );
  parser.at = type ? after : at;
  if (!type) return undefined;
  const operand = parser.nested(() => (startsLambda(parser) ? parseLambda(parser) : parseUnary(parser)));
  return { is: "cast", at, type, operand };
}

/** Whether the name at the cursor may be followed by `.class`, or be a type that only its brackets tell from a value. */
function mayBeType({ run, at }: Parser): boolean {
  let end = at + 1;
  while (run.text(end) === "." && run.isIdentifier(end + 1)) end += 2;
  const text = run.text(end);
  return text === "<" || text === "." || (text === "[" && run.text(end + 1) === "]") || (text === "@" && end > at + 1);
}

function parsePrimary(parser: Parser): Expression {
  const { run, at } = parser;
  const kind = run.kind(at);
  const text = run.text(at);
  const follows = parser.peek(1);
  if (PRIMITIVES.has(text) || (kind === "identifier" && mayBeType(parser))) {
    const type = parser.typeIf(
      ({ name, dimensions, parameters }) =>
        (parser.peek() === "." && parser.peek(1) === "class") ||
        (parser.peek() === "::" && (dimensions + parameters.length > 0 || PRIMITIVES.has(name))),
    );
    if (type && parser.peek() === "::") return { is: "name", at, name: type.name };
    if (type) {
      parser.at += 2;
      return { is: "class", at, type };
    }
  }
  parser.at++;
  if (kind === "string") return { is: "literal", at, value: textOf(text), type: "java.lang.String" };
  if (kind === "character") return { is: "literal", at, value: textOf(text).charCodeAt(0), type: "char" };
  if (kind === "number") return { is: "literal", at, ...numberOf(text) };
  if (text === "null") return { is: "literal", at, value: null, type: "null" };
  if (text === "true" || text === "false") return { is: "literal", at, value: text === "true", type: "boolean" };
  if (text === "new") return parseCreation(parser, at);
  if (text === "switch") return { is: "switch", at, ...parseSwitch(parser) };
  if (text === "(") {
    const inner = parseExpression(parser);
    parser.expect(")");
    return inner;
  }
  if (text === "this" || text === "super") {
    const target: Expression = { is: text, at };
    return follows === "(" ? { is: "call", at, target, name: "new", given: parseArguments(parser) } : target;
  }
  if (kind !== "identifier") throw UNREAD;
  return follows === "("
    ? { is: "call", at, name: text, given: parseArguments(parser) }
    : { is: "name", at, name: text };
}

function parseSuffixes(parser: Parser, primary: Expression): Expression {
  let target = primary;
  for (let links = 0; ; links++) {
    checkDepth(links, MAX_SYNTAX_DEPTH * CHAIN_LINKS_PER_LEVEL);
    const { at } = parser;
    const text = parser.peek();
    if (text === "++" || text === "--") {
      parser.at++;
      target = { is: "unary", at, operator: text, operand: target, isPostfix: true };
    } else if (parser.accept("[")) {
      target = { is: "index", at, target, index: parseExpression(parser) };
      parser.expect("]");
    } else if (text === "." || text === "::") {
      parser.at = parser.run.afterTypeArguments(at + 1);
      target = text === "." ? parseMember(parser, target) : parseReference(parser, target);
    } else return target;
  }
}

function parseReference(parser: Parser, target: Expression): Expression {
  return { is: "reference", at: parser.at, target, name: parser.accept("new") ? "new" : parser.name() };
}

function parseMember(parser: Parser, target: Expression): Expression {
  if (OWN_WORDS.has(parser.peek())) {
    const own = parsePrimary(parser);
    // `outer.new Inner()` and `outer.super()` count as if they had no qualifier.
    return (own.is === "this" || own.is === "super") && "name" in target ? { ...own, of: target.name } : own;
  }
  const { at } = parser;
  const name = parser.name();
  if (parser.peek() !== "(") return { is: "member", at, target, name };
  return { is: "call", at, target, name, given: parseArguments(parser) };
}

function parseCreation(parser: Parser, at: number): Expression {
  parser.at = parser.run.afterTypeArguments(parser.at);
  const named = parser.type();
  if (parser.peek() === "(") {
    const given = parseArguments(parser);
    return {
      is: "new",
      at,
      type: named,
      given,
      body: parser.peek() === "{" ? parseAnonymousClass(parser, named) : undefined,
    };
  }
  const sizes: Expression[] = [];
  while (parser.peek() === "[" && parser.peek(1) !== "]") {
    parser.at++;
    sizes.push(parseExpression(parser));
    parser.expect("]");
  }
  const type = parser.withDimensions(named, sizes.length);
  return { is: "array", at, type, sizes, items: sizes.length === 0 ? parseItems(parser).items : [] };
}

function parseItems(parser: Parser): Expression & { is: "array" } {
  const { at } = parser;
  const items: Expression[] = [];
  parser.expect("{");
  while (!parser.accept("}")) if (!parser.accept(",")) items.push(parseExpression(parser));
  return { is: "array", at, sizes: [], items };
}
