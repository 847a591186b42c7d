import { childrenOf } from "../../../code/source/children.js";
import type {
  Call,
  Declarator,
  Expression,
  For,
  Foreach,
  If,
  SourceFunction,
  Span,
  Statement,
  Token,
  Try,
} from "../../../code/source/syntax.js";
import type { Construct } from "./constructs.js";

/** A node of the tree that srcML would give. */
export interface Element {
  readonly tag: Construct;
  readonly parent?: Element;
  readonly depth: number;
}

const wordsOf = (text: string): Set<string> => new Set(text.split(" "));
const SPECIFIERS = wordsOf(
  "public protected private static final abstract native strictfp transient const constexpr volatile extern inline register restrict virtual explicit",
);
const LEADING_WORDS = wordsOf(
  "if else for while do switch case default return yield break continue goto throw throws try catch finally sizeof synchronized assert new",
);
const OPERATOR_WORDS = wordsOf("delete instanceof co_await");
const LITERAL_WORDS = wordsOf("true false null nullptr");
const SEPARATORS = wordsOf("( ) [ ] { } , ;");
const JOINERS = wordsOf(". :: <");

/** For each of a function's tokens, the innermost element that holds it. A keyword such as `if` is its element's own. */
export function elementsOf(source: SourceFunction): Element[] {
  const builder = new TreeBuilder(source.tokens);
  builder.function(source);
  return source.tokens.map((token, at) => {
    const holder = builder.holders[at];
    const tag = leafOf(token, holder);
    return tag ? { tag, parent: holder, depth: holder.depth + 1 } : holder;
  });
}

function leafOf({ kind, text }: Token, holder: Element): Construct | undefined {
  if (kind === "punctuation") {
    return (holder.tag === "expr" || holder.tag === "name") && !SEPARATORS.has(text) ? "operator" : undefined;
  }
  if (LITERAL_WORDS.has(text) || (kind !== "identifier" && kind !== "keyword")) return "literal";
  if (kind === "identifier") return "name";
  if (SPECIFIERS.has(text) || (LEADING_WORDS.has(text) && holder.tag === "type")) return "specifier";
  if (OPERATOR_WORDS.has(text)) return "operator";
  return LEADING_WORDS.has(text) ? undefined : "name";
}

function span(first: number, last: number): Span {
  return { first, last };
}

/** A name, or fields and indices of one, which srcML writes as one compound name. */
function isNamePath(expression: Expression): boolean {
  if (expression.kind === "member" || expression.kind === "index") return isNamePath(expression.object);
  return expression.kind === "name";
}

/** Each element claims its span of tokens, and those opened later take their own from it. */
class TreeBuilder {
  readonly holders: Element[] = [];

  constructor(private readonly tokens: readonly Token[]) {}

  function({ name, signature, parameters, body }: SourceFunction): void {
    const { tokens } = this;
    this.holders.length = tokens.length;
    const isInitialiser = tokens[0].text === "static" && body.first === 1;
    const root = this.open(isInitialiser ? "static" : "function", span(0, tokens.length - 1), undefined);
    const head = tokens.slice(0, Math.min(signature.last + 1, body.first));
    const named = head.findIndex(({ text }, at) => text === "(" && head[at - 1]?.text === name);
    const bracket = named >= 0 ? named : head.findIndex(({ text }) => text === "(");
    if (bracket > 0) {
      this.type(span(0, bracket - 2), root);
      this.parameters(parameters, span(bracket, this.closerOf(bracket)), root);
    }
    const throws = head.findIndex(({ text }) => text === "throws");
    if (throws > bracket) {
      const list = this.open("throws", span(throws, head.length - 1), root);
      for (let first = throws + 1, at = first; at <= head.length; at++) {
        if (at < head.length && head[at].text !== ",") continue;
        const thrown = span(first, at - 1);
        this.name(thrown, this.open("expr", thrown, this.open("argument", thrown, list)));
        first = at + 1;
      }
    }
    this.statement(body, root);
  }

  private open(tag: Construct, { first, last }: Span, parent: Element | undefined): Element {
    const element = { tag, parent, depth: parent ? parent.depth + 1 : 0 };
    if (first <= last) this.holders.fill(element, first, last + 1);
    return element;
  }

  private closerOf(bracket: number): number {
    let depth = 0;
    for (let at = bracket; at < this.tokens.length; at++) {
      const { text } = this.tokens[at];
      depth += text === "(" ? 1 : text === ")" ? -1 : 0;
      if (depth === 0) return at;
    }
    return bracket;
  }

