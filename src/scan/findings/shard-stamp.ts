import { createHash } from "node:crypto";
import { attempt } from "../../base/cache-sweep.js";
import { shortHash } from "../../base/digest.js";
import { buildStamps } from "../../base/stamps.js";
import { readSourceNow } from "../../code/source/files.js";
import type { Scope } from "../files/scope.js";
import type { Plan } from "../pipeline/plan.js";
import type { ShardStamp } from "../types.js";

/** What the shards of one scan have in common. It holds no absolute path, since each may have its own checkout. */
export function stampsOf(
  { included }: Scope,
  { explainer, codebase }: Plan,
  settings: unknown,
): Pick<ShardStamp, "source" | "settings"> {
  const source = createHash("sha256");
  for (const { path, bytes } of included) {
    source.update(`${path}\0${bytes}\0${attempt(() => readSourceNow(path))}\0`);
  }
  source.update(`${codebase?.c?.stamp} ${codebase?.java?.stamp}`);
  return {
    source: source.digest("hex").slice(0, 12),
    settings: shortHash([buildStamps().whole, explainer?.name, codebase?.description, settings]),
  };
}
