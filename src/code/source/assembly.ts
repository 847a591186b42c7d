import type { GrammarNode } from "./grammar.js";
import { MAX_SYNTAX_DEPTH } from "./limits.js";
import type { Rendered } from "./rendering.js";

export interface Pieces {
  /** The tree of a text that is one statement or declaration, with offsets into that text for its spans. */
  statementIn(text: string): GrammarNode | null;
}

const KEYWORD = /(?:if|else|for|while|switch|do|case|default)\b|x :(?!:)/y;
/** Stands for the statement after a head. */
const STAND_IN = " { }";
/** These end in another statement, which may go on past the first semicolon. */
const OPEN_ENDED = /^(?:attributed|labeled)_statement$/;

/** Thrown where only the grammar, given the whole body, can tell what the tree is. */
const UNSURE = Symbol("unsure");

/** Reads how the statements of C or C++ nest, and takes the tree of each head and plain statement from its pieces. */
class Assembler {
  private readonly text: string;
  private at = 0;
  /** The offset after what was read last. */
  private end = 0;

  constructor(
    private readonly input: Rendered,
    private readonly pieces: Pieces,
  ) {
    this.text = input.text;
  }

  root(): GrammarNode {
    const body = this.block(null, 1);
    if (this.at < this.text.length) throw UNSURE;
    return this.node("translation_unit", null, 0, [body]);
  }

  private block(field: string | null, depth: number): GrammarNode {
    const start = this.at;
    if (this.text[start] !== "{") throw UNSURE;
    this.pass(start + 1);
    const items: GrammarNode[] = [];
    while (this.text[this.at] !== "}") items.push(this.item(null, depth + 1));
    this.pass(this.at + 1);
    return this.node("compound_statement", field, start, items);
  }

  private item(field: string | null, depth: number): GrammarNode {
    if (depth > MAX_SYNTAX_DEPTH) throw UNSURE;
    if (this.text[this.at] === "{") return this.block(field, depth);
    switch (this.keyword()) {
      case "":
        return this.plain(field, depth);
      case "else":
        throw UNSURE;
      case "do":
        return this.doLoop(field, depth);
      case "case":
      case "default":
      case "x :":
        return this.headed(field, this.after(":"), depth);
      default:
        return this.headed(field, this.after(")"), depth);
    }
  }

  /** A branch or a loop's body. The grammars read some declarations as expressions there. */
  private statement(field: string | null, depth: number): GrammarNode {
    const item = this.item(field, depth);
    if (!item.type.endsWith("_statement") || item.type === "case_statement") throw UNSURE;
    return item;
  }

  private plain(field: string | null, depth: number): GrammarNode {
    const start = this.at;
    this.pass(this.after(";"));
    const piece = this.pieces.statementIn(this.text.slice(start, this.end));
    if (!piece || OPEN_ENDED.test(piece.type)) throw UNSURE;
    return this.placed(piece, field, start, depth);
  }

  private headed(field: string | null, headEnd: number, depth: number): GrammarNode {
    const start = this.at;
    const piece = this.pieces.statementIn(this.text.slice(start, headEnd) + STAND_IN);
    const standIn = piece?.children[piece.children.length - 1];
    if (!piece || standIn?.first !== headEnd + 1 - start) throw UNSURE;
    const { type } = piece;
    const children = this.allPlaced(piece.children, piece.children.length - 1, start, depth + 1);
    this.pass(headEnd);
    if (type === "switch_statement") children.push(this.block(standIn.field, depth + 1));
    else if (type === "case_statement") this.addCaseItems(children, depth + 1);
    else children.push(this.statement(standIn.field, depth + 1));
    if (type === "if_statement" && this.keyword() === "else") {
      const clause = this.at;
      this.pass(clause + "else".length);
      children.push(this.node("else_clause", "alternative", clause, [this.statement(null, depth + 2)]));
    }
    return this.node(type, field, start, children);
  }

  /** The grammars allow fewer things after a `case` than in a block. */
  private addCaseItems(items: GrammarNode[], depth: number): void {
    for (let next = this.keyword(); next !== "case" && next !== "default"; next = this.keyword()) {
      if (this.text[this.at] === "}") return;
      const item = this.item(null, depth);
      if (!item.type.endsWith("_statement") && item.type !== "declaration") throw UNSURE;
      items.push(item);
    }
  }

  private doLoop(field: string | null, depth: number): GrammarNode {
    const start = this.at;
    this.pass(start + "do".length);
    const body = this.statement("body", depth + 1);
    const [opening, tail] = [`do${STAND_IN} `, this.at];
    this.pass(this.after(";"));
    const piece = this.pieces.statementIn(opening + this.text.slice(tail, this.end));
    if (piece?.type !== "do_statement") throw UNSURE;
    const test = piece.children[1];
    return this.node(piece.type, field, start, [body, this.placed(test, test.field, tail - opening.length, depth + 1)]);
  }

  private keyword(): string {
    KEYWORD.lastIndex = this.at;
    return KEYWORD.test(this.text) ? this.text.slice(this.at, KEYWORD.lastIndex) : "";
  }

  /** The offset after the next `mark` that leaves no bracket open. */
  private after(mark: string): number {
    const { text } = this;
    let open = 0;
    for (let at = this.at; at < text.length && open >= 0; at++) {
      const character = text[at];
      if (character === "(" || character === "{") open++;
      else if (character === ")" || character === "}") open--;
      else if (character === ":" && text[at + 1] === ":") {
        at++;
        continue;
      }
      if (character === mark && open === 0) return at + 1;
    }
    throw UNSURE;
  }

  private pass(end: number): void {
    this.end = end;
    this.at = end;
    while (this.at < this.text.length && this.text[this.at] === " ") this.at++;
  }

  /** A node from `start` to what was read last. */
  private node(type: string, field: string | null, start: number, children: readonly GrammarNode[]): GrammarNode {
    return { type, field, first: this.input.firstTokenAt[start], last: this.input.lastTokenAt[this.end], children };
  }

  /** A copy of a tree of offsets, moved by `shift`, with tokens for its offsets. */
  private placed(node: GrammarNode, field: string | null, shift: number, depth: number): GrammarNode {
    if (depth > MAX_SYNTAX_DEPTH) throw UNSURE;
    const { type, first, last, children } = node;
    return {
      type,
      field,
      first: this.input.firstTokenAt[first + shift],
      last: this.input.lastTokenAt[last + shift],
      children: children.length === 0 ? children : this.allPlaced(children, children.length, shift, depth + 1),
    };
  }

  private allPlaced(nodes: readonly GrammarNode[], count: number, shift: number, depth: number): GrammarNode[] {
    const copies = nodes.slice(0, count);
    for (let at = 0; at < count; at++) copies[at] = this.placed(nodes[at], nodes[at].field, shift, depth);
    return copies;
  }
}

/** The tree that the grammar would give a body, or undefined unless every piece parses cleanly and finds its place. */
export function assemble(input: Rendered, pieces: Pieces): GrammarNode | undefined {
  try {
    return new Assembler(input, pieces).root();
  } catch (error) {
    if (error === UNSURE) return undefined;
    throw error;
  }
}
