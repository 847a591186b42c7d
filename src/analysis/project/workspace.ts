import { LimitError } from "../../code/source/limits.js";
import type { Convention } from "../library/releasers.js";
import { Build, type Invocation } from "./build.js";
import type { Catalogue } from "./catalogue.js";
import { type Flags, settingsOf } from "./commands.js";
import type { Meaning } from "./conditions.js";
import type { Configuration, Settings } from "./configuration.js";
import { type Coverage, coverageOf } from "./coverage.js";
import type { Evaluation } from "./evaluation.js";
import type { Dialect } from "./macros.js";
import { memo } from "./memo.js";
import { isHeader } from "./paths.js";
import type { Recorder } from "./recorder.js";
import type { Shelf } from "./shelf.js";
import type { Source } from "./source.js";
import type { Split } from "./split.js";
import { switchesOf } from "./switches.js";
import type { Tree } from "./tree.js";
import { FileUnit } from "./unit.js";

/** The project-wide lookups that the index answers alone. */
interface Answers {
  readonly assigned: boolean;
  /** The paths of the files that may assign it. */
  readonly assigners: readonly string[];
  readonly stored: readonly string[];
  readonly subclasses: readonly string[];
  readonly convention: Convention;
}

export type Lookup = keyof Answers | "definitions" | "initialisers" | "outlines" | "text";

/** The key of the lookup that every file's outline answers. */
export const ALL_OUTLINES = "outlines ";

export const ANSWERS: { readonly [Kind in keyof Answers]: (catalogue: Catalogue, name: string) => Answers[Kind] } = {
  assigned: (catalogue, name) => catalogue.filesWith("assigned", name).length > 0,
  assigners: (catalogue, name) => catalogue.filesWith("assigned", name).map((file) => catalogue.pathOf(file)),
  stored: (catalogue, name) => catalogue.functionsStoredIn(name),
  subclasses: (catalogue, name) => catalogue.subclassesOf(name),
  convention: (catalogue, name) => catalogue.conventionOf(name),
};

export interface Inputs {
  readonly tree: Tree;
  readonly catalogue: Catalogue;
  readonly shelf: Shelf;
  readonly flags: Flags;
  readonly commands: ReadonlyMap<string, Flags>;
  preludeOf(dialect: Dialect): FileUnit | undefined;
  readonly recorder: Recorder;
}

/** What an evaluation and a unit take, in tokens. */
const EVALUATION_WEIGHT = 20;
const UNIT_WEIGHT = 20;
/** What a split takes, for each of its tokens. */
const SPLIT_WEIGHT = 1 / 4;

/** All that a project has worked out so far. It is dropped whole when it has grown too large. */
export class Workspace {
  readonly catalogue: Catalogue;
  readonly recorder: Recorder;
  /** Roughly the tokens that it keeps in memory. */
  weight = 0;
  private readonly sources = new Map<string, Source>();
  private readonly splits = new Map<Source, Set<Split>>();
  private readonly builds = new Map<string, Build>();
  private readonly spelt = new Map<string, Configuration>();
  private readonly units = new Map<Configuration, Map<number, FileUnit>>();
  private readonly firstUnits = new Map<number, FileUnit>();
  private readonly coverages = new Map<number, Coverage>();
  private readonly answers = new Map<string, Answers[keyof Answers]>();
  private sharedDefines: ReadonlySet<string> | undefined;

  constructor(private readonly inputs: Inputs) {
    this.catalogue = inputs.catalogue;
    this.recorder = inputs.recorder;
  }

  /** An empty one in its place. The headers were read first, so the shelf would drop them first, yet all files need them. */
  successor(): Workspace {
    const { shelf, tree } = this.inputs;
    for (const source of this.sources.values()) if (isHeader(source.path)) shelf.keep(tree, source);
    for (const source of this.splits.keys()) source.dropLaterSplits();
    return new Workspace(this.inputs);
  }

  splitOf({ source, segments }: Evaluation): Split {
    const split = source.splitOf(segments);
    const used = memo(this.splits, source, () => new Set<Split>());
    if (used.size > 0 && !used.has(split)) this.weight += SPLIT_WEIGHT * split.tokens.length;
    used.add(split);
    return split;
  }

  record(lookup: Lookup, name: string): void {
    this.inputs.recorder.record(`${lookup} ${name}`);
  }

