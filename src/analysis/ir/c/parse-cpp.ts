/** The expressions that only C++ has. */
import { typeOf } from "./evaluate.js";
import { functionSymbol, parseTemplateHeads } from "./parse-declarations.js";
import { Declarator, parseFunctionTail, parseParameters, parsePointers, parseTypeName } from "./parse-declarators.js";
import { parseExpression, parseUnary } from "./parse-expressions.js";
import { completed, parseInitialiser, parseList } from "./parse-initialisers.js";
import { afterAngles, parseTypeArguments } from "./parse-names.js";
import { parseSpecifiers, Specifiers } from "./parse-specifiers.js";
import { parseBlock } from "./parse-statements.js";
import type { Parser } from "./parser.js";
import type { Variable } from "./symbols.js";
import type { Expression, Name } from "./syntax.js";
import { AUTO, deduced, type FunctionType, type Type, UNKNOWN } from "./types.js";
import { ROLES } from "./words.js";

export function nameOf(variable: Variable, at: Name["at"]): Name {
  return { kind: "name", at, name: variable.name, qualifiers: [], meaning: variable, typeArguments: [] };
}

/** At the brackets of `T(a)` or `T{a}`. */
export function parseConstruction(p: Parser, type: Type): Expression {
  const at = p.tokenAt(p.position - 1);
  if (!p.is("(") && !p.is("{")) p.fail();
  return { kind: "construct", at, type: completed(p, type), initialiser: parseList(p) };
}

export function parseNew(p: Parser): Expression {
  const at = p.next();
  let placement: readonly Expression[] = [];
  const isTypeAt = (position: number): boolean =>
    p.isWord(position) || ROLES.cpp.has(p.textAt(position)) || p.textAt(position) === "::";
  if (p.is("(") && isTypeAt(p.after(p.position))) placement = parseList(p).items;
  let type: Type;
  if (p.accept("(")) {
    type = parseTypeName(p);
    p.expect(")");
  } else {
    const specifiers = parseSpecifiers(p);
    type = p.is("*") ? parsePointers(p, specifiers.type, specifiers) : specifiers.type;
  }
  let count: Expression | undefined;
  while (p.accept("[")) {
    const length: Expression = p.is("]") ? { kind: "opaque", at, type: UNKNOWN } : parseExpression(p);
    p.expect("]");
    if (count) type = { kind: "array", of: type, count: length };
    count ??= length;
  }
  return { kind: "new", at, type, count, placement, initialiser: p.is("(") || p.is("{") ? parseList(p) : undefined };
}

export function parseDelete(p: Parser): Expression {
  const at = p.next();
  const isArray = p.accept("[") && p.accept("]");
  return { kind: "delete", at, isArray, operand: parseUnary(p) };
}

function parseLambda(p: Parser): Expression {
  const at = p.next();
  const outer = p.scope;
  const scope = outer.inner();
  const captures: Expression[] = [];
  /** By name, whether it is captured by reference. The default has the empty name. */
  const modes = new Map<string, boolean>();
  while (!p.accept("]")) {
    const isReference = p.accept("&");
    const { token } = p;
    if (p.isWord() && /^[={(]$/.test(p.peek())) {
      p.next();
      p.accept("=");
      const value = parseInitialiser(p);
      captures.push(isReference ? { kind: "unary", at, operator: "&", operand: value } : value);
      scope.declare(p.variable(token.text, token, deduced(AUTO, typeOf(value, p.unit, p.self)), "automatic"));
    } else modes.set(p.isWord() ? token.text : p.is("this") || p.is("*") ? "this" : "", isReference);
    p.moveTo(p.find(p.position, ","));
    if (!p.accept(",") && !p.is("]")) p.fail();
  }
  const uses = new Set<Variable>();
  p.captures.push(uses);
  p.scope = scope;
  if (p.is("<")) p.moveTo(Math.max(p.position, afterAngles(p, p.position)));
  scope.templateParameters = parseTemplateHeads(p);
  const parameters = p.is("(") ? parseParameters(p).parameters : [];
  const declarator = new Declarator(UNKNOWN, at);
  declarator.name = "operator()";
  const bare: FunctionType = { kind: "function", returns: UNKNOWN, parameters, isVariadic: false, hasPrototype: true };
  const symbol = functionSymbol(p, new Specifiers(), declarator, parseFunctionTail(p, bare, declarator), undefined);
  for (const parameter of parameters) scope.declare(parameter);
  const body = parseBlock(p);
  p.captures.pop();
  p.scope = outer;
  for (const variable of uses) {
    if (outer.findLocal(variable.name) !== variable) continue;
    const operand = nameOf(variable, at);
    captures.push(
      (modes.get(variable.name) ?? modes.get("")) ? { kind: "unary", at, operator: "&", operand } : operand,
    );
  }
  if (p.self && (modes.has("this") || modes.has(""))) captures.push({ kind: "this", at });
  const syntax = {
    at,
    symbol,
    record: p.self,

    initialisers: new Map(),
    body,
    labels: [],
    isPartial: p.isPartial,
  };
  return { kind: "lambda", at, function: syntax, captures, captured: [...uses] };
}

export function parseCppPrimary(p: Parser): Expression | undefined {
  const at = p.token;
  switch (at.text) {
    case "this":
      return { kind: "this", at: p.next() };
    case "[":
      return parseLambda(p);
    case "{":
      return parseList(p);
    case "static_cast":
    case "reinterpret_cast":
    case "const_cast":
    case "dynamic_cast": {
      p.next();
      const [type = UNKNOWN] = parseTypeArguments(p);
      p.expect("(");
      const operand = parseExpression(p);
      p.expect(")");
      return { kind: "cast", at, type, operand, isChecked: at.text === "dynamic_cast" };
    }
    case "typeid":
    case "requires":
      for (p.next(); p.is("(") || (p.is("{") && at.text === "requires"); ) p.skipBrackets();
      return { kind: "opaque", at, type: UNKNOWN };
    default:
      return ROLES.cpp.has(at.text) ? parseConstruction(p, parseSpecifiers(p).type) : undefined;
  }
}
