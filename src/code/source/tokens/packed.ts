import type { Token, TokenKind } from "../syntax.js";

const KINDS: readonly TokenKind[] = ["punctuation", "identifier", "keyword", "number", "string", "character"];
const KIND_BITS = 3;
const KIND_MASK = (1 << KIND_BITS) - 1;
/** Of each token: its offset, its line, and its column with its kind. */
const WIDTH = 3;

/** The tokens from `first` up to `end`. */
interface Range {
  readonly first: number;
  readonly end: number;
}

/** Tokens that are kept for long, in a fifth of the memory of their objects. Each read makes new ones. */
export class PackedTokens {
  readonly length: number;

  private constructor(
    /** With `places`, those of other tokens too. */
    readonly texts: readonly string[],
    private readonly numbers: Int32Array,
    /** Of the few that span lines. */
    private readonly endLines: ReadonlyMap<number, number> | undefined,
    /** Where each stands in the arrays, if those hold others too. */
    private readonly places?: Int32Array,
  ) {
    this.length = (places ?? texts).length;
  }

  static of(tokens: readonly Token[]): PackedTokens {
    const texts = new Array<string>(tokens.length);
    const numbers = new Int32Array(WIDTH * tokens.length);
    let endLines: Map<number, number> | undefined;
    for (let at = 0; at < tokens.length; at++) {
      const { kind, text, offset, line, endLine, column } = tokens[at];
      let code = 0;
      while (KINDS[code] !== kind) code++;
      texts[at] = text;
      numbers[WIDTH * at] = offset;
      numbers[WIDTH * at + 1] = line;
      numbers[WIDTH * at + 2] = (column << KIND_BITS) | code;
      if (endLine !== line) endLines = (endLines ?? new Map()).set(at, endLine);
    }
    return new PackedTokens(texts, numbers, endLines);
  }

  /** Those in the ranges, which are in order and do not overlap. */
  within(ranges: readonly Range[]): PackedTokens {
    const count = ranges.reduce((sum, { first, end }) => sum + end - first, 0);
    if (count === this.length) return this;
    const places = new Int32Array(count);
    let filled = 0;
    for (const { first, end } of ranges) for (let at = first; at < end; at++) places[filled++] = this.placeOf(at);
    return new PackedTokens(this.texts, this.numbers, this.endLines, places);
  }

  offsetAt(at: number): number {
    return this.numbers[WIDTH * this.placeOf(at)];
  }

  lineAt(at: number): number {
    return this.numbers[WIDTH * this.placeOf(at) + 1];
  }

  columnAt(at: number): number {
    return this.numbers[WIDTH * this.placeOf(at) + 2] >> KIND_BITS;
  }

  kindAt(at: number): TokenKind {
    return KINDS[this.numbers[WIDTH * this.placeOf(at) + 2] & KIND_MASK];
  }

  at(at: number): Token {
    const { numbers, endLines } = this;
    const place = this.places ? this.places[at] : at;
    const line = numbers[WIDTH * place + 1];
    const both = numbers[WIDTH * place + 2];
    return {
      kind: KINDS[both & KIND_MASK],
      text: this.texts[place],
      offset: numbers[WIDTH * place],
      line,
      endLine: endLines?.get(place) ?? line,
      column: both >> KIND_BITS,
    };
  }

  slice(first = 0, end: number = this.length): Token[] {
    const tokens: Token[] = [];
    for (let at = first; at < end; at++) tokens.push(this.at(at));
    return tokens;
  }

  private placeOf(at: number): number {
    return this.places ? this.places[at] : at;
  }
}
