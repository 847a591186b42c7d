import { Cache } from "../../base/cache.js";
import { serve } from "../../base/pool.js";
import { loadModel } from "../../learning/detectors/model.js";
import type { SourceFile } from "../files/discover.js";
import { analyseFiles, type ScanCache } from "./analyse-files.js";
import { scanKey } from "./keys.js";
import type { ScanContext } from "./parallel.js";
import { explainerFor, type Plan } from "./plan.js";
import { Codebase } from "./project.js";

let plan: Plan | undefined;
let scanCache: ScanCache | undefined;

async function planOf({
  model: name,
  explainer,
  floor,
  ranksAll,
  threshold,
  woken,
  codebase,
}: ScanContext): Promise<Plan> {
  const model = await loadModel(name);
  return {
    model,
    explainer: await explainerFor(model, explainer),
    floor,
    ranksAll,
    threshold,
    woken,
    codebase: codebase && Codebase.from(codebase),
  };
}

export default await serve(async (files: readonly SourceFile[], context: ScanContext) => {
  // A worker lives for one scan, so it only ever sees one plan.
  plan ??= await planOf(context);
  const cache = scanCache || context.cache === undefined ? undefined : Cache.open(context.cache);
  // The key is made here, since the model's file may have been replaced since the scan read it.
  if (cache) scanCache = { cache, scanKey: scanKey(plan) };
  return analyseFiles(files, plan, scanCache);
});
