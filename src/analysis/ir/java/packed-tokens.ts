import type { Span, Token, TokenKind } from "../../../code/source/syntax.js";
import { TokenRun } from "../../../code/source/tokens/run.js";

const KINDS: readonly TokenKind[] = ["punctuation", "identifier", "keyword", "number", "string", "character"];
const WIDTH = 3;
const LINE_END = /\r\n?|\n/g;
const KIND_BITS = 3;
const KIND_MASK = (1 << KIND_BITS) - 1;

/** A file's tokens with no object for each. They take a quarter of the memory, so a large project's need not be dropped. */
export class PackedTokens extends TokenRun {
  override readonly tokens: readonly never[] = [];
  readonly texts: readonly string[];
  /** For each token its line, its column with its kind, and its offset. */
  private readonly numbers: Uint32Array;

  constructor(tokens: readonly Token[]) {
    super(tokens);
    const texts: string[] = new Array(tokens.length);
    const numbers = new Uint32Array(WIDTH * tokens.length);
    for (let at = 0; at < tokens.length; at++) {
      const { kind, text, line, column, offset } = tokens[at];
      texts[at] = text;
      numbers[WIDTH * at] = line;
      numbers[WIDTH * at + 1] = (column << KIND_BITS) | (kind === "punctuation" ? 0 : KINDS.indexOf(kind));
      numbers[WIDTH * at + 2] = offset;
    }
    this.texts = texts;
    this.numbers = numbers;
  }

  override text(at: number): string {
    return at >= 0 && at < this.length ? this.texts[at] : "";
  }

  override kind(at: number): TokenKind | undefined {
    return at >= 0 && at < this.length ? KINDS[this.numbers[WIDTH * at + 1] & KIND_MASK] : undefined;
  }

  /** Past the end, that of the last token. */
  line(at: number): number {
    return this.numbers[WIDTH * Math.min(at, this.length - 1)];
  }

  column(at: number): number {
    return this.numbers[WIDTH * Math.min(at, this.length - 1) + 1] >>> KIND_BITS;
  }

  textsIn({ first, last }: Span): string[] {
    return this.texts.slice(first, last + 1);
  }

  unpacked(): Token[] {
    return this.texts.map((text, at) => {
      const kind = this.kind(at) as TokenKind;
      const line = this.line(at);
      const endLine = kind === "string" || kind === "character" ? line + (text.match(LINE_END)?.length ?? 0) : line;
      return { kind, text, offset: this.numbers[WIDTH * at + 2], line, endLine, column: this.column(at) };
    });
  }
}
