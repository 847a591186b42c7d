import { looksLikeCpp } from "./c/dialect.js";
import { LimitError } from "./limits.js";
import { discardParser, parserFor } from "./parsers.js";
import type { Language, SourceFunction } from "./syntax.js";
import { unclosedConditionals } from "./tokens/conditionals.js";
import { type Lexed, lex } from "./tokens/lexer.js";
import { type Definition, parseDefinition, SourceUnit, startOf } from "./unit.js";

export interface SkippedFunction {
  readonly name: string;
  readonly line: number;
  readonly reason: string;
}

export interface ParsedSource {
  readonly language: Language;
  /** In source order. */
  readonly functions: SourceFunction[];
  /** Functions past a limit, and what the file never closes. */
  readonly skipped: SkippedFunction[];
}

export function unclosedIn(lexed: Lexed): SkippedFunction[] {
  return [...lexed.unclosed, ...unclosedConditionals(lexed)].map(({ what, line }) => ({
    name: `(${what})`,
    line,
    reason: "it is never closed, so the code after it may be misread",
  }));
}

/** Parses those of a file's functions that are wanted. */
export async function parseUnit(
  unit: SourceUnit,
  isWanted: (definition: Definition) => boolean,
): Promise<ParsedSource> {
  const { language } = unit;
  const functions: SourceFunction[] = [];
  const skipped: SkippedFunction[] = unclosedIn(unit.lexed);
  const definitions = unit.definitions.filter(isWanted);
  if (definitions.length === 0) return { language, functions, skipped };
  const parser = await parserFor(language);
  for (const definition of definitions) {
    try {
      functions.push(parseDefinition(definition, parser));
    } catch (error) {
      if (error instanceof WebAssembly.RuntimeError) discardParser(language);
      if (!(error instanceof LimitError)) throw error;
      skipped.push({ name: definition.site.name, line: startOf(definition).line, reason: error.message });
    }
  }
  return { language, functions: functions.sort((a, b) => a.tokens[0].offset - b.tokens[0].offset), skipped };
}

/** Only the functions that start before the offset `end` are parsed. */
function parseLexed(lexed: Lexed, language: Language, end: number): Promise<ParsedSource> {
  return parseUnit(new SourceUnit(lexed, language), (definition) => startOf(definition).offset < end);
}

function countPartial({ functions }: ParsedSource): number {
  return functions.filter((found) => found.parse === "partial").length;
}

/** Parses what `lexAs` gives for a file. With `"header"`, the tokens decide between C and C++. */
export async function parseTokens(
  lexAs: (language: Language) => Lexed,
  language: Language | "header",
  end: number = Infinity,
): Promise<ParsedSource> {
  if (language !== "header") return parseLexed(lexAs(language), language, end);
  const asC = lexAs("c");
  if (looksLikeCpp(asC.tokens)) return parseTokens(lexAs, "cpp", end);
  const c = await parseLexed(asC, "c", end);
  if (countPartial(c) === 0) return c;
  const cpp = await parseTokens(lexAs, "cpp", end);
  return countPartial(cpp) < countPartial(c) && cpp.functions.length >= c.functions.length ? cpp : c;
}

/** Finds and parses the functions in a file's text. With `"header"`, the text decides between C and C++. */
export function parseSource(text: string, language: Language | "header"): Promise<ParsedSource> {
  return parseTokens((chosen) => lex(text, chosen), language);
}

/**
 * Parses a function as data sets store it. Of several in the text, such as those nested in it, this is the longest.
 * `context` is source that stands in the same file.
 */
export async function parseLoneFunction(
  text: string,
  language: Language | "header",
  context?: string,
): Promise<SourceFunction | undefined> {
  const whole = context ? `${text}\n${context}` : text;
  const { functions } = await parseTokens((chosen) => lex(whole, chosen), language, text.length);
  return functions.sort((a, b) => b.tokens.length - a.tokens.length)[0];
}
