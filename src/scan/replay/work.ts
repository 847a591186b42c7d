import { Cache } from "../../base/cache.js";
import { Repository } from "../../base/git.js";
import type { Work } from "../../base/pool.js";
import type { ListedFix } from "../../data/mine/fix-list.js";
import type { Failure, Outcome } from "./outcome.js";
import { Replayer } from "./replayer.js";
import type { ReplaySettings } from "./settings.js";

export interface ReplayContext extends ReplaySettings {
  readonly path: string;
  readonly cache?: string;
}

/** One thread's part of one replay. What it has read serves its later fixes. */
export function replayWork(): Work<ListedFix, ReplayContext, Outcome | Failure> {
  let replayer: Replayer | undefined;
  return async (fixes, { path, cache, ...settings }) => {
    replayer ??= new Replayer(await Repository.open(path), settings, cache ? Cache.open(cache) : undefined);
    const results: (Outcome | Failure)[] = [];
    for (const fix of fixes) results.push(await replayer.replay(fix));
    return results;
  };
}
