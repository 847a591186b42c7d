import { words } from "./tokens/keywords.js";
import type { TokenRun } from "./tokens/run.js";

/** The grammar's input, with the tokens behind each offset in it. */
export interface Rendered {
  readonly text: string;
  readonly firstTokenAt: Int32Array;
  readonly lastTokenAt: Int32Array;
}

/** Names that only parse, or only parse rightly, under their own spelling. */
const MEANINGFUL_NAMES = words(`size_t ssize_t ptrdiff_t intptr_t uintptr_t int8_t int16_t int32_t int64_t uint8_t
  uint16_t uint32_t uint64_t __try __except __finally __leave`);

/**
 * What the grammar is shown of a function: one stock spelling for all names and for each kind of literal, and a space
 * between tokens. So its error recovery, which counts characters and lines, cannot depend on names or layout.
 * Repairs edit this view, and never the tokens.
 */
export class Rendering {
  private readonly spellings: (string | undefined)[];
  private readonly covers = new Map<number, number>();
  private readonly before = new Map<number, string>();
  private readonly after = new Map<number, string>();

  constructor(
    readonly run: TokenRun,
    private readonly first: number,
  ) {
    this.spellings = new Array(run.length).fill(undefined);
  }

  /** Shows the span as one piece of text, or hides it if that is empty. */
  replace(first: number, last: number, text: string): void {
    this.spellings.fill("", first, last + 1);
    if (first > last || first >= this.run.length) return;
    this.spellings[first] = text;
    if (last > first) this.covers.set(first, Math.min(last, this.run.length - 1));
  }

  hide(first: number, last: number): void {
    this.replace(first, last, "");
  }

  isEdited(at: number): boolean {
    return this.spellings[at] !== undefined;
  }

  isHidden(at: number): boolean {
    return this.spellings[at] === "";
  }

  insertBefore(at: number, text: string): void {
    this.before.set(at, (this.before.get(at) ?? "") + text);
  }

  insertAfter(at: number, text: string): void {
    this.after.set(at, text + (this.after.get(at) ?? ""));
  }

  render(): Rendered {
    const pieces: string[] = [];
    const lastTokens: number[] = [];
    const firstTokens: number[] = [];
    const inserted = this.before.size + this.after.size > 0;
    for (let at = this.first; at < this.run.length; at++) {
      let piece = this.spellings[at];
      const last = piece ? (this.covers.get(at) ?? at) : at;
      piece ??= this.stockSpelling(at);
      if (inserted) piece = (this.before.get(at) ?? "") + piece + (this.after.get(at) ?? "");
      if (piece === "") continue;
      pieces.push(piece);
      firstTokens.push(at);
      lastTokens.push(last);
    }
    const text = pieces.join(" ");
    const firstTokenAt = new Int32Array(text.length + 2);
    const lastTokenAt = new Int32Array(text.length + 2);
    let offset = 0;
    for (let piece = 0; piece < pieces.length; piece++) {
      for (const end = offset + pieces[piece].length; offset <= end; offset++) {
        firstTokenAt[offset] = firstTokens[piece];
        lastTokenAt[offset] = lastTokens[piece];
      }
    }
    return { text, firstTokenAt, lastTokenAt };
  }

  private stockSpelling(at: number): string {
    const { kind, text } = this.run.tokens[at];
    if (kind === "identifier") return MEANINGFUL_NAMES.has(text) ? text : "x";
    // Literals are told apart by their tokens later, and a digit is the cheapest to parse.
    return kind === "keyword" || kind === "punctuation" ? text : "0";
  }
}
