import { blockOf, groupAlternatives } from "./alternatives.js";
import { childIn, childrenIn, type GrammarNode } from "./grammar.js";
import { Scopes } from "./scopes.js";
import type {
  Block,
  Declarator,
  Expression,
  If,
  Jump,
  Language,
  Literal,
  Span,
  Statement,
  Token,
  TypeName,
  Variable,
} from "./syntax.js";
import type { KeptGroup } from "./tokens/conditionals.js";
import { readDeclaration } from "./tokens/declarations.js";
import { NAMED_OPERATORS } from "./tokens/keywords.js";
import type { TokenRun } from "./tokens/run.js";

/** Each returns undefined for a node that is not of its sort. */
export interface LoweringRules {
  statement(lowering: Lowering, node: GrammarNode): Statement | Statement[] | undefined;
  expression(lowering: Lowering, node: GrammarNode): Expression | undefined;
}

export const UNKNOWN_TYPE: TypeName = { base: "auto", pointers: 0, dimensions: 0, reference: false, constant: false };

const NAMED_LITERALS: ReadonlyMap<string, Literal["type"]> = new Map([
  ["true", "boolean"],
  ["false", "boolean"],
  ["NULL", "null"],
  ["nullptr", "null"],
  ["null", "null"],
]);

export function initialised(
  declarator: Declarator,
  value: Expression | undefined,
  sizes: readonly Expression[] = declarator.sizes,
): Declarator {
  const { first, last, variable } = declarator;
  return { kind: "declarator", first, last, variable, sizes, value };
}

/** Maps one function's grammar tree onto the shared vocabulary. It holds what the languages' rules have in common. */
export class Lowering {
  readonly scopes = new Scopes();
  /** Set when some of the text ends up in an `unparsed` statement. */
  partial = false;

  constructor(
    readonly run: TokenRun,
    readonly language: Language,
    private readonly rules: LoweringRules,
    private readonly kept: ReadonlyMap<Token, readonly KeptGroup[]>,
  ) {}

  /** Lowers siblings. What lies between the statements that the grammar recognised becomes `unparsed` ones. */
  statements(nodes: readonly GrammarNode[], span: Span): Statement[] {
    const lowered: Statement[] = [];
    let next = span.first;
    for (const node of nodes) {
      const result = node.type === "ERROR" ? this.statements(node.children, node) : this.rules.statement(this, node);
      if (result === undefined) continue;
      if (this.partial) this.addUnparsed(lowered, next, node.first - 1);
      if (Array.isArray(result)) for (const statement of result) lowered.push(statement);
      else lowered.push(result);
      next = node.last + 1;
    }
    if (this.partial) this.addUnparsed(lowered, next, span.last);
    return lowered;
  }

  /** A block whose names go out of view at its end. */
  block(node: GrammarNode): Block {
    const body = this.scopes.within(() => this.statements(node.children, node));
    return blockOf(this.kept.size > 0 ? groupAlternatives(body, this.run.tokens, this.kept) : body, node);
  }

  /** A statement that stands alone, as a branch or a loop's body does. */
  body(node: GrammarNode | undefined, parent: Span): Statement {
    if (!node) return blockOf([], { first: parent.last, last: parent.last });
    const lowered = this.statements([node], node);
    return lowered.length === 1 ? lowered[0] : blockOf(lowered, node);
  }

  /** An `if` and its `else if` arms, lowered in a loop so that a long chain takes no stack. */
  ifChain(node: GrammarNode, lowerArm: (arm: GrammarNode) => If): Statement {
    const arms: If[] = [];
    let rest: GrammarNode | undefined = node;
    while (rest?.type === "if_statement") {
      arms.push(lowerArm(rest));
      const otherwise = childIn(rest, "alternative");
      rest = otherwise?.type === "else_clause" ? otherwise.children.at(-1) : otherwise;
    }
    let alternative = rest && this.body(rest, node);
    for (let at = arms.length - 1; at >= 0; at--) {
      const { first, last, head, setup, condition, consequence } = arms[at];
      alternative = { kind: "if", first, last, head, setup, condition, consequence, alternative };
    }
    return alternative as Statement;
  }

