import { firstWhere } from "../../base/search.js";
import { looksLikeCpp } from "../../code/source/c/dialect.js";
import { languageOfPath } from "../../code/source/files.js";
import type { Token } from "../../code/source/syntax.js";
import { configurationsOf } from "../../code/source/tokens/conditionals.js";
import { type Lexed, lex } from "../../code/source/tokens/lexer.js";
import { type Directives, readDirectives, type Segment } from "./directives.js";
import { aliasedBy, type Dialect } from "./macros.js";
import { append, memo } from "./memo.js";
import { withoutTemplateSuffix } from "./paths.js";
import { Split } from "./split.js";

/** A function in any arm. `first`, `body` and `last` are its tokens' offsets. */
export interface Extent {
  readonly name: string;
  readonly startLine: number;
  readonly endLine: number;
  readonly endColumn: number;
  readonly first: number;
  readonly body: number;
  readonly last: number;
}

/** A lexed file, and what follows from its text alone. */
export class Source {
  readonly directives: Directives;
  /** Roughly the tokens that it keeps in memory. */
  readonly weight: number;
  private readonly splits = new Map<string, Split>();
  private aliases: Map<string, string[]> | undefined;
  private extents: readonly Extent[] | undefined;

  constructor(
    readonly path: string,
    readonly dialect: Dialect,
    readonly lexed: Lexed,
  ) {
    this.directives = readDirectives(lexed, path);
    this.weight = lexed.tokens.length + 6 * lexed.directives.length + 20;
  }

  /** Lexes a file as what its name says or, for a header, its tokens. */
  static detect(path: string, text: string): Source {
    const named = languageOfPath(withoutTemplateSuffix(path));
    const asC = named === "cpp" ? undefined : lex(text, "c");
    if (asC && (named === "c" || !looksLikeCpp(asC.tokens))) return new Source(path, "c", asC);
    return new Source(path, "cpp", lex(text, "cpp"));
  }

  /** The macros that only pass on to this name, in some arm. */
  aliasesOf(name: string): readonly string[] {
    if (!this.aliases) {
      this.aliases = new Map();
      for (const [alias, definitions] of this.directives.definitions)
        for (const { macro } of definitions) if (macro && aliasedBy(macro)) append(this.aliases, macro.body[0], alias);
    }
    return [...new Set(this.aliases.get(name))];
  }

  /** Whether a conditional stands between the tokens at these offsets. */
  isDivided(start: number, end: number): boolean {
    const { segments } = this.directives;
    const offsetOf = ({ first }: Segment): number => this.lexed.tokens[first].offset;
    const next = segments[firstWhere(segments, (segment) => offsetOf(segment) > start)];
    return next !== undefined && offsetOf(next) <= end;
  }

  tokensIn(segments: readonly Segment[]): readonly Token[] {
    const { tokens } = this.lexed;
    if (segments.length === this.directives.segments.length) return tokens;
    const chosen: Token[] = [];
    for (const { first, end } of segments) for (let at = first; at < end; at++) chosen.push(tokens[at]);
    return chosen;
  }

  splitOf(segments: readonly Segment[]): Split {
    const key = segments.map(({ first }) => first).join();
    return memo(this.splits, key, () => new Split(this.tokensIn(segments), this.dialect));
  }

  /** Splits that between them show every arm's declarations. */
  splitsOfAllArms(): Split[] {
    const splits = [...configurationsOf(this.lexed)].map(({ tokens }) =>
      tokens.length === this.lexed.tokens.length
        ? this.splitOf(this.directives.segments)
        : new Split(tokens, this.dialect),
    );
    const extents = new Map<number, Extent>();
    for (const { run, functions } of splits) {
      for (const { site } of functions) {
        if (!site) continue;
        const [first, body, last] = [site.first, site.body, site.last].map((at) => run.tokens[at]);
        const lines = { startLine: first.line, endLine: last.endLine, endColumn: last.column };
        extents.set(body.offset, {
          name: site.name,
          ...lines,
          first: first.offset,
          body: body.offset,
          last: last.offset,
        });
      }
    }
    this.extents = [...extents.values()].sort((a, b) => a.body - b.body);
    return splits;
  }

  get functionsOfAllArms(): readonly Extent[] {
    if (!this.extents) this.splitsOfAllArms();
    return this.extents ?? [];
  }
}
