import { Attachment } from "../../base/attachment.js";
import type { Adapter } from "./adapter.js";
import { blockOf } from "./alternatives.js";
import { cAdapter } from "./c/adapter.js";
import type { BodyParser } from "./grammar.js";
import { javaAdapter } from "./java/adapter.js";
import { LimitError, MAX_FUNCTION_TOKENS, MAX_TABLE_TOKENS } from "./limits.js";
import { Lowering } from "./lowering.js";
import { type Outline, outlineOf } from "./outline.js";
import { Rendering } from "./rendering.js";
import type { FunctionSite } from "./site.js";
import type { Language, SourceFunction, Token } from "./syntax.js";
import { type Configuration, configurationsOf } from "./tokens/conditionals.js";
import type { Lexed } from "./tokens/lexer.js";
import { TokenRun } from "./tokens/run.js";

/** A function that has been found, and need not have been parsed. */
export interface Definition {
  readonly site: FunctionSite;
  readonly configuration: Configuration;
  readonly unit: SourceUnit;
  parsed?: SourceFunction;
}

export function startOf({ site, configuration }: Definition): Token {
  return configuration.tokens[site.first];
}

const ADAPTERS: Readonly<Record<Language, Adapter>> = { c: cAdapter, cpp: cAdapter, java: javaAdapter };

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

/** One file's functions and declarations. Finding them takes only tokens; a body is parsed when it is asked for. */
export class SourceUnit {
  readonly definitions: Definition[] = [];
  private readonly first: { readonly run: TokenRun; readonly sites: readonly FunctionSite[] };
  private declared: Outline | undefined;
  private byName: Map<string, Definition[]> | undefined;

  constructor(
    readonly lexed: Lexed,
    readonly language: Language,
  ) {
    const seen = new SeenFunctions();
    const ways = Array.from(configurationsOf(lexed), (configuration) => {
      const run = new TokenRun(configuration.tokens);
      const sites = ADAPTERS[language].findFunctions(run, language);
      for (const site of sites) {
        if (seen.isNew(site, configuration.tokens)) this.definitions.push({ site, configuration, unit: this });
      }
      return { run, sites };
    });
    this.first = ways[0];
  }

  /** What the file declares outside its functions. */
  get outline(): Outline {
    this.declared ??= outlineOf(this.first.run, this.first.sites, this.lexed.directives, this.language);
    return this.declared;
  }

  /** Without an owner, those of all owners. The owner of a free function is empty. */
  functionsNamed(name: string, owner?: string): readonly Definition[] {
    if (!this.byName) {
      this.byName = new Map();
      for (const definition of this.definitions) {
        const { site } = definition;
        for (const key of [site.name, `${site.owners.at(-1) ?? ""} ${site.name}`]) {
          if (!this.byName.get(key)?.push(definition)) this.byName.set(key, [definition]);
        }
      }
    }
    return this.byName.get(owner === undefined ? name : `${owner} ${name}`) ?? [];
  }
}

/** Throws a `LimitError` for a function that is past a limit. */
export function parseDefinition(definition: Definition, parser: BodyParser): SourceFunction {
  definition.parsed ??= parseFunction(definition, parser);
  return definition.parsed;
}

function parseFunction({ site, configuration, unit }: Definition, parser: BodyParser): SourceFunction {
  if (site.last - site.first >= MAX_FUNCTION_TOKENS) throw new LimitError(`longer than ${MAX_FUNCTION_TOKENS} tokens`);
  const [start, end] = [site.first, site.last].map((at) => configuration.tokens[at].offset);
  if (unit.lexed.gaps.some((offset) => offset >= start && offset < end)) {
    throw new LimitError(`it holds a table, and the file's tables are longer than ${MAX_TABLE_TOKENS} tokens`);
  }
  const { language } = unit;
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
  const source: SourceFunction = {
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
  units.set(source, unit);
  return source;
}

// Beside the function and not in it, so that a function stays plain data.
const units = new Attachment<SourceFunction, SourceUnit>();

/** The file that a function was parsed from. */
export function unitOf(source: SourceFunction): SourceUnit | undefined {
  return units.get(source);
}
