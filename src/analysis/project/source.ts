import { firstWhere } from "../../base/search.js";
import { looksLikeCpp } from "../../code/source/c/dialect.js";
import { languageOfPath } from "../../code/source/files.js";
import type { FunctionSite } from "../../code/source/site.js";
import { configurationsOf } from "../../code/source/tokens/conditionals.js";
import { type Lexed, lex } from "../../code/source/tokens/lexer.js";
import { PackedTokens } from "../../code/source/tokens/packed.js";
import { TokenRun } from "../../code/source/tokens/run.js";
import { type Directives, readDirectives, type Segment } from "./directives.js";
import { aliasedBy, type Dialect } from "./macros.js";
import { append, memo } from "./memo.js";
import { withoutTemplateSuffix } from "./paths.js";
import { Split, sitesIn } from "./split.js";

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

/** The latest first. A report quotes its own file and a callee's by turns. */
const unpacked: { readonly source: Source; readonly lexed: Lexed }[] = [];
const MOST_UNPACKED = 2;

function remember(source: Source, lexed: Lexed): Lexed {
  if (unpacked.unshift({ source, lexed }) > MOST_UNPACKED) unpacked.pop();
  return lexed;
}

/** A lexed file, and what follows from its text alone. */
export class Source {
  readonly text: string;
  readonly directives: Directives;
  /** Roughly the tokens that it keeps in memory. */
  readonly weight: number;
  private packed: PackedTokens | undefined;
  private readonly splits = new Map<string, Split>();
  private aliases: Map<string, string[]> | undefined;
  private extents: readonly Extent[] | undefined;

  constructor(
    readonly path: string,
    readonly dialect: Dialect,
    /** Without its tokens, once they are packed. */
    private held: Lexed,
  ) {
    this.text = held.text;
    this.directives = readDirectives(held, path);
    this.weight = held.tokens.length + 6 * held.directives.length + 20;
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
    const offsetOf = ({ first }: Segment): number => this.tokens.offsetAt(first);
    const next = segments[firstWhere(segments, (segment) => offsetOf(segment) > start)];
    return next !== undefined && offsetOf(next) <= end;
  }

  /** For one that is kept. One that is only indexed is spared this. */
  pack(): PackedTokens {
    if (!this.packed) {
      this.packed = PackedTokens.of(this.held.tokens);
      this.held = { ...remember(this, this.held), tokens: [] };
    }
    return this.packed;
  }

  get tokens(): PackedTokens {
    return this.pack();
  }

  /** With its tokens as objects, which are dropped again when other files have been asked for theirs. */
  get lexed(): Lexed {
    if (!this.packed) return this.held;
    const known = unpacked.find(({ source }) => source === this)?.lexed;
    return known ?? remember(this, { ...this.held, tokens: this.tokens.slice() });
  }

  splitOf(segments: readonly Segment[], run?: TokenRun): Split {
    return memo(this.splits, segments.map(({ first }) => first).join(), () => {
      const tokens = this.tokens.within(segments);
      return new Split(run ?? new TokenRun(tokens.slice()), this.dialect, tokens);
    });
  }

  /** Its weight covers one split. A header that stays for a whole scan may be split under thousands of configurations. */
  dropLaterSplits(): void {
    for (const key of [...this.splits.keys()].slice(1)) this.splits.delete(key);
  }

  /** Runs of tokens that between them show every arm's declarations, each with its split. */
  splitsOfAllArms(): { readonly run: TokenRun; readonly split: Split }[] {
    const all = this.runsOfAllArms().map((run) => {
      const isKept = run.length === this.packed?.length;
      return { run, split: isKept ? this.splitOf(this.directives.segments, run) : new Split(run, this.dialect) };
    });
    this.extents = extentsIn(all.map(({ run, split }) => [run, split.functions.flatMap(({ site }) => site ?? [])]));
    return all;
  }

  get functionsOfAllArms(): readonly Extent[] {
    this.extents ??= extentsIn(this.runsOfAllArms().map((run) => [run, sitesIn(run, this.dialect)]));
    return this.extents;
  }

  private runsOfAllArms(): TokenRun[] {
    return Array.from(configurationsOf(this.lexed), ({ tokens }) => new TokenRun(tokens));
  }
}

function extentsIn(runs: readonly (readonly [TokenRun, readonly FunctionSite[]])[]): Extent[] {
  const extents = new Map<number, Extent>();
  for (const [{ tokens }, sites] of runs) {
    for (const site of sites) {
      const [first, body, last] = [tokens[site.first], tokens[site.body], tokens[site.last]];
      extents.set(body.offset, {
        name: site.name,
        startLine: first.line,
        endLine: last.endLine,
        endColumn: last.column,
        first: first.offset,
        body: body.offset,
        last: last.offset,
      });
    }
  }
  return [...extents.values()].sort((a, b) => a.body - b.body);
}
