import { childrenOf } from "../source/children.js";
import type { Block, Language, SourceFunction, Span, Syntax, Token } from "../source/syntax.js";
import type { Edit, Piece, Range } from "./edits.js";
import type { FileFacts } from "./file.js";

/** A node and everything under it, parents first. */
export function descendants(root: Syntax): Syntax[] {
  const found: Syntax[] = [];
  for (const pending = [root]; pending.length > 0; ) {
    const node = pending.pop() as Syntax;
    found.push(node);
    const children = childrenOf(node);
    for (let at = children.length - 1; at >= 0; at--) pending.push(children[at]);
  }
  return found;
}

/** One function of a draft, as the rules see it. */
export class Subject {
  readonly tokens: readonly Token[];
  readonly language: Language;
  readonly java: boolean;
  /** The nodes that may be rewritten: not those in a macro's arguments, beside an opaque macro or in a construct with no tree. */
  readonly nodes: Syntax[] = [];
  /** Words in the function's directives, and in the `#if` arms that its tree leaves out. */
  readonly hidden: ReadonlySet<string>;
  private readonly afterDirective: ReadonlySet<number>;
  private readonly parents = new Map<Syntax, Syntax>();

  constructor(
    readonly source: SourceFunction,
    private readonly draftText: string,
    readonly file: FileFacts,
  ) {
    this.tokens = source.tokens;
    this.language = source.language;
    this.java = source.language === "java";
    const { afterDirective, hidden } = file.preprocessed(draftText, source.tokens);
    this.afterDirective = afterDirective;
    this.hidden = hidden;
    for (const pending: Syntax[] = [source.body]; pending.length > 0; ) {
      const node = pending.pop() as Syntax;
      this.nodes.push(node);
      const children = this.openChildren(node);
      for (let at = children.length - 1; at >= 0; at--) {
        this.parents.set(children[at], node);
        pending.push(children[at]);
      }
    }
  }

  private openChildren(node: Syntax): readonly Syntax[] {
    if (node.kind === "opaque" || node.kind === "case" || this.isMacroCall(node)) return [];
    if (node.kind === "unary" && node.operator === "sizeof") return [];
    const own = "head" in node ? node.head : "expressions" in node || node.kind === "return" ? node : undefined;
    const closed = own !== undefined && (this.hasMacroHead(node) || !this.isPlain(own));
    return closed ? childrenOf(node).filter(({ first }) => first < own.first || first > own.last) : childrenOf(node);
  }

  text(at: number): string {
    return this.tokens[at]?.text ?? "";
  }

  parent(node: Syntax): Syntax | undefined {
    return this.parents.get(node);
  }

  someToken({ first, last }: Span, test: (text: string, at: number) => boolean): boolean {
    for (let at = first; at <= last; at++) if (test(this.tokens[at].text, at)) return true;
    return false;
  }

  isMacroCall(node: Syntax): boolean {
    return node.kind === "call" && node.callee.kind === "name" && this.file.macros.isMacro(node.callee.text);
  }

  hasMacroHead(node: Syntax): boolean {
    return (node.kind === "foreach" || node.kind === "if") && this.tokens[node.first].kind !== "keyword";
  }

  /** Not an empty statement, a constructor's initialisers or an `#if`'s arm, which are blocks in the tree too. */
  isBraced(node: Syntax | undefined): node is Block {
    if (node?.kind !== "block" || this.parent(node)?.kind === "alternatives") return false;
    return this.text(node.first) === "{" && this.text(node.last) === "}";
  }

  /** The last statement of GNU's `({ … })` is its value. */
  givesValue(statement: Syntax): boolean {
    let [node, parent] = [statement, this.parent(statement)];
    while (parent?.kind === "labelled") [node, parent] = [parent, this.parent(parent)];
    return parent?.kind === "block" && parent.body.at(-1) === node && this.parent(parent)?.kind === "embedded";
  }

  /** A directive or `_Pragma` stands in the span or just before it. */
  hasDirective(span: Span): boolean {
    if (this.text(span.first - 4) === "_Pragma") return true;
    return (
      this.afterDirective.size > 0 && this.someToken(span, (_, at) => this.afterDirective.has(this.tokens[at].offset))
    );
  }

  /** The compiler reads these tokens as the tree does: no directive and no opaque macro is among them. */
  isPlain(span: Span): boolean {
    const { macros } = this.file;
    return !this.hasDirective(span) && (macros.isEmpty || !this.someToken(span, (text) => macros.isOpaque(text)));
  }

  /** A statement in a list that can become several, or none. */
  standsInList(statement: Syntax): boolean {
    const before = this.text(statement.first - 1);
    return this.isBraced(this.parent(statement)) && /^[;{}:]$/.test(before) && !this.givesValue(statement);
  }

  /** Such a function may be refused an uninitialised variable, or any variable. */
  isConstexpr(): boolean {
    return this.language === "cpp" && this.someToken(this.source.signature, (text) => /const(?:expr|eval)/i.test(text));
  }

  /** No space parts a token from the one before. */
  touchesPrevious(at: number): boolean {
    return this.range({ first: at - 1, last: at - 1 }).end === this.tokens[at].offset;
  }

  range({ first, last }: Span): Range {
    return { start: this.tokens[first].offset, end: this.tokens[last].offset + this.tokens[last].text.length };
  }

  replace(span: Span, ...pieces: Piece[]): Edit {
    return { ...this.range(span), pieces };
  }

  /** A line end, then the indentation of a token's line and `depth` levels more. */
  newLine(at: number, depth = 0): string {
    const { offset, column } = this.tokens[at];
    const indent = /^[ \t]*/.exec(this.draftText.slice(offset - column + 1, offset))?.[0] ?? "";
    return this.file.lineEnd + indent + (indent.includes("\t") ? "\t" : "    ").repeat(depth);
  }
}
