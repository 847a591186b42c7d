import type { TokenKind } from "../../code/source/syntax.js";
import { KEYWORDS } from "../../code/source/tokens/keywords.js";
import { type Directive, lex } from "../../code/source/tokens/lexer.js";

export type Dialect = "c" | "cpp";

export interface Macro {
  readonly name: string;
  /** Absent for one that takes no arguments. The last of a variadic one takes the rest. */
  readonly parameters: readonly string[] | undefined;
  readonly isVariadic: boolean;
  readonly body: readonly string[];
}

export function isWord(text: string): boolean {
  const code = text.charCodeAt(0);
  const isLetter = (code >= 97 && code <= 122) || (code >= 65 && code <= 90) || code === 95 || code === 36;
  return (isLetter || code > 127) && !text.endsWith('"') && !text.endsWith("'");
}

/** A directive keeps only its tokens' text. */
export function kindOf(text: string, dialect: Dialect): TokenKind {
  if (isWord(text)) return KEYWORDS[dialect].has(text) ? "keyword" : "identifier";
  if (/^\.?\d/.test(text)) return "number";
  return text.endsWith('"') ? "string" : text.endsWith("'") ? "character" : "punctuation";
}

/** The lexer gives `##` as two tokens. */
function bodyOf(words: readonly string[], first: number): string[] {
  if (!words.includes("#")) return words.slice(first);
  const body: string[] = [];
  for (let at = first; at < words.length; at++) {
    const isPaste = words[at] === "#" && words[at + 1] === "#";
    body.push(isPaste ? "##" : words[at]);
    if (isPaste) at++;
  }
  return body;
}

/** Reads a `#define`. */
export function macroOf({ words, takesArguments }: Directive): Macro | undefined {
  const name = words[1];
  if (name === undefined || !isWord(name)) return undefined;
  if (!takesArguments) return { name, parameters: undefined, isVariadic: false, body: bodyOf(words, 2) };
  const close = words.indexOf(")");
  if (close < 0) return undefined;
  const parameters = words.slice(3, close).filter(isWord);
  const isVariadic = words[close - 1] === "...";
  if (isVariadic && !isWord(words[close - 2])) parameters.push("__VA_ARGS__");
  return { name, parameters, isVariadic, body: bodyOf(words, close + 1) };
}

/** Reads what follows a compiler's `-D`: `NAME`, `NAME=value` or `NAME(x)=value`. */
export function macroFrom(definition: string): Macro | undefined {
  const text = definition.includes("=") ? definition.replace("=", " ") : `${definition} 1`;
  return macroOf(lex(`#define ${text}`, "c").directives[0]);
}

/** The name that a macro only passes on to: `g` for `#define f g` and for `#define f(a, b) g(a, b)`. */
export function aliasedBy({ parameters, body }: Macro): string | undefined {
  const call = parameters ? 2 + Math.max(0, 2 * parameters.length - 1) : 0;
  if (body.length !== 1 + call || !isWord(body[0])) return undefined;
  return !parameters || body.slice(1).join("") === `(${parameters.join()})` ? body[0] : undefined;
}

/** The position of the bracket that closes the one at `open`, or the length if none does. */
export function closingOf(words: readonly string[], open: number): number {
  let depth = 0;
  for (let at = open; at < words.length; at++) {
    if (words[at] === "(") depth++;
    else if (words[at] === ")" && --depth === 0) return at;
  }
  return words.length;
}
