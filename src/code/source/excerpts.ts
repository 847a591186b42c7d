import { parseLoneFunction } from "./parse.js";
import type { Language, SourceFunction } from "./syntax.js";
import { type Definition, type SourceUnit, startOf } from "./unit.js";

/** The text of one function, cut out of its file. */
export interface Excerpt {
  readonly path: string;
  readonly language: Language;
  readonly startLine: number;
  /** Its first line is padded, so that columns are the file's. */
  readonly code: string;
}

/** The innermost function on a line, as its file's tokens show it. */
export function excerptAt(unit: SourceUnit, path: string, line: number): Excerpt | undefined {
  const endOf = ({ site, configuration }: Definition) => configuration.tokens[site.last];
  const definition = unit.definitions.findLast((each) => startOf(each).line <= line && line <= endOf(each).endLine);
  if (!definition) return undefined;
  const [first, last] = [startOf(definition), endOf(definition)];
  const code = " ".repeat(first.column - 1) + unit.lexed.text.slice(first.offset, last.offset + last.text.length);
  return { path, language: unit.language, startLine: first.line, code };
}

/** Its lines count from the excerpt's first. */
export function parseExcerpt({ code, language }: Excerpt): Promise<SourceFunction | undefined> {
  return parseLoneFunction(code, language);
}