  expression(node: GrammarNode | undefined, parent: Span): Expression {
    if (!node) return { kind: "opaque", first: parent.last, last: parent.last, items: [] };
    const { first, last } = node;
    return (
      this.rules.expression(this, node) ??
      this.sharedExpression(node) ?? { kind: "opaque", first, last, items: this.expressions(node.children) }
    );
  }

  expressions(nodes: readonly GrammarNode[]): Expression[] {
    return nodes.map((node) => this.expression(node, node));
  }

  operand(node: GrammarNode, field: string): Expression {
    return this.expression(childIn(node, field), node);
  }

  optionalOperand(node: GrammarNode, field: string): Expression | undefined {
    return childIn(node, field) && this.operand(node, field);
  }

  operatorAt(at: number): string {
    const text = this.run.text(at);
    return this.run.kind(at) === "keyword" ? (NAMED_OPERATORS.get(text) ?? text) : text;
  }

  name(span: Span): Expression {
    const { first, last } = span;
    const text = first === last ? this.run.text(first) : this.run.join(first, last);
    const variable = this.scopes.lookup(text);
    const type = variable ? undefined : NAMED_LITERALS.get(text);
    return type ? { kind: "literal", first, last, type, text } : { kind: "name", first, last, text, variable };
  }

  literal({ first, last }: Span): Expression {
    const kind = this.run.kind(first);
    const type = first === last && (kind === "number" || kind === "character") ? kind : "string";
    return { kind: "literal", first, last, type, text: this.run.join(first, last) };
  }

  type(span: Span): TypeName {
    return readDeclaration(this.run, span, false, this.language === "java" ? "." : "::").type;
  }

  typeExpression(span: Span): Expression {
    return { kind: "type", first: span.first, last: span.last, type: this.type(span) };
  }

  declare(span: Span, token: number, type: TypeName, storage: Variable["storage"] = "local"): Declarator {
    const variable = this.scopes.declare({ name: this.run.text(token), type, storage, token });
    return { kind: "declarator", first: span.first, last: span.last, variable, sizes: [], value: undefined };
  }

  /** Declares what a span such as `const char *name` names, if it names anything. */
  declareSpan(span: Span): Declarator[] {
    const { name, type } = readDeclaration(this.run, span, true, this.language === "java" ? "." : "::");
    return name < 0 ? [] : [this.declare(span, name, type)];
  }

  /** From a statement's keyword to the token before its body. */
  head(node: GrammarNode, body: GrammarNode | undefined): Span {
    return { first: node.first, last: Math.max(node.first, body ? body.first - 1 : node.last) };
  }

  jump(kind: Jump["kind"], node: GrammarNode): Jump {
    const { first, last } = node;
    const operand = node.children[0];
    const labelled = operand !== undefined && kind !== "return" && kind !== "throw" && kind !== "yield";
    if (labelled && this.run.text(operand.first) !== "*")
      return { kind, first, last, label: this.run.text(operand.first) };
    return { kind, first, last, value: operand && this.expression(operand, node) };
  }

  /** The variables mentioned in text that has no tree, so that data still flows into it. */
  namesIn({ first, last }: Span): Expression[] {
    const names: Expression[] = [];
    for (let at = first; at <= last; at++) {
      const member = this.run.text(at - 1) === "." || this.run.text(at - 1) === "->";
      if (this.run.isIdentifier(at) && !member && this.scopes.lookup(this.run.text(at)))
        names.push(this.name({ first: at, last: at }));
    }
    return names;
  }

