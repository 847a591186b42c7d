import { basename } from "node:path";
import { type Hazard, LOOSE_THRESHOLD } from "../../analysis/hazard.js";
import type { Repository } from "../../base/git.js";
import { Random } from "../../base/random.js";
import type { Case, HazardRow } from "../../data/hazards.js";
import type { ListedFix } from "../../data/mine/fix-list.js";
import { kindOfCwe } from "../../data/mine/kinds.js";
import { findingIn, outcomeOf, type ReplayFinding } from "../replay/outcome.js";
import type { ReplaySettings } from "../replay/settings.js";
import { type Side, sideAt, sidesOf } from "../replay/sides.js";
import { type IsWanted, type PastFile, Tracer } from "../replay/tracer.js";
import { hazardRead, type Reading } from "./readings.js";

/** Where a hazard is, in words that outlast an edit elsewhere. */
export type Place = Pick<ReplayFinding, "path" | "function" | "rule" | "code">;

export interface Harvested extends Case, Pick<HazardRow, "fixLines"> {
  readonly place: Place;
}

/** What one fix says. */
export interface Crop {
  readonly fixed: readonly Harvested[];
  /** Other hazards of the same files, which may turn out to last. */
  readonly others: readonly Harvested[];
}

interface Found extends ReplayFinding {
  readonly hazard: Hazard;
  readonly file: PastFile;
}

/** A fix that removes more has rewritten its function, or repeats one lesson. */
const MOST_FIXED = 3;
/** A file of thousands of functions would outweigh all others. */
const MOST_FUNCTIONS = 60;

/** Labels the hazards in a repository's past. It is quickest if fixes come in the order of their dates. */
export class Harvester {
  private readonly tracer: Tracer;

  constructor(
    private readonly repository: Repository,
    settings: Partial<ReplaySettings> = {},
  ) {
    this.tracer = new Tracer(repository, settings);
  }

  /** `isSampled` says of a file with a fixed hazard whether its other hazards are wanted. */
  async cropOf(fix: ListedFix, isSampled: (path: string) => boolean): Promise<Crop> {
    const { tracer } = this;
    const sides = await sidesOf(this.repository, fix);
    await tracer.load([sides.before, sides.after]);
    const [known, changed] = [new Set<string>(), new Set<string>()];
    const trace = tracer.open(sides.before);
    const isChanged: IsWanted = ({ name, startLine, endLine }, path) => {
      known.add(name);
      if (fix.files?.[path]?.some((line) => line >= startLine && line <= endLine) ?? true) changed.add(name);
      return changed.has(name);
    };
    const before = this.foundIn(sides.before, trace, isChanged);
    if (!before.some(({ cwe }) => kindOfCwe(cwe) === fix.kind)) return { fixed: [], others: [] };

    const sizeOf = known.size;
    // A new name may be an old function's, whose hazards would otherwise seem to go.
    const isKept: IsWanted = ({ name }) => changed.has(name) || !known.has(name);
    const after = this.foundIn(sides.after, tracer.open(sides.after), isKept);
    const { outcome, gone } = outcomeOf(fix, before, after);
    if (outcome !== "caught") return { fixed: [], others: [] };
    const fixed = before.filter((found) => gone.includes(found));
    const random = new Random(1);
    const isDrawn: IsWanted = ({ name }) => changed.has(name) || random.next() * sizeOf < MOST_FUNCTIONS;
    const paths = [...new Set(fixed.map(({ path }) => path))].filter(isSampled);
    const others = paths.flatMap((path) => foundOf(trace(path, isDrawn)));
    return {
      fixed: fixed.slice(0, MOST_FIXED).map((found) => ({ ...harvested(found), fixLines: fix.files?.[found.path] })),
      others: others.filter((other) => !fixed.some((found) => keyOf(found) === keyOf(other))).map(harvested),
    };
  }

  /** The keys of those of the places that still have their hazard at a commit. */
  async lastingAt(commit: string, places: readonly Place[]): Promise<string[]> {
    const side = await sideAt(this.repository, commit, places);
    await this.tracer.load([side]);
    const trace = this.tracer.open(side);
    const lasting: string[] = [];
    for (const path of new Set(places.map((place) => place.path))) {
      const names = new Set(places.filter((place) => place.path === path).map((place) => place.function));
      const moved = [...side.blobs.keys()].filter((other) => basename(other) === basename(path));
      const present = side.blobs.has(path) ? path : moved.length === 1 ? moved[0] : undefined;
      if (!present) continue;
      for (const found of foundOf(trace(present, ({ name }) => names.has(name))))
        lasting.push(keyOf({ ...found, path }));
    }
    return lasting;
  }

  /** For each finding that was read at a commit, its hazard, if the analysis still has one. */
  async casesAt(commit: string, read: readonly Reading[]): Promise<(Case | undefined)[]> {
    const side = await sideAt(this.repository, commit, read);
    await this.tracer.load([side]);
    const trace = this.tracer.open(side);
    return read.map(({ path, line, rule }) => {
      if (!side.blobs.has(path)) return undefined;
      const file = trace(path, ({ startLine, endLine }) => startLine <= line && line <= endLine);
      const hazard = hazardRead(file.functions, { path, line, rule });
      return hazard && file.quoter.caseOf(hazard);
    });
  }

  /** Those that have a step in a changed file. */
  private foundIn(side: Side, trace: ReturnType<Tracer["open"]>, isWanted: IsWanted): Found[] {
    return this.tracer
      .pathsOf(side)
      .flatMap((path) => foundOf(trace(path, isWanted)))
      .filter(({ path, hazard }) => [{ path }, ...hazard.witness].some((step) => side.paths.includes(step.path)));
  }
}

export function keyOf(place: Place): string {
  return JSON.stringify([place.path, place.function, place.rule, place.code]);
}

function foundOf(file: PastFile): Found[] {
  return file.functions.flatMap(({ name, hazards }) =>
    hazards
      .filter(({ score }) => score >= LOOSE_THRESHOLD)
      .map((hazard) => ({ ...findingIn(file, name, hazard), hazard, file })),
  );
}

function harvested({ path, function: name, rule, code, hazard, file }: Found): Harvested {
  return { ...file.quoter.caseOf(hazard), place: { path, function: name, rule, code } };
}
