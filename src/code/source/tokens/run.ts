import type { Span, Token } from "../syntax.js";

const OPENERS: Readonly<Record<string, string>> = { ")": "(", "]": "[", "}": "{" };
/** Bounds the look-ahead, so that a long chain of comparisons stays linear. */
const LONGEST_TYPE_ARGUMENTS = 2000;

/**
 * Pairs brackets. A brace closes any round or square bracket left open inside it, so one typo cannot unbalance the
 * rest of a file. A bracket with no partner is its own.
 */
function pairBrackets(tokens: readonly Token[]): Int32Array {
  const partners = new Int32Array(tokens.length);
  const open: number[] = [];
  for (let at = 0; at < tokens.length; at++) {
    partners[at] = at;
    const { kind, text } = tokens[at];
    if (kind !== "punctuation") continue;
    if (text === "(" || text === "[" || text === "{") open.push(at);
    else if (text === ")" || text === "]" || text === "}") {
      while (text === "}" && open.length > 0 && tokens[open[open.length - 1]].text !== "{") open.pop();
      const opener = open[open.length - 1];
      if (open.length === 0 || tokens[opener].text !== OPENERS[text]) continue;
      open.pop();
      partners[opener] = at;
      partners[at] = opener;
    }
  }
  return partners;
}

/** Tokens with their brackets paired. Reading past either end is safe. */
export class TokenRun {
  readonly length: number;
  private readonly partners: Int32Array;

  constructor(readonly tokens: readonly Token[]) {
    this.length = tokens.length;
    this.partners = pairBrackets(tokens);
  }

  text(at: number): string {
    return at >= 0 && at < this.length ? this.tokens[at].text : "";
  }

  kind(at: number): Token["kind"] | undefined {
    return at >= 0 && at < this.length ? this.tokens[at].kind : undefined;
  }

  isIdentifier(at: number): boolean {
    return this.kind(at) === "identifier";
  }

  isWord(at: number): boolean {
    const kind = this.kind(at);
    return kind === "identifier" || kind === "keyword";
  }

  partner(at: number): number {
    return at >= 0 && at < this.length ? this.partners[at] : at;
  }

  /** The position after this token or, if it opens a bracket, after that bracket's end. */
  next(at: number): number {
    return Math.max(at, this.partner(at)) + 1;
  }

  /** The position after the type arguments that open at `at`; `at` itself if none do. */
  afterTypeArguments(at: number): number {
    if (this.text(at) !== "<") return at;
    let depth = 0;
    for (let inner = at; inner < at + LONGEST_TYPE_ARGUMENTS; inner = this.next(inner)) {
      const text = this.text(inner);
      if (text === "" || text === ";" || text === "{" || text === "}" || text === ")" || text === "]") break;
      if (text === "<" && (inner === at || this.isWord(inner - 1) || this.text(inner - 1) === ".")) depth++;
      else if (text === ">" || text === ">>" || text === ">>>") depth -= text.length;
      if (depth <= 0) return inner + 1;
    }
    return at;
  }

  /** The first `text` in the span that is outside brackets, or -1. */
  find(text: string, first: number, last: number): number {
    for (let at = first; at <= last; at = this.next(at)) if (this.text(at) === text) return at;
    return -1;
  }

  /** The parts between commas that are outside brackets and, if asked, outside type arguments. */
  split(first: number, last: number, typeArguments: boolean): Span[] {
    const parts: Span[] = [];
    let start = first;
    for (let at = first; at <= last; ) {
      if (this.text(at) === ",") {
        parts.push({ first: start, last: at - 1 });
        start = at + 1;
      }
      at = Math.max(this.next(at), typeArguments ? this.afterTypeArguments(at) : at);
    }
    if (first <= last) parts.push({ first: start, last });
    return parts;
  }

  /** The span's text with a space only between words. */
  join(first: number, last: number): string {
    let joined = this.text(first);
    for (let at = first + 1; at <= last; at++)
      joined += (this.isWord(at - 1) && this.isWord(at) ? " " : "") + this.text(at);
    return joined;
  }
}