  ask<Kind extends keyof Answers>(kind: Kind, name: string): Answers[Kind] {
    const key = `${kind} ${name}`;
    this.inputs.recorder.record(key);
    return memo(this.answers, key, () => ANSWERS[kind](this.catalogue, name)) as Answers[Kind];
  }

  unitOf(configuration: Configuration, file: number): FileUnit {
    const units = memo(this.units, configuration, () => new Map<number, FileUnit>());
    return memo(units, file, () => {
      this.weight += UNIT_WEIGHT;
      return new FileUnit(this, configuration, file);
    });
  }

  firstUnitOf(file: number): FileUnit {
    return memo(this.firstUnits, file, () => this.unitOf(this.configurationOf(file), file));
  }

  /** Another file's first unit, unless its own `#if`s test what the asking unit assumes. */
  unitFor(file: number, { configuration }: FileUnit): FileUnit {
    const first = this.firstUnitOf(file);
    const assumed = [...configuration.changes].filter(([, meaning]) => typeof meaning !== "object");
    const { arms } = first.evaluation.source.directives;
    if (!assumed.some(([name]) => arms.some(({ condition }) => condition?.includes(name)))) return first;
    const { build, changes } = first.configuration;
    return this.unitOf(build.configurationWith(new Map([...assumed, ...changes])), file);
  }

  coverageOf(file: number): Coverage {
    return memo(this.coverages, file, () => coverageOf(this.firstUnitOf(file), (later) => this.unitOf(later, file)));
  }

  /** Whether a file has a body of this name in any arm. One that is past a limit has none. */
  hasBody(file: number, name: string): boolean {
    if (!this.catalogue.filesWith("declared", name).includes(file)) return false;
    try {
      const { functionsOfAllArms } = this.firstUnitOf(file).evaluation.source;
      return functionsOfAllArms.some((extent) => extent.name === name) && this.coverageOf(file).parts.length > 0;
    } catch (error) {
      if (error instanceof LimitError) return false;
      throw error;
    }
  }

  /** The user's own flags override a file's command. */
  private configurationOf(file: number): Configuration {
    const { flags, commands } = this.inputs;
    const command = commands.get(this.catalogue.pathOf(file));
    const invocation: Invocation = {
      dialect: this.catalogue.dialectOf(file),
      includePaths: [...(flags.includePaths ?? []), ...(command?.includePaths ?? [])],
      forced: [...(flags.forcedIncludes ?? []), ...(command?.forcedIncludes ?? [])],
      isGuessed: !command,
    };
    const shared = command ? this.definesOfAllCommands() : new Set<string>();
    const own = settingsOf({ ...command, defines: command?.defines?.filter((define) => !shared.has(define)) });
    for (const name of settingsOf(flags).keys()) own.delete(name);
    const build = this.buildFor(invocation);
    const switches = switchesOf(build.configurationWith(own), file).filter(([name]) => !own.has(name));
    return build.configurationWith(new Map([...own, ...switches]));
  }

  /** From its `spelling`. */
  configurationSpelt(spelling: string): Configuration {
    return memo(this.spelt, spelling, () => {
      const [invocation, changes]: [Invocation, [string, Meaning | null][]] = JSON.parse(spelling);
      return this.buildFor(invocation).configurationWith(
        new Map(changes.map(([name, meaning]) => [name, meaning ?? undefined])),
      );
    });
  }

  private buildFor(invocation: Invocation): Build {
    return memo(this.builds, JSON.stringify(invocation), () => {
      const defines = invocation.isGuessed ? [] : [...this.definesOfAllCommands()];
      return this.buildOf(invocation, new Map([...settingsOf({ defines }), ...settingsOf(this.inputs.flags)]));
    });
  }

  private definesOfAllCommands(): ReadonlySet<string> {
    this.sharedDefines ??= new Set(
      [...this.inputs.commands.values()]
        .map(({ defines }) => defines ?? [])
        .reduce((shared, defines) => shared.filter((define) => defines.includes(define))),
    );
    return this.sharedDefines;
  }

  private buildOf(invocation: Invocation, settings: Settings): Build {
    const { tree, shelf, catalogue, preludeOf } = this.inputs;
    const { dialect } = invocation;
    const sourceOf = (file: number): Source => {
      this.weight += EVALUATION_WEIGHT;
      return memo(this.sources, `${dialect} ${file}`, () => {
        const source = shelf.sourceOf(tree, catalogue.pathOf(file), dialect);
        this.weight += source.weight;
        return source;
      });
    };
    return new Build(catalogue, invocation, settings, sourceOf, preludeOf(dialect));
  }
}