  /** Only a name in several parts needs an element around its leaves. */
  private name(parts: Span, parent: Element): void {
    if (this.tokens.slice(parts.first, parts.last + 1).some(({ text }) => JOINERS.has(text))) {
      this.open("name", parts, parent);
    }
  }

  private type({ first, last }: Span, parent: Element): void {
    const type = this.open("type", span(first, last), parent);
    let at = first;
    for (; at <= last && (SPECIFIERS.has(this.tokens[at].text) || this.tokens[at].text === "@"); at++) {
      if (this.tokens[at].text !== "@") continue;
      const end = this.tokens[at + 2]?.text === "(" ? this.closerOf(at + 2) : at + 1;
      this.open("annotation", span(at, end), parent);
      at = end;
    }
    this.name(span(at, last), type);
  }

  private parameters(parameters: readonly Declarator[], brackets: Span, parent: Element): void {
    const list = this.open("parameter_list", brackets, parent);
    for (const parameter of parameters) this.declarator(parameter, this.open("parameter", parameter, list));
  }

  /** `start` is where its type begins, for a declarator whose own span lacks it. */
  private declarator({ first, last, variable, sizes, value }: Declarator, parent: Element, start = first): Element {
    const decl = this.open("decl", span(start, last), parent);
    this.type(span(start, variable.token - 1), decl);
    if (sizes.length > 0) {
      const name = this.open("name", span(variable.token, (sizes.at(-1) as Span).last), decl);
      for (const size of sizes) this.wrapped("index", size, name);
    }
    if (value) this.wrapped("init", value, decl);
    return decl;
  }

  /** What a simple statement holds, without an element for the statement. */
  private contents(statement: Statement, parent: Element): void {
    if (!("expressions" in statement)) {
      this.statement(statement, parent);
      return;
    }
    for (const [at, part] of statement.expressions.entries()) {
      if (part.kind === "declarator") this.declarator(part, parent, at === 0 ? statement.first : part.first);
      else this.expr(part, parent);
    }
  }

  /** srcML puts a body without braces in a block too. */
  private block(body: Statement, parent: Element): void {
    const content = this.open("block_content", body, this.open("block", body, parent));
    for (const statement of body.kind === "block" ? body.body : [body]) this.statement(statement, content);
  }

  private statement(node: Statement, parent: Element): void {
    switch (node.kind) {
      case "block":
        this.block(node, parent);
        break;
      case "alternatives":
        for (const statement of node.arms.flatMap((arm) => arm.body)) this.statement(statement, parent);
        break;
      case "declaration": {
        // Java's `final` lies before the statement's span.
        const whole = this.tokens[node.first - 1]?.text === "final" ? { ...node, first: node.first - 1 } : node;
        this.contents(whole, this.open("decl_stmt", whole, parent));
        break;
      }
      case "expression":
      case "unparsed": {
        const { kind, text } = this.tokens[node.first];
        this.contents(node, this.open(kind === "keyword" && text === "assert" ? "assert" : "expr_stmt", node, parent));
        break;
      }
      case "if":
        this.branches(node, this.open("if_stmt", node, parent));
        break;
      case "while":
      case "do":
        this.headed(this.open(node.kind, node, parent), node.condition, node.body);
        break;
      case "switch":
        this.headed(this.open("switch", node, parent), node.selector, node.body, node.setup);
        break;
      case "synchronized":
        this.headed(this.open("synchronized", node, parent), node.lock, node.body);
        break;
      case "for":
      case "foreach":
        this.loop(node, this.open("for", node, parent));
        break;
      case "try":
        this.attempt(node, this.open("try", node, parent));
        break;
      case "labelled":
        this.open("label", span(node.first, node.first), parent);
        this.statement(node.body, parent);
        break;
      default: {
        const tag = node.kind === "case" && node.isDefault ? "default" : node.kind === "yield" ? "return" : node.kind;
        const element = this.open(tag, node, parent);
        for (const value of childrenOf(node)) this.expr(value as Expression, element);
      }
    }
  }

  private headed(element: Element, condition: Expression, body: Statement, setup?: Statement): void {
    if (setup) this.contents(setup, this.open("init", setup, element));
    this.wrapped("condition", condition, element);
    this.block(body, element);
  }

  /** The arms of an `else if` chain are siblings. */
  private branches(chain: If, statement: Element): void {
    let arm: Statement | undefined = chain;
    let first = chain.first;
    for (; arm?.kind === "if"; arm = arm.alternative) {
      const { condition, consequence, setup } = arm;
      this.headed(
        this.open(arm === chain ? "if" : "elseif", span(first, consequence.last), statement),
        condition,
        consequence,
        setup,
      );
      first = consequence.last + 1;
    }
    if (arm) this.block(arm, this.open("else", span(first, arm.last), statement));
  }

