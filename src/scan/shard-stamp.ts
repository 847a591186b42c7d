import { createHash } from "node:crypto";
import { attempt } from "../base/cache-sweep.js";
import { buildStamps } from "../base/stamps.js";
import { readSourceNow } from "../source/files.js";
import { shortHash } from "./known.js";
import type { Plan } from "./plan.js";
import type { Scope } from "./scope.js";
import type { ShardStamp } from "./types.js";

/** What the shards of one scan have in common. It holds no absolute path, since each may have its own checkout. */
export function stampsOf(
  { included }: Scope,
  { explainer, setting }: Plan,
  settings: unknown,
): Pick<ShardStamp, "source" | "settings"> {
  const source = createHash("sha256");
  for (const { path, bytes } of included) {
    source.update(`${path}\0${bytes}\0${attempt(() => readSourceNow(path))}\0`);
  }
  const index = setting?.data.index;
  if (index) source.update(index.paths).update(index.contentHashes);
  return {
    source: source.digest("hex").slice(0, 12),
    settings: shortHash([buildStamps().whole, explainer?.name, setting?.data.libraryFiles, settings]),
  };
}
