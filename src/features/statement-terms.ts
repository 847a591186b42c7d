import type { GraphNode } from "../graph/types.js";
import { childrenOf } from "../source/children.js";
import type { Call, Expression, Literal, Name, SourceFunction, TypeName } from "../source/syntax.js";
import { addWords, join, type Term, termOf } from "./terms.js";

const STATEMENT = termOf("statement");
const SHAPE = termOf("shape");
const LENGTH = termOf("length");
const CALL = termOf("call");
const FIELD = termOf("field");
const CONSTANT = termOf("constant");
const TYPE = termOf("type");
const NUMBER = termOf("number");
const FORMAT = termOf("format");
const WORD = termOf("word");
const RECURSION = termOf("recursion");

/** A table can have thousands of entries, and its first few say what it is. */
const MOST_TERMS = 400;
export const MACRO_STYLE: RegExp = /^_*[A-Z][A-Z0-9_]{2,}$/;

/**
 * Adds a node's terms: its shapes of syntax, and the names of callees, fields, types and constants. Other names are
 * hidden, including those with no declaration in sight, since a macro may have declared a local of that name.
 */
export function addStatementTerms(terms: Term[], source: SourceFunction, node: GraphNode): void {
  const kind = join(STATEMENT, termOf(node.kind));
  const construct = join(kind, termOf(node.syntax?.kind ?? ""));
  const limit = terms.length + MOST_TERMS;
  terms.push(kind, construct);
  if (node.kind === "exit") return;
  if (node.kind !== "entry") {
    const tokens = node.spans.reduce((sum, { first, last }) => sum + last - first + 1, 0);
    terms.push(join(LENGTH, Math.round(2 * Math.log2(tokens + 1))));
  }

  function visit(expression: Expression, place: Term): void {
    if (terms.length >= limit) return;
    const shape = join(SHAPE, shapeOf(expression));
    terms.push(shape, join(place, shape));
    addNames(terms, expression);
    if (expression.kind === "call") visitCall(expression, shape);
    // The statements in these have nodes of their own.
    else if (expression.kind !== "lambda" && expression.kind !== "embedded") {
      const children = childrenOf(expression) as readonly Expression[];
      for (let at = 0; at < children.length; at++) visit(children[at], join(shape, Math.min(at, 2)));
    }
  }

  function visitCall({ callee, arguments: values }: Call, shape: Term): void {
    const name = callee.kind === "member" ? callee.field : callee.kind === "name" && !callee.variable && callee.text;
    if (name === source.name) terms.push(RECURSION);
    else if (name) addName(terms, CALL, name);
    if (callee.kind === "member") visit(callee.object, join(shape, -1));
    else if (!name) visit(callee, join(shape, -2));
    for (let at = 0; at < values.length; at++) visit(values[at], join(shape, Math.min(at, 3)));
  }

  for (const expression of node.kind === "entry" ? source.parameters : node.expressions) visit(expression, construct);
}

function shapeOf(expression: Expression): Term {
  const kind = termOf(expression.kind);
  switch (expression.kind) {
    case "unary":
    case "update":
    case "binary":
    case "assignment":
      return join(kind, termOf(expression.operator));
    case "literal":
      return join(kind, termOf(expression.type));
    case "name":
      return join(kind, nameShape(expression));
    case "declarator":
      return join(join(kind, indirectionOf(expression.variable.type)), expression.value ? 1 : 0);
    case "cast":
    case "new":
      return join(kind, indirectionOf(expression.type));
    default:
      return kind;
  }
}

function nameShape({ variable, text }: Name): Term {
  if (variable) return join(termOf(variable.storage), indirectionOf(variable.type));
  return MACRO_STYLE.test(text) ? CONSTANT : 0;
}

function indirectionOf({ pointers, dimensions }: TypeName): number {
  return dimensions > 0 ? 3 : Math.min(pointers, 2);
}

function addNames(terms: Term[], expression: Expression): void {
  switch (expression.kind) {
    case "name":
      if (expression.variable) terms.push(typeTerm(expression.variable.type));
      else if (MACRO_STYLE.test(expression.text)) addName(terms, CONSTANT, expression.text);
      break;
    case "member":
      addName(terms, FIELD, expression.field);
      break;
    case "declarator":
      addType(terms, expression.variable.type);
      break;
    case "cast":
    case "new":
    case "type":
      addType(terms, expression.type);
      break;
    case "literal":
      addLiteral(terms, expression);
      break;
  }
}

function addName(terms: Term[], role: Term, name: string): void {
  terms.push(join(role, termOf(name)));
  addWords(terms, WORD, name);
}

/** `typeof(x)` and `Array<n>` can spell a local's name, so a type is read only up to its first bracket. */
export function plainBase({ base }: TypeName): string {
  const bracket = base.search(/[(<[{]/);
  return bracket < 0 ? base : base.slice(0, bracket);
}

function typeTerm(type: TypeName): Term {
  return join(join(TYPE, termOf(plainBase(type))), indirectionOf(type));
}

function addType(terms: Term[], type: TypeName): void {
  terms.push(typeTerm(type));
  addWords(terms, TYPE, plainBase(type));
}

function addLiteral(terms: Term[], { type, text }: Literal): void {
  if (type === "string") {
    if (text.includes("%s")) terms.push(FORMAT);
  } else terms.push(join(NUMBER, termOf(text)));
}
