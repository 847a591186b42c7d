import { Numbering } from "./bitset.js";
import type { Catalogue } from "./catalogue.js";
import { Configuration, type Settings } from "./configuration.js";
import { IncludeGraph } from "./includes.js";
import type { Dialect, Macro } from "./macros.js";
import { memo } from "./memo.js";
import { PREDEFINED, REPLACEABLE } from "./platform.js";
import type { Source } from "./source.js";
import type { FileUnit } from "./unit.js";

/** How a compiler is called, apart from the macros that differ between files. */
export interface Invocation {
  readonly dialect: Dialect;
  readonly includePaths: readonly string[];
  /** The paths after `-include`. */
  readonly forced: readonly string[];
  /** No compile command is known, so feature switches are taken as on. */
  readonly isGuessed: boolean;
}

/** The files that are compiled in one way, under any configuration. */
export class Build {
  readonly dialect: Dialect;
  readonly isGuessed: boolean;
  readonly forced: readonly number[];
  readonly graph: IncludeGraph;
  readonly predefined: ReadonlyMap<string, Macro>;
  readonly files = new Numbering<number>();
  readonly names = new Numbering<string>();
  private readonly root: Configuration;
  private readonly configurations = new Map<string, Configuration>();

  constructor(
    readonly catalogue: Catalogue,
    private readonly invocation: Invocation,
    settings: Settings,
    readonly sourceOf: (file: number) => Source,
    readonly prelude: FileUnit | undefined,
  ) {
    this.dialect = invocation.dialect;
    this.isGuessed = invocation.isGuessed;
    this.forced = invocation.forced.flatMap((path) => catalogue.fileAt(path) ?? []);
    this.graph = new IncludeGraph(catalogue, invocation.includePaths);
    this.predefined = PREDEFINED[this.dialect];
    this.root = new Configuration(this, this.spell(new Map()), settings);
  }

  /** Whether the standard library gives this name a meaning. */
  isStandard(name: string): boolean {
    return REPLACEABLE.has(name) || (this.prelude?.knows(name) ?? false);
  }

  configurationWith(changes: Settings): Configuration {
    if (changes.size === 0) return this.root;
    const spelling = this.spell(changes);
    return memo(this.configurations, spelling, () => new Configuration(this, spelling, changes, this.root));
  }

  private spell(changes: Settings): string {
    return JSON.stringify([this.invocation, [...changes].sort(([a], [b]) => (a < b ? -1 : 1))]);
  }
}
