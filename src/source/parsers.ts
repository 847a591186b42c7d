import { type BodyParser, loadParser } from "./grammar.js";
import { PiecewiseParser } from "./piecewise.js";
import type { Language } from "./syntax.js";

const parsers = new Map<Language, Promise<BodyParser>>();

async function createParser(language: Language): Promise<BodyParser> {
  const parser = await loadParser(language);
  // Java's grammar has no node for the empty statement, which marks where the pieces go.
  return language === "java" ? parser : new PiecewiseParser(parser);
}

export function parserFor(language: Language): Promise<BodyParser> {
  const parser = parsers.get(language) ?? createParser(language);
  parsers.set(language, parser);
  return parser;
}

/** A parser that has aborted fails on every later input, so it must be replaced. */
export function discardParser(language: Language): void {
  parsers.delete(language);
}
