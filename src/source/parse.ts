import type { Adapter } from "./adapter.js";
import { blockOf } from "./alternatives.js";
import { cAdapter } from "./c/adapter.js";
import { looksLikeCpp } from "./c/dialect.js";
import type { BodyParser } from "./grammar.js";
import { javaAdapter } from "./java/adapter.js";
import { LimitError, MAX_FUNCTION_TOKENS } from "./limits.js";
import { Lowering } from "./lowering.js";
import { discardParser, parserFor } from "./parsers.js";
import { Rendering } from "./rendering.js";
import type { FunctionSite } from "./site.js";
import type { Language, SourceFunction, Token } from "./syntax.js";
import { type Configuration, configurationsOf } from "./tokens/conditionals.js";
import { type Lexed, lex } from "./tokens/lexer.js";
import { TokenRun } from "./tokens/run.js";

export interface SkippedFunction {
  readonly name: string;
  readonly line: number;
  readonly reason: string;
}

export interface ParsedSource {
  readonly language: Language;
  /** In source order. */
  readonly functions: SourceFunction[];
  /** Functions past a limit. */
  readonly skipped: SkippedFunction[];
}

const ADAPTERS: Readonly<Record<Language, Adapter>> = { c: cAdapter, cpp: cAdapter, java: javaAdapter };

function parseFunction(
  site: FunctionSite,
  configuration: Configuration,
  language: Language,
  parser: BodyParser,
): SourceFunction {
  if (site.last - site.first >= MAX_FUNCTION_TOKENS) throw new LimitError(`longer than ${MAX_FUNCTION_TOKENS} tokens`);
  const adapter = ADAPTERS[language];
  const tokens = configuration.tokens.slice(site.first, site.last + 1);
  const run = new TokenRun(tokens);
  const code = { first: site.body - site.first, last: tokens.length - 1 };
  const rendering = new Rendering(run, code.first);
  adapter.repair(rendering, code.first, language);
  const tree = parser.parse(rendering.render());

  const lowering = new Lowering(run, language, adapter, configuration.kept);
  lowering.partial = tree?.hasError ?? true;
  const parameters = site.parameters.map(({ first, last, name, type }) =>
    lowering.declare({ first: first - site.first, last: last - site.first }, name - site.first, type, "parameter"),
  );
  const statements = lowering.statements(tree?.root.children ?? [], code);
  return {
    name: site.name,
    owners: site.owners,
    language,
    startLine: tokens[0].line,
    endLine: tokens[code.last].endLine,
    parse: site.certain && !lowering.partial ? "full" : "partial",
    tokens,
    signature: { first: 0, last: Math.max(0, code.first - 1) },
    parameters,
    body: statements.length === 1 && statements[0].kind === "block" ? statements[0] : blockOf(statements, code),
  };
}

/** Tells a function that a later way through the `#if`s shows again from one that is new. */
class SeenFunctions {
  private readonly names = new Map<Token, Set<string>>();

  isNew(site: FunctionSite, tokens: readonly Token[]): boolean {
    const ends = [tokens[site.body], tokens[site.last]];
    if (ends.some((token) => this.names.get(token)?.has(site.name))) return false;
    for (const token of ends) this.names.set(token, (this.names.get(token) ?? new Set<string>()).add(site.name));
    return true;
  }
}

async function parseLexed(lexed: Lexed, language: Language): Promise<ParsedSource> {
  const functions: SourceFunction[] = [];
  const skipped: SkippedFunction[] = [];
  const seen = new SeenFunctions();
  for (const configuration of configurationsOf(lexed)) {
    const sites = ADAPTERS[language].findFunctions(new TokenRun(configuration.tokens), language);
    if (sites.length === 0) continue;
    const parser = await parserFor(language);
    for (const site of sites.filter((found) => seen.isNew(found, configuration.tokens))) {
      try {
        functions.push(parseFunction(site, configuration, language, parser));
      } catch (error) {
        if (error instanceof WebAssembly.RuntimeError) discardParser(language);
        if (!(error instanceof LimitError)) throw error;
        skipped.push({ name: site.name, line: configuration.tokens[site.first].line, reason: error.message });
      }
    }
  }
  return { language, functions: functions.sort((a, b) => a.tokens[0].offset - b.tokens[0].offset), skipped };
}

function countPartial({ functions }: ParsedSource): number {
  return functions.filter((found) => found.parse === "partial").length;
}

/** Finds and parses the functions in a file's text. With `"header"`, the text decides between C and C++. */
export async function parseSource(text: string, language: Language | "header"): Promise<ParsedSource> {
  if (language !== "header") return parseLexed(lex(text, language), language);
  const asC = lex(text, "c");
  if (looksLikeCpp(asC.tokens)) return parseSource(text, "cpp");
  const c = await parseLexed(asC, "c");
  if (countPartial(c) === 0) return c;
  const cpp = await parseSource(text, "cpp");
  return countPartial(cpp) < countPartial(c) && cpp.functions.length >= c.functions.length ? cpp : c;
}

/** Parses a function as data sets store it. Of several in the text, such as those nested in it, this is the longest. */
export async function parseLoneFunction(
  text: string,
  language: Language | "header",
): Promise<SourceFunction | undefined> {
  const { functions } = await parseSource(text, language);
  return functions.sort((a, b) => b.tokens.length - a.tokens.length)[0];
}
