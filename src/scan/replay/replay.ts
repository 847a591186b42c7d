import { Cache } from "../../base/cache.js";
import { UserError } from "../../base/errors.js";
import { Repository } from "../../base/git.js";
import { packagePath } from "../../base/package.js";
import { defaultThreads, runJob } from "../../base/pool.js";
import { inDateOrder, type ListedFix, readFixList } from "../../data/mine/fix-list.js";
import { defaultThreshold } from "../../learning/detectors/flagging.js";
import { JUDGE, loadJudge } from "../../learning/detectors/judging.js";
import type { Failure, Outcome, ReplayedFix } from "./outcome.js";
import { type SettingOptions, settingsOf } from "./settings.js";
import { type ReplaySummary, summaryOf } from "./summary.js";
import { replayWork } from "./work.js";

export interface ReplayOptions extends SettingOptions {
  /** The path of a list of fixes, or its rows. */
  readonly fixes: string | readonly ListedFix[];
  /** Only the rows of this split. By default, all. */
  readonly split?: string;
  /** The most threads to use. By default, one for each core, up to 8. */
  readonly jobs?: number;
  /** A folder that keeps each fix's result, so that a replay that was stopped goes on where it was. */
  readonly cache?: string;
  readonly onProgress?: (done: number, total: number) => void;
}

export interface Replay extends ReplaySummary {
  /** By default, that of the hazards which the judge scores. */
  readonly threshold: number;
  /** In the order of the list. */
  readonly fixes: readonly ReplayedFix[];
}

/** Each thread indexes the whole tree for itself, which takes about as long as this many fixes. */
const FIXES_PER_THREAD = 16;
/** Neighbours in history share most of their files. */
const FIXES_PER_CHUNK = 8;

/** Scans the files that each fix changes, before and after, and counts the fixes that lower the findings of their kind. */
export async function replayFixes(path: string, options: ReplayOptions): Promise<Replay> {
  const { split, jobs = defaultThreads(), cache, onProgress } = options;
  const settings = await settingsOf(await Repository.open(path), path, options);
  const judge = settings.judge === false ? undefined : await loadJudge(settings.judge ?? JUDGE);
  const threshold = settings.threshold ?? defaultThreshold("c", judge);
  if (!(threshold >= 0 && threshold <= 1)) throw new UserError("the threshold must be a number from 0 to 1");
  const listed = typeof options.fixes === "string" ? await readFixList(options.fixes) : options.fixes;
  const chosen = listed.filter((fix) => split === undefined || fix.split === split);
  if (chosen.length === 0) throw new UserError(`the list has no fix${split ? ` of the ${split} split` : ""}`);

  const results = new Map<ListedFix, Outcome | Failure>();
  const onResult = (fix: ListedFix, result: Outcome | Failure): void => {
    results.set(fix, result);
    onProgress?.(results.size, chosen.length);
  };
  onProgress?.(0, chosen.length);
  await runJob({
    items: inDateOrder(chosen),
    context: { ...settings, path, cache },
    work: replayWork(),
    worker: packagePath("dist", "replay.worker.js"),
    threads: jobs,
    sizeOf: () => 1,
    chunkSize: FIXES_PER_CHUNK,
    sizePerThread: FIXES_PER_THREAD,
    onResult,
    onCrash: (fix, problem) => onResult(fix, { outcome: "failed", problem }),
  });
  if (cache) Cache.open(cache)?.close();

  const fixes = chosen.map((fix): ReplayedFix => ({ ...fix, ...(results.get(fix) as Outcome | Failure) }));
  const [first] = fixes;
  if ("problem" in first && fixes.every(({ outcome }) => outcome === "missing")) {
    throw new UserError(`no listed fix can be replayed in ${path}; the first is ${first.commit}: ${first.problem}`);
  }
  return { threshold, ...summaryOf(fixes), fixes };
}
