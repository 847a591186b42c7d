import { type BodyParser, loadParser } from "./grammar.js";
import { PiecewiseParser } from "./piecewise.js";
import type { Language } from "./syntax.js";

const parsers = new Map<Language, Promise<BodyParser>>();
const loaded = new Map<Language, BodyParser>();

async function createParser(language: Language): Promise<BodyParser> {
  const parser = await loadParser(language);
  // Java's grammar has no node for the empty statement, which marks where the pieces go.
  const ready = language === "java" ? parser : new PiecewiseParser(parser);
  loaded.set(language, ready);
  return ready;
}

export function parserFor(language: Language): Promise<BodyParser> {
  const parser = parsers.get(language) ?? createParser(language);
  parsers.set(language, parser);
  return parser;
}

/** For code that cannot wait. A function's own language has been loaded by the time it is analysed. */
export function loadedParser(language: Language): BodyParser | undefined {
  return loaded.get(language);
}

/** A parser that has aborted fails on every later input, so it must be replaced. */
export function discardParser(language: Language): void {
  parsers.delete(language);
  loaded.delete(language);
}
