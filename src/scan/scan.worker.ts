import { serve } from "../base/pool.js";
import { loadModel } from "../detectors/model.js";
import { analyseFiles } from "./analyse.js";
import type { SourceFile } from "./discover.js";
import type { ScanContext } from "./files.js";
import { scanKey } from "./keys.js";
import { explainerFor, type Plan } from "./plan.js";
import { Setting } from "./project.js";

let plan: Plan | undefined;
let ownKey: string | undefined;

async function planOf({ model: name, explainer, floor, threshold, setting }: ScanContext): Promise<Plan> {
  const model = await loadModel(name);
  return {
    model,
    explainer: await explainerFor(model, explainer),
    floor,
    threshold,
    setting: setting && new Setting(setting),
  };
}

export default await serve(async (files: readonly SourceFile[], context: ScanContext) => {
  // A worker lives for one scan, so it only ever sees one plan.
  plan ??= await planOf(context);
  // Made here, since the model's file may have been replaced since the scan read it.
  if (context.isCached) ownKey ??= scanKey(plan);
  return analyseFiles(files, plan, ownKey);
});