  /** Statements that are the same in the three grammars, but for the names of a `for`'s parts. */
  sharedStatement(node: GrammarNode): Statement | undefined {
    const { first, last } = node;
    switch (node.type) {
      case "expression_statement":
        if (node.children.length === 0) return blockOf([], node);
        return { kind: "expression", first, last, expressions: this.expressions(node.children) };
      case "return_statement":
        return this.jump("return", node);
      case "throw_statement":
        return this.jump("throw", node);
      case "break_statement":
        return this.jump("break", node);
      case "continue_statement":
        return this.jump("continue", node);
      case "labeled_statement":
        return { kind: "labelled", first, last, label: this.run.text(first), body: this.body(node.children[1], node) };
      case "do_statement": {
        const body = this.body(childIn(node, "body"), node);
        const head = { first: Math.min(body.last + 1, last), last };
        return { kind: "do", first, last, head, body, condition: this.operand(node, "condition") };
      }
      case "for_statement":
        return this.scopes.within(() => this.forLoop(node));
      default:
        return undefined;
    }
  }

  private forLoop(node: GrammarNode): Statement {
    const setup = childrenIn(node, this.language === "java" ? "init" : "initializer").flatMap(
      (part): Statement | Statement[] =>
        this.rules.statement(this, part) ?? {
          kind: "expression",
          first: part.first,
          last: part.last,
          expressions: this.expressions([part]),
        },
    );
    const condition = this.optionalOperand(node, "condition");
    const updates = this.expressions(childrenIn(node, "update"));
    const body = childIn(node, "body");
    return {
      kind: "for",
      first: node.first,
      last: node.last,
      head: this.head(node, body),
      setup,
      condition,
      updates,
      body: this.body(body, node),
    };
  }

  private sharedExpression(node: GrammarNode): Expression | undefined {
    const { first, last } = node;
    switch (node.type) {
      case "identifier":
      case "this":
      case "super":
        return this.name(node);
      case "parenthesized_expression":
        return node.children.length === 1 ? this.expression(node.children[0], node) : undefined;
      case "binary_expression":
      case "comma_expression":
      case "assignment_expression": {
        const left = this.operand(node, "left");
        const operator = this.operatorAt((childIn(node, "left") ?? node).last + 1);
        const right = this.operand(node, "right");
        if (node.type === "assignment_expression")
          return { kind: "assignment", first, last, operator, target: left, value: right };
        return { kind: "binary", first, last, operator, left, right };
      }
      case "unary_expression":
      case "pointer_expression":
      case "delete_expression":
      case "co_await_expression":
        return {
          kind: "unary",
          first,
          last,
          operator: this.operatorAt(first),
          operand: this.expression(node.children.at(-1), node),
        };
      case "update_expression": {
        const prefix = node.children[0]?.first !== first;
        const operand = this.expression(node.children[0], node);
        return { kind: "update", first, last, operator: this.run.text(prefix ? first : last), prefix, operand };
      }
      case "conditional_expression":
      case "ternary_expression": {
        const condition = this.operand(node, "condition");
        const consequence = this.optionalOperand(node, "consequence");
        return {
          kind: "conditional",
          first,
          last,
          condition,
          consequence,
          alternative: this.operand(node, "alternative"),
        };
      }
      case "cast_expression":
        return {
          kind: "cast",
          first,
          last,
          type: this.type(childIn(node, "type") ?? node),
          operand: this.operand(node, "value"),
        };
      case "initializer_list":
      case "array_initializer":
      case "argument_list":
        return { kind: "list", first, last, items: this.expressions(node.children) };
      default:
        return undefined;
    }
  }

  /** Cuts rejected text at semicolons and braces, so that each piece can still be scored and shown. */
  private addUnparsed(into: Statement[], from: number, to: number): void {
    let first = from;
    for (let at = from; at <= to; at++) {
      const text = this.run.text(at);
      const brace = text === "{" || text === "}";
      if (!brace && text !== ";" && at < to) continue;
      const last = brace ? at - 1 : at;
      const empty = last < first || this.run.text(first) === ";";
      if (!empty) into.push({ kind: "unparsed", first, last, expressions: this.namesIn({ first, last }) });
      first = at + 1;
    }
  }
}
