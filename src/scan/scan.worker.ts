import { serve } from "../base/pool.js";
import { loadModel, type Model } from "../detectors/model.js";
import { analyseFiles } from "./analyse.js";
import type { SourceFile } from "./discover.js";
import type { ScanContext } from "./files.js";
import { scanKey } from "./keys.js";

let model: Model | undefined;
let ownKey: string | undefined;

export default serve(async (files: readonly SourceFile[], context: ScanContext) => {
  // A worker lives for one scan, so it only ever sees one model.
  model ??= await loadModel(context.model);
  // Made here, since the model's file may have been replaced since the scan read it.
  if (context.isCached) ownKey ??= scanKey(model);
  return analyseFiles(files, model, ownKey);
});
