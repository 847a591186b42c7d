import type { GraphNode } from "../../code/graph/types.js";
import { childrenOf } from "../../code/source/children.js";
import type {
  Assignment,
  Binary,
  Call,
  Declarator,
  Expression,
  Literal,
  Name,
  SourceFunction,
  TypeName,
  Variable,
} from "../../code/source/syntax.js";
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
const ASSIGN = termOf("assign");
const MODIFY = termOf("modify");
const DECLARE = termOf("declare");
const ONE: Literal = { kind: "literal", type: "number", text: "1", first: 0, last: 0 };

/** A table can have thousands of entries, and its first few say what it is. */
const MOST_TERMS = 400;
export const MACRO_STYLE: RegExp = /^_*[A-Z][A-Z0-9_]{2,}$/;
const MIRRORED: Readonly<Record<string, string>> = { ">": "<", ">=": "<=" };

/**
 * Adds a node's terms: its shapes of syntax, and the names of callees, fields, types and constants. Other names are
 * hidden, including those with no declaration in sight, since a macro may have declared a local of that name.
 * Spellings that mean the same, such as `i++` and `i = i + 1` or `a > b` and `b < a`, give the same terms.
 */
export function addStatementTerms(terms: Term[], source: SourceFunction, node: GraphNode): void {
  const construct = join(STATEMENT, termOf(constructOf(node)));
  terms.push(construct);
  if (node.kind === "exit") return;
  const walk = new Walk(terms, source, terms.length + MOST_TERMS);
  for (const expression of node.kind === "entry" ? source.parameters : node.expressions)
    walk.visit(expression, construct);
  if (node.kind !== "entry") terms.push(join(LENGTH, Math.round(2 * Math.log2(walk.size + 1))));
}

function constructOf({ kind, syntax, expressions }: GraphNode): string {
  if (kind === "declaration")
    return expressions.some((part) => part.kind !== "declarator" || part.value) ? "expression" : kind;
  const isTelling = kind === "jump" || syntax?.kind === "foreach" || syntax?.kind === "lambda";
  return isTelling && syntax ? syntax.kind : kind;
}

class Walk {
  /** The expressions visited. */
  size = 0;

  constructor(
    private readonly terms: Term[],
    private readonly source: SourceFunction,
    private readonly limit: number,
  ) {}

  visit(expression: Expression, place: Term): void {
    if (this.terms.length >= this.limit) return;
    this.size++;
    if (expression.kind === "name") this.name(expression, place);
    else if (expression.kind === "literal") this.literal(expression, place);
    else if (expression.kind === "call") this.call(expression, place);
    else if (expression.kind === "binary") this.binary(expression, place);
    else if (expression.kind === "assignment") this.assignment(expression, place);
    else if (expression.kind === "declarator") this.declarator(expression, place);
    else if (expression.kind === "update") this.modify(expression.operator[0], expression.operand, ONE, place);
    else if (expression.kind === "unary" && expression.operator === "!" && isEquality(expression.operand)) {
      this.binary({ ...expression.operand, operator: expression.operand.operator === "==" ? "!=" : "==" }, place);
    } else this.other(expression, place);
  }

  private declarator({ variable, sizes, value }: Declarator, place: Term): void {
    const shape = this.shape(value ? ASSIGN : DECLARE, place);
    this.variable(variable, join(shape, 0));
    for (const size of sizes) this.visit(size, join(shape, 2));
    if (!value) return;
    this.size++;
    this.visit(value, join(shape, 1));
  }

  private assignment({ operator, target, value }: Assignment, place: Term): void {
    const inner = value.kind === "cast" && this.source.language === "java" ? value.operand : value;
    if (operator !== "=") this.modify(operator.slice(0, -1), target, value, place);
    else if (inner.kind === "binary" && this.isSame(inner.left, target))
      this.modify(inner.operator, target, inner.right, place);
    else this.parts(this.shape(ASSIGN, place), [target, value]);
  }

  private shape(form: Term, place: Term): Term {
    const shape = join(SHAPE, form);
    this.terms.push(shape, join(place, shape));
    return shape;
  }