  private loop(node: For | Foreach, element: Element): void {
    const inside = span(node.head.first + 1, node.head.last);
    const control = this.open("control", inside, element);
    if (node.kind === "for") {
      for (const setup of node.setup) this.contents(setup, this.open("init", setup, control));
      if (node.condition) this.wrapped("condition", node.condition, control);
      for (const update of node.updates) this.wrapped("incr", update, control);
    } else {
      const init = this.open("init", inside, control);
      const declared = node.targets.map((target, at) => this.declarator(target, init, at ? undefined : inside.first));
      this.wrapped("range", node.source, declared.at(-1) ?? init);
    }
    this.block(node.body, element);
  }

  private attempt({ resources, body, handlers, finalizer }: Try, element: Element): void {
    for (const resource of resources) this.contents(resource, this.open("init", resource, element));
    this.block(body, element);
    for (const handler of handlers) {
      const clause = this.open("catch", handler, element);
      const { head, parameter } = handler;
      const brackets = span(head.first + 1, head.last);
      this.parameters(parameter ? [{ ...parameter, first: head.first + 2 }] : [], brackets, clause);
      this.block(handler.body, clause);
    }
    if (finalizer) this.block(finalizer, this.open("finally", span(finalizer.first - 1, finalizer.last), element));
  }

  private wrapped(tag: Construct, node: Expression, parent: Element): void {
    this.expr(node, this.open(tag, node, parent));
  }

  private expr(node: Expression, parent: Element): void {
    this.operand(node, node.kind === "declarator" ? parent : this.open("expr", node, parent));
  }

  /** srcML knows no precedence: an expression's operands and operators are siblings. */
  private operand(node: Expression, parent: Element): void {
    if (node.kind === "declarator") this.declarator(node, parent);
    else if (node.kind === "name" || node.kind === "type") this.name(node, parent);
    else if (node.kind === "member" || node.kind === "index") {
      this.access(node, isNamePath(node) ? this.open("name", node, parent) : parent);
    } else if (node.kind === "call") this.call(node, parent);
    else if (node.kind === "new") {
      const call = this.open("call", span(node.first + 1, node.last), this.open("new", node, parent));
      const bracket = this.tokens.slice(node.first, node.last).findIndex(({ text }) => text === "(" || text === "[");
      const first = bracket < 0 ? node.last + 1 : node.first + bracket;
      this.name(span(node.first + 1, first - 1), call);
      this.arguments(node.arguments, span(first, node.last), call);
    } else if (node.kind === "unary" && node.operator === "sizeof") {
      this.arguments([node.operand], node.operand, this.open("sizeof", node, parent));
    } else if (node.kind === "conditional") {
      const ternary = this.open("ternary", node, parent);
      this.wrapped("condition", node.condition, ternary);
      if (node.consequence) this.wrapped("then", node.consequence, ternary);
      this.wrapped("else", node.alternative, ternary);
    } else if (node.kind === "lambda") {
      const lambda = this.open("lambda", node, parent);
      this.parameters(node.parameters, span(node.first, node.body.first - 1), lambda);
      this.block(node.body, lambda);
    } else if (node.kind === "embedded") this.statement(node.body, parent);
    else if (node.kind === "class") this.open("class", node, parent);
    else for (const child of childrenOf(node)) this.operand(child as Expression, parent);
  }

  private access(node: Expression, parent: Element): void {
    if (node.kind === "member" || node.kind === "index") this.access(node.object, parent);
    else if (node.kind !== "name") this.operand(node, parent);
    if (node.kind === "index") this.wrapped("index", node.index, parent);
  }

  /** In `f(x).g(y)`, the two calls are siblings. */
  private call(node: Call, parent: Element): void {
    const { callee } = node;
    const isChained = callee.kind === "member" && !isNamePath(callee);
    const call = this.open("call", span(isChained ? callee.last : node.first, node.last), parent);
    if (isChained) this.operand(callee.object, parent);
    else this.operand(callee, call);
    this.arguments(node.arguments, span(callee.last + 1, node.last), call);
  }

  private arguments(values: readonly Expression[], brackets: Span, parent: Element): void {
    const list = this.open("argument_list", brackets, parent);
    for (const value of values) this.wrapped("argument", value, list);
  }
}
