import { join } from "node:path";
import { Analysis } from "../../analysis/analysis.js";
import { DEFAULT_THRESHOLD, type FileHazards, type FunctionHazards } from "../../analysis/hazard.js";
import { Library } from "../../analysis/library/library.js";
import { isProjectFile } from "../../analysis/project/paths.js";
import { type Cache, cacheKey } from "../../base/cache.js";
import { messageOf, UserError } from "../../base/errors.js";
import type { Repository } from "../../base/git.js";
import { buildStamps } from "../../base/stamps.js";
import { isJava, kindOfPath } from "../../code/source/files.js";
import type { ListedFix } from "../../data/mine/fix-list.js";
import { type Exclusions, exclusionsFor } from "../files/exclusions.js";
import { threatsOf } from "../files/threats.js";
import { History } from "./history.js";
import { type Failure, type Outcome, outcomeOf, type ReplayFinding } from "./outcome.js";
import type { ReplaySettings } from "./settings.js";
import { type Side, type Sides, sidesOf } from "./sides.js";

export interface ReplayerSettings extends Partial<ReplaySettings> {
  /** For tuning: analyses only the C and C++ functions that hold a changed line, and keeps all their hazards. */
  readonly changedOnly?: boolean;
}

export type Analysed = FunctionHazards & { readonly path: string };

export interface Replayed extends Outcome {
  /** With `changedOnly`. */
  readonly functions?: { readonly before: readonly Analysed[]; readonly after: readonly Analysed[] };
}

interface Scanned {
  readonly functions: Analysed[];
  readonly findings: ReplayFinding[];
  readonly skipped: string[];
}

type Traceable = readonly [path: string, trace: () => FileHazards];

type IsWanted = (found: Pick<FunctionHazards, "name" | "startLine" | "endLine">, path: string) => boolean;

/** Replays one repository's fixes, one at a time. It is quickest if they come in the order of their dates. */
export class Replayer {
  private readonly history: History;
  private readonly library: Library;
  private readonly exclusions: Exclusions | undefined;

  constructor(
    private readonly repository: Repository,
    private readonly settings: ReplayerSettings = {},
    private readonly cache?: Cache,
  ) {
    this.history = new History(repository);
    this.library = new Library(settings.libraryFiles);
    const { root, exclude } = settings;
    this.exclusions = root ? exclusionsFor([root], { root, config: { folder: root, exclude } }) : undefined;
  }

  async replay(fix: ListedFix): Promise<Replayed | Failure> {
    try {
      const sides = await sidesOf(this.repository, fix);
      if (!this.cache) return await this.compare(fix, sides);
      const excluded = [...sides.before.blobs.keys()].filter((path) => this.isExcluded(path));
      const asked = JSON.stringify([sides.commit, fix.kind, fix.files, { ...this.settings, root: excluded }]);
      const key = cacheKey("replay", buildStamps().whole, asked);
      const known = this.cache.get<Replayed>(key);
      if (known) return known;
      const replayed = await this.compare(fix, sides);
      this.cache.set(key, replayed);
      return replayed;
    } catch (error) {
      return { outcome: error instanceof UserError ? "missing" : "failed", problem: messageOf(error) };
    }
  }

  private async compare(fix: ListedFix, sides: Sides): Promise<Replayed> {
    const { changedOnly } = this.settings;
    const known = new Set<string>();
    const isChanged: IsWanted = ({ name, startLine, endLine }, path) => {
      known.add(name);
      return fix.files?.[path]?.some((line) => line >= startLine && line <= endLine) ?? true;
    };
    await this.history.load([sides.before, sides.after]);
    let before = this.scan(sides.before, changedOnly ? isChanged : undefined);
    const names = new Set(before.functions.map(({ name }) => name));
    // A new name may be an old function's, whose hazards would otherwise seem to go.
    const after = this.scan(sides.after, changedOnly ? ({ name }) => names.has(name) || !known.has(name) : undefined);
    // Overloads share a name, and must count on both sides.
    if (changedOnly && after.functions.filter(({ name }) => names.has(name)).length > before.functions.length) {
      before = this.scan(sides.before, ({ name }) => names.has(name));
    }
    const skipped = [...new Set([...before.skipped, ...after.skipped])];
    const outcome = outcomeOf(fix, before.findings, after.findings, skipped);
    return changedOnly ? { ...outcome, functions: { before: before.functions, after: after.functions } } : outcome;
  }

  private isExcluded(path: string): boolean {
    return this.exclusions?.has(join(this.settings.root ?? "", path)) ?? false;
  }

  private scan(side: Side, isWanted?: IsWanted): Scanned {
    const { threshold = DEFAULT_THRESHOLD } = this.settings;
    const scanned: Scanned = { functions: [], findings: [], skipped: [] };
    for (const [path, trace] of [...this.cFiles(side, isWanted), ...this.javaFiles(side)]) {
      if (this.isExcluded(path)) continue;
      const { functions, skipped } = traced(path, trace);
      const isChanged = side.paths.includes(path);
      if (isChanged) for (const { name, reason } of skipped) scanned.skipped.push(`${name} in ${path}: ${reason}`);
      let lines: string[] | undefined;
      for (const found of functions) {
        if (isChanged) scanned.functions.push({ path, ...found });
        for (const { line, rule, cwe, witness } of found.hazards.filter(({ score }) => score >= threshold)) {
          if (!isChanged && !witness.some((step) => side.paths.includes(step.path))) continue;
          lines ??= this.history.textOf(side.blobs.get(path) ?? "").split(/\r\n?|\n/);
          const [message, code] = [witness.at(-1)?.message ?? rule, lines[line - 1]?.trim() ?? ""];
          scanned.findings.push({ path, line, function: found.name, rule, cwe, message, code });
        }
      }
    }
    return scanned;
  }

  private cFiles(side: Side, isWanted?: IsWanted): Traceable[] {
    const paths = side.paths.filter(isProjectFile);
    if (paths.length === 0) return [];
    const { flags, headers } = this.settings;
    const project = this.history.cProjectOf(side, { ...flags, prelude: this.library.prelude }, headers);
    const analysis = new Analysis(project, this.library);
    return paths.map((path) => [path, () => analysis.hazardsIn(path, isWanted && ((found) => isWanted(found, path)))]);
  }

  /** All of them, since a flaw is reported where the request comes in, and mostly mended further on. */
  private javaFiles(side: Side): Traceable[] {
    const { libraryFiles = [], threats } = this.settings;
    const project = this.history.javaProjectOf(side, { libraryFiles, threats: threatsOf(threats) });
    const paths = [...side.blobs.keys()].filter((path) => isJava(kindOfPath(path)));
    return paths.map((path) => [path, () => project.trace(path)]);
  }
}

/** What the analysis throws is its failure, and never a missing commit, which would leave the figures. */
function traced(path: string, trace: () => FileHazards): FileHazards {
  try {
    return trace();
  } catch (error) {
    throw new Error(`${path}: ${messageOf(error)}`, { cause: error });
  }
}