  private parts(shape: Term, parts: readonly Expression[]): void {
    for (let at = 0; at < parts.length; at++) this.visit(parts[at], join(shape, Math.min(at, 3)));
  }

  private modify(operator: string, target: Expression, value: Expression, place: Term): void {
    this.parts(this.shape(join(MODIFY, termOf(operator)), place), [target, value]);
  }

  private isSame(a: Expression, b: Expression): boolean {
    const { tokens } = this.source;
    if (a.last - a.first !== b.last - b.first) return false;
    for (let at = a.last - a.first; at >= 0; at--)
      if (tokens[a.first + at].text !== tokens[b.first + at].text) return false;
    return true;
  }

  private binary({ operator, left, right }: Binary, place: Term): void {
    if (operator === "-" && left.kind === "literal" && right.kind === "literal") {
      const difference = Number(left.text.replace(/[ul]+$/i, "")) - Number(right.text.replace(/[ul]+$/i, ""));
      if (!Number.isNaN(difference)) {
        this.literal({ ...left, text: String(difference) }, place);
        return;
      }
    }
    const shape = this.shape(termOf(MIRRORED[operator] ?? operator), place);
    if (operator === "==" || operator === "!=") for (const side of [left, right]) this.visit(side, shape);
    else this.parts(shape, MIRRORED[operator] ? [right, left] : [left, right]);
  }

  private call({ callee, arguments: values }: Call, place: Term): void {
    const shape = this.shape(CALL, place);
    const name = callee.kind === "member" ? callee.field : callee.kind === "name" && !callee.variable && callee.text;
    if (name === this.source.name) this.terms.push(RECURSION);
    else if (name) this.words(CALL, name);
    if (callee.kind === "member") this.visit(callee.object, join(shape, -1));
    else if (!name) this.visit(callee, join(shape, -2));
    this.parts(shape, values);
  }

  private name({ variable, text }: Name, place: Term): void {
    const isConstant = !variable && MACRO_STYLE.test(text);
    if (variable) this.variable(variable, place);
    else this.shape(isConstant ? CONSTANT : 0, place);
    if (isConstant) this.words(CONSTANT, text);
  }

  private variable({ storage, type }: Variable, place: Term): void {
    this.shape(join(termOf(storage), indirectionOf(type)), place);
    this.terms.push(typeTerm(type));
  }

  private literal({ type, text }: Literal, place: Term): void {
    this.shape(termOf(type), place);
    if (type === "string") {
      if (text.includes("%s")) this.terms.push(FORMAT);
    } else this.terms.push(join(NUMBER, type === "number" ? Number(text.replace(/[ul]+$/i, "")) | 0 : termOf(text)));
  }

  private other(expression: Expression, place: Term): void {
    const isTyped = expression.kind === "cast" || expression.kind === "new" || expression.kind === "type";
    const detail =
      expression.kind === "unary" ? termOf(expression.operator) : isTyped ? indirectionOf(expression.type) : 0;
    const shape = this.shape(join(termOf(expression.kind), detail), place);
    if (expression.kind === "member") this.words(FIELD, expression.field);
    if (isTyped) {
      this.terms.push(typeTerm(expression.type));
      addWords(this.terms, TYPE, plainBase(expression.type));
    }
    // The statements in these have nodes of their own.
    if (expression.kind !== "lambda" && expression.kind !== "embedded")
      this.parts(shape, childrenOf(expression) as readonly Expression[]);
  }

  private words(role: Term, name: string): void {
    this.terms.push(join(role, termOf(name)));
    addWords(this.terms, WORD, name);
  }
}

function isEquality(expression: Expression): expression is Binary {
  return expression.kind === "binary" && (expression.operator === "==" || expression.operator === "!=");
}

function indirectionOf({ pointers, dimensions }: TypeName): number {
  return dimensions > 0 ? 3 : Math.min(pointers, 2);
}

/** `typeof(x)` and `Array<n>` can spell a local's name, so a type is read only up to its first bracket. */
export function plainBase({ base }: TypeName): string {
  const bracket = base.search(/[(<[{]/);
  return bracket < 0 ? base : base.slice(0, bracket);
}

function typeTerm(type: TypeName): Term {
  return join(join(TYPE, termOf(plainBase(type))), indirectionOf(type));
}
