import { lex } from "../../../code/source/tokens/lexer.js";
import type { Sample } from "../samples.js";

export const TOKEN_TYPES = ["code", "separators", "comments", "imports"] as const;
export type TokenType = (typeof TOKEN_TYPES)[number];

/** A type and a text, such as `comments fix`. The same word in a comment and in code is two different tokens. */
export type Token = `${TokenType} ${string}`;

export function typeOf(token: Token): TokenType {
  return token.slice(0, token.indexOf(" ")) as TokenType;
}

export function textOf(token: Token): string {
  return token.slice(token.indexOf(" ") + 1);
}

const LINE_BREAK: Token = "separators \\n";
const SEPARATORS: ReadonlySet<string> = new Set("(){}[],;");
/** A word of a name, a run of digits or one sign. */
const PIECE = /\p{Lu}?\p{Ll}+|\p{Lu}+(?!\p{Ll})|\p{L}+|\d+|[^\s_]/gu;
/** What the lexer passes over: a comment, an include, a line end, or a stretch of another preprocessor line. */
const BETWEEN =
  /(?<comment>\/\*.*?(?:\*\/|$)|\/\/[^\r\n]*)|(?<include>#[ \t]*include[ \t]*[<"][^\r\n>"]*[>"])|(?<end>[\r\n])|"[^"\r\n]*"|\w+|\S/gsu;

/** Told of each token, with the offset at which its name, literal or comment's word starts. */
type Visit = (token: Token, offset: number) => void;

function scan(text: string, language: Sample["language"], visit: Visit, only?: TokenType): void {
  let lineHasCode = false;
  const split = (type: TokenType, part: string, offset: number): void => {
    const isSeparator = type === "code" && SEPARATORS.has(part);
    lineHasCode ||= type === "code";
    for (const piece of part.matchAll(PIECE)) {
      visit(`${only ?? (isSeparator ? "separators" : type)} ${piece[0].toLowerCase()}`, offset + piece.index);
    }
  };
  const between = (from: number, to: number): void => {
    for (const { 0: part, index, groups } of text.slice(from, to).matchAll(BETWEEN)) {
      if (!groups?.end) split(groups?.comment ? "comments" : groups?.include ? "imports" : "code", part, from + index);
      // A line with only a comment leaves no break, which would give the comment away once it was removed.
      else if (lineHasCode && !only) visit(LINE_BREAK, from + index);
      if (groups?.end) lineHasCode = false;
    }
  };
  let done = 0;
  for (const { kind, text: part, offset } of lex(text, language === "header" ? "cpp" : language).tokens) {
    if (offset > done) between(done, offset);
    if (kind === "punctuation") visit(`${only ?? (SEPARATORS.has(part) ? "separators" : "code")} ${part}`, offset);
    else split("code", part, offset);
    lineHasCode = true;
    done = offset + part.length;
  }
  between(done, text.length);
}

function eachToken(sample: Sample, visit: (token: Token, text: string, offset: number) => void): void {
  const { imports = "", code, context = "", language } = sample;
  scan(imports, language, (token, offset) => visit(token, imports, offset), "imports");
  for (const text of [code, context]) scan(text, language, (token, offset) => visit(token, text, offset));
}

/** A sample's imports, code and context, in that order. Names, literals and comments are split into lower-case words. */
export function tokensOf(sample: Sample): Token[] {
  const tokens: Token[] = [];
  eachToken(sample, (token) => tokens.push(token));
  return tokens;
}

/** The first line on which a sample has the token, cut to `reach` characters on either side of it. */
export function lineWith(sample: Sample, wanted: Token, reach: number = 60): string | undefined {
  let line: string | undefined;
  eachToken(sample, (token, text, offset) => {
    if (token !== wanted || line !== undefined) return;
    const before = text.slice(Math.max(0, offset - reach), offset).split(/[\r\n]/);
    line = `${before.at(-1)}${text.slice(offset, offset + reach).split(/[\r\n]/)[0]}`.trim();
  });
  return line;
}
