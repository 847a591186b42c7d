import { firstWhere } from "../../base/search.js";
import type { Token } from "../../code/source/syntax.js";
import { neutralise } from "../common/terminal.js";
import { INKS, type SourceLine } from "./page/data.js";

type Ink = (typeof INKS)[number];

const WIDEST_LINE = 2000;

function inkOf({ kind }: Token, next: Token | undefined): Ink {
  if (kind === "keyword" || kind === "number") return kind;
  if (kind === "string" || kind === "character") return "literal";
  return kind === "identifier" && next?.text === "(" ? "call" : "plain";
}

/** A file, coloured by the scanner's own tokens. Comments and directives are what lies between them. Markup has none. */
export class ColouredSource {
  private readonly starts: number[];
  private readonly inks: Uint8Array;

  constructor(
    private readonly text: string,
    tokens?: readonly Token[],
  ) {
    this.starts = [0, ...Array.from(text.matchAll(/\r\n?|\n/g), (end) => end.index + end[0].length)];
    this.inks = new Uint8Array(text.length).fill(INKS.indexOf(tokens ? "aside" : "plain"));
    for (const [at, token] of tokens?.entries() ?? []) {
      this.inks.fill(INKS.indexOf(inkOf(token, tokens?.[at + 1])), token.offset, token.offset + token.text.length);
    }
  }

  lineAt(offset: number): number {
    return firstWhere(this.starts, (start) => start > offset);
  }

  textOf(first: number, last: number): string {
    return this.text.slice(this.starts[first - 1], this.starts[last]);
  }

  /** Those of these lines that the file has, in order. */
  lines(numbers: Iterable<number>): SourceLine[] {
    return [...new Set(numbers)]
      .filter((number) => number >= 1 && number <= this.starts.length)
      .sort((a, b) => a - b)
      .map((number) => this.line(number));
  }

  private line(number: number): SourceLine {
    const start = this.starts[number - 1];
    const whole = this.text.slice(start, this.starts[number]).trimEnd();
    const pieces: { ink: number; text: string }[] = [];
    for (let at = 0; at < Math.min(whole.length, WIDEST_LINE); at++) {
      const [last, ink] = [pieces.at(-1), this.inks[start + at]];
      if (last && (last.ink === ink || whole[at] === " " || whole[at] === "\t")) last.text += whole[at];
      else pieces.push({ ink, text: whole[at] });
    }
    if (whole.length > WIDEST_LINE) pieces.push({ ink: INKS.indexOf("aside"), text: "…" });
    // A bidirectional control would show the code in another order than the compiler reads it.
    const texts = pieces.map(({ text }) => text.replace(/[^\t]+/g, neutralise));
    return [number, texts.join(""), ...pieces.map(({ ink }, at) => texts[at].length * INKS.length + ink)];
  }
}
