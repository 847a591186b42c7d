import { serve } from "../base/pool.js";
import { loadModel, type Model } from "../detectors/model.js";
import { analyseFiles } from "./analyse.js";
import type { SourceFile } from "./discover.js";

let model: Model | undefined;

export default serve(async (files: readonly SourceFile[], modelName: string) => {
  // A worker lives for one scan, so it only ever sees one model.
  model ??= await loadModel(modelName);
  return analyseFiles(
    files.map((file) => file.path),
    model,
  );
});
