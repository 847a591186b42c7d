import { basename, resolve } from "node:path";
import { Cache, cacheKey } from "../../base/cache.js";
import { messageOf, UserError } from "../../base/errors.js";
import { Repository } from "../../base/git.js";
import { buildStamps } from "../../base/stamps.js";
import { type Case, HAZARDS_VERSION, type HazardRow, type Label } from "../../data/hazards.js";
import { inDateOrder, type ListedFix, readFixList } from "../../data/mine/fix-list.js";
import { SPLITS, type Split } from "../../data/rows.js";
import { groupBy } from "../../learning/metrics/groups.js";
import { type SettingOptions, settingsOf } from "../replay/settings.js";
import { type Crop, type Harvested, Harvester, keyOf } from "./harvester.js";
import type { Reading } from "./readings.js";

/** What someone who read a finding made of it. */
export interface Verdict extends Reading {
  readonly commit: string;
  readonly split?: Split;
  readonly verdict: Exclude<Label, "fixed" | "lasting">;
}

export interface HarvestOptions extends Omit<SettingOptions, "threshold" | "judge"> {
  /** The path of a list of fixes, or its rows. */
  readonly fixes?: string | readonly ListedFix[];
  readonly verdicts?: readonly Verdict[];
  /** The rows' project. By default, the repository's folder name. */
  readonly project?: string;
  /** The commit at which a hazard has lasted. By default, HEAD. */
  readonly until?: string;
  /** A folder that keeps each fix's hazards, so that a harvest that was stopped goes on where it was. */
  readonly cache?: string;
  readonly onProgress?: (done: number, total: number) => void;
}

export interface Harvest {
  readonly rows: readonly HazardRow[];
  /** The commits that could not be used, each with the cause. */
  readonly problems: readonly { readonly commit: string; readonly problem: string }[];
}

/** Commits are dated by their years, so this is two whole years at least. */
const LASTING_YEARS = 3;

/** Labels hazards: `fixed` where a fix of their kind removes them, `lasting` where they stay for years in those files. */
export async function harvest(path: string, options: HarvestOptions = {}): Promise<Harvest> {
  const fixes = typeof options.fixes === "string" ? await readFixList(options.fixes) : (options.fixes ?? []);
  const { verdicts = [], project = basename(resolve(path)), until = "HEAD", onProgress } = options;
  const repository = await Repository.open(path);
  const horizon = await repository.resolve(until);
  if (!horizon) throw new UserError(`${path} has no commit ${until}`);
  const { year: lastYear = 0 } = await repository.commit(horizon);
  const settings = await settingsOf(repository, path, options);
  const harvester = new Harvester(repository, settings);
  const cache = options.cache === undefined ? undefined : Cache.open(options.cache);
  const problems: Harvest["problems"][number][] = [];
  async function kept<Value>(commit: string, asked: unknown, make: () => Promise<Value>): Promise<Value | undefined> {
    const key = cacheKey("harvest", buildStamps().whole, JSON.stringify([commit, asked, settings]));
    try {
      const known = cache?.get<Value>(key);
      const value = known ?? (await make());
      if (!known) cache?.set(key, value);
      return value;
    } catch (error) {
      problems.push({ commit, problem: messageOf(error) });
      return undefined;
    }
  }
  const rowOf = (
    { path, language, hazard, excerpts }: Case,
    label: Label,
    fix: Pick<ListedFix, "commit" | "split">,
  ): HazardRow => {
    const [commit, split] = [fix.commit, SPLITS.find((known) => known === fix.split)];
    return { schemaVersion: HAZARDS_VERSION, project, commit, split, label, path, language, hazard, excerpts };
  };

  const rows: HazardRow[] = [];
  const readings = groupBy(verdicts, ({ commit }) => commit);
  const total = fixes.length + readings.size;
  const others = new Map<string, { readonly found: Harvested; readonly fix: ListedFix }>();
  const gone = new Set<string>();
  const sampledIn = new Map<string, number>();
  let done = 0;
  for (const fix of inDateOrder(fixes)) {
    onProgress?.(done++, total);
    const crop = await kept(fix.commit, [fix, lastYear], async (): Promise<Crop & { readonly year: number }> => {
      const commit = await repository.resolve(fix.commit);
      const { year = lastYear } = commit ? await repository.commit(commit) : {};
      const isSampled = (file: string): boolean =>
        year <= lastYear - LASTING_YEARS && year >= (sampledIn.get(file) ?? 0) + LASTING_YEARS;
      return { ...(await harvester.cropOf(fix, isSampled)), year };
    });
    for (const found of crop?.fixed ?? []) {
      // A fix may have been picked onto another branch.
      if (!gone.has(keyOf(found.place))) rows.push({ ...rowOf(found, "fixed", fix), fixLines: found.fixLines });
      gone.add(keyOf(found.place));
    }
    for (const found of crop?.others ?? []) {
      sampledIn.set(found.path, crop?.year ?? 0);
      if (!others.has(keyOf(found.place))) others.set(keyOf(found.place), { found, fix });
    }
  }

  const places = [...others.values()].map(({ found }) => found.place);
  const lasting = places.length > 0 ? await kept(horizon, places, () => harvester.lastingAt(horizon, places)) : [];
  for (const key of new Set(lasting)) {
    const other = others.get(key);
    if (other && !gone.has(key)) rows.push(rowOf(other.found, "lasting", other.fix));
  }

  for (const [commit, read] of readings) {
    onProgress?.(done++, total);
    const cases = (await kept(commit, read, () => harvester.casesAt(commit, read))) ?? [];
    for (const [at, found] of cases.entries()) if (found) rows.push(rowOf(found, read[at].verdict, read[at]));
  }
  onProgress?.(total, total);
  cache?.close();
  return { rows, problems };
}
