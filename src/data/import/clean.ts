import { hash } from "node:crypto";
import type { Language, Token } from "../../code/source/syntax.js";
import { lex } from "../../code/source/tokens/lexer.js";
import type { StoredRow } from "../rows.js";
import type { PipelineOptions } from "./reader.js";

/** Code with no comments or blank lines, whose spacing and indentation follow from its tokens alone. */
export interface Tidied {
  readonly text: string;
  /** The tokens, apart from all layout. Equal for two functions exactly when they are duplicates. */
  readonly spelling: string;
  /** The new number of each old line that holds a token. */
  readonly lines: ReadonlyMap<number, number>;
  /** The word before the first parenthesis, which in a function is its name. */
  readonly name?: string;
}

export interface CleanRow {
  readonly row: StoredRow;
  /** A hash of the tokens of `code`, or of `before` and of `after`, each together with the context. */
  readonly bodies: readonly string[];
  readonly name?: string;
  readonly isEmpty: boolean;
}

const MAX_INDENT = 20;
const CONTINUATIONS = /\/\*[\s\S]*?\*\/|\\[ \t]*\n/g;
const ACCESSORS = new Set([".", "->", "::"]);
const NO_SPACE_BEFORE = new Set([",", ";", ")", "]", "["]);
const NO_SPACE_AFTER = new Set(["(", "["]);

function withLineFeeds(text: string): string {
  return text.replace(/\r\n?/g, "\n");
}

function touches(left: Token, right: Token): boolean {
  if (NO_SPACE_BEFORE.has(right.text) || NO_SPACE_AFTER.has(left.text)) return true;
  if (left.kind === "identifier" || left.text === ")" || left.text === "]") {
    return ACCESSORS.has(right.text) || (right.text === "(" && left.kind === "identifier");
  }
  return right.kind === "identifier" && (ACCESSORS.has(left.text) || left.text === "@");
}

export function tidy(code: string, language?: Language): Tidied {
  const source = withLineFeeds(code);
  // The lexer keeps no places for a directive's words. With `#` disguised, they are tokens like any other.
  const { tokens } = lex(source.replaceAll("#", "`"), language === "java" ? "java" : "cpp");
  const words = tokens.map((token) => source.slice(token.offset, token.offset + token.text.length));
  const lines = new Map<number, number>();
  let text = "";
  let line = 1;
  let depth = 0;
  let inDirective = false;
  tokens.forEach((token, at) => {
    const previous: Token | undefined = tokens[at - 1];
    const gap: string =
      inDirective && previous ? source.slice(previous.offset + previous.text.length, token.offset) : "";
    const startsLine = !previous || token.line > previous.endLine;
    inDirective &&= !gap.replace(CONTINUATIONS, "").includes("\n");
    if (!inDirective && token.text === "}") depth = Math.max(0, depth - 1);
    if (previous && startsLine) {
      text += `${inDirective ? " \\" : ""}\n${"\t".repeat(Math.min(depth, MAX_INDENT))}`;
      line++;
    } else if (previous && (inDirective ? gap !== "" : !touches(previous, token))) {
      // In a directive a space has meaning: `#define F (x)` is not `#define F(x)`.
      text += " ";
    }
    inDirective ||= startsLine && words[at] === "#" && language !== "java";
    if (!inDirective && token.text === "{") depth++;
    text += words[at];
    for (let old = token.line; old <= token.endLine; old++) lines.set(old, line + old - token.line);
    line += token.endLine - token.line;
  });
  return { text, spelling: words.join(" "), lines, name: words[words.indexOf("(") - 1] };
}

/** Removes what gives a label away without being code, and moves the marked lines along. */
export function cleanRow(row: StoredRow, options: Pick<PipelineOptions, "keepComments" | "keepImports">): CleanRow {
  const clean = (code: string): Tidied => {
    const tidied = tidy(code, row.language);
    if (!options.keepComments) return tidied;
    const lines = new Map([...tidied.lines.keys()].map((line) => [line, line]));
    return { ...tidied, text: withLineFeeds(code), lines };
  };
  const context = clean(row.context ?? "");
  const extras = {
    context: context.text || undefined,
    imports: (options.keepImports && clean(row.imports ?? "").text) || undefined,
  };
  const sides = ("code" in row ? [row.code] : [row.before, row.after]).map(clean);
  const [first, second] = sides;
  const facts = {
    bodies: sides.map((side) => hash("sha256", `${side.spelling}\n${context.spelling}`, "base64")),
    name: first.name,
    isEmpty: sides.some((side) => side.spelling === ""),
  };
  if (!("code" in row)) return { ...facts, row: { ...row, ...extras, before: first.text, after: second.text } };
  const moved = (lines?: readonly number[]): number[] | undefined => {
    const kept = [...new Set(lines)].flatMap((line) => first.lines.get(line) ?? []);
    return kept.length > 0 ? kept.sort((a, b) => a - b) : undefined;
  };
  const marks = { flawLines: moved(row.flawLines), harmLines: moved(row.harmLines) };
  return { ...facts, row: { ...row, ...extras, code: first.text, ...marks } };
}
