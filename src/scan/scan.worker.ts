import { serve } from "../base/pool.js";
import { loadModel } from "../detectors/model.js";
import { analyseFiles } from "./analyse.js";
import type { SourceFile } from "./discover.js";
import type { ScanContext } from "./files.js";
import { scanKey } from "./keys.js";
import { type Plan, planFor } from "./plan.js";

let plan: Plan | undefined;
let ownKey: string | undefined;

export default serve(async (files: readonly SourceFile[], context: ScanContext) => {
  // A worker lives for one scan, so it only ever sees one plan.
  plan ??= await planFor(await loadModel(context.model), context.explainer, context.floor);
  // Made here, since the model's file may have been replaced since the scan read it.
  if (context.isCached) ownKey ??= scanKey(plan);
  return analyseFiles(files, plan, ownKey);
});
