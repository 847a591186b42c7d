import { Analysis } from "../../analysis/analysis.js";
import { DEFAULT_THRESHOLD, type FileHazards, type FunctionHazards } from "../../analysis/hazard.js";
import { Library } from "../../analysis/library/library.js";
import type { LibraryFile } from "../../analysis/library/schema.js";
import { type Cache, cacheKey } from "../../base/cache.js";
import { messageOf, UserError } from "../../base/errors.js";
import type { Repository } from "../../base/git.js";
import { buildStamps } from "../../base/stamps.js";
import type { ListedFix } from "../../data/mine/fix-list.js";
import { History } from "./history.js";
import { type Failure, type Outcome, outcomeOf, type ReplayFinding } from "./outcome.js";
import { type Side, type Sides, sidesOf } from "./sides.js";

export interface ReplayerSettings {
  readonly threshold?: number;
  readonly libraryFiles?: readonly LibraryFile[];
  /** For tuning: analyses only the functions that hold a changed line, and keeps all their hazards. */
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

type IsWanted = (found: Pick<FunctionHazards, "name" | "startLine" | "endLine">, path: string) => boolean;

/** Replays one repository's fixes, one at a time. It is quickest if they come in the order of their dates. */
export class Replayer {
  private readonly history: History;
  private readonly library: Library;

  constructor(
    private readonly repository: Repository,
    private readonly settings: ReplayerSettings = {},
    private readonly cache?: Cache,
  ) {
    this.history = new History(repository);
    this.library = new Library(settings.libraryFiles);
  }

  async replay(fix: ListedFix): Promise<Replayed | Failure> {
    try {
      const sides = await sidesOf(this.repository, fix);
      if (!this.cache) return await this.compare(fix, sides);
      const asked = JSON.stringify([sides.commit, fix.kind, fix.files, this.settings]);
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

  private scan(side: Side, isWanted?: IsWanted): Scanned {
    const { threshold = DEFAULT_THRESHOLD } = this.settings;
    const analysis = new Analysis(this.history.projectOf(side, this.library.prelude), this.library);
    const scanned: Scanned = { functions: [], findings: [], skipped: [] };
    for (const path of side.paths) {
      const { functions, skipped } = hazardsIn(analysis, path, isWanted);
      const lines = this.history.textOf(side.blobs.get(path) ?? "").split(/\r\n?|\n/);
      for (const { name, reason } of skipped) scanned.skipped.push(`${name} in ${path}: ${reason}`);
      for (const found of functions) {
        scanned.functions.push({ path, ...found });
        for (const { line, rule, cwe, witness } of found.hazards.filter(({ score }) => score >= threshold)) {
          const [message, code] = [witness.at(-1)?.message ?? rule, lines[line - 1]?.trim() ?? ""];
          scanned.findings.push({ path, line, function: found.name, rule, cwe, message, code });
        }
      }
    }
    return scanned;
  }
}

/** What the analysis throws is its failure, and never a missing commit, which would leave the figures. */
function hazardsIn(analysis: Analysis, path: string, isWanted?: IsWanted): FileHazards {
  try {
    return analysis.hazardsIn(path, isWanted && ((found) => isWanted(found, path)));
  } catch (error) {
    throw new Error(`${path}: ${messageOf(error)}`, { cause: error });
  }
}
