import type { Model } from "../../learning/detectors/model.js";
import { isFlagged } from "../../learning/metrics/scored.js";
import { flaggedIn, type Screening } from "./cohorts.js";
import type { StudySettings } from "./presets.js";
import type { TestSplit } from "./test-split.js";
import { clonesOf, originalOf } from "./versions.js";

/** Scores the test split, then clones the detected specimens in their order until enough are detected in every clone. */
export async function screen(
  models: { readonly base: Model; readonly twin: Model },
  { functions, specimens }: TestSplit,
  { threshold, seed, functions: wanted }: StudySettings,
  onProgress: (text: string) => void,
): Promise<Screening> {
  const [base, twin]: [string, number][][] = [[], []];
  for (const tested of functions) {
    const { graph } = await originalOf(tested);
    base.push([tested.id, models.base.assess([graph])[0].score]);
    twin.push([tested.id, models.twin.assess([graph])[0].score]);
    onProgress(`scored ${base.length} of ${functions.length} functions`);
  }
  const detected = flaggedIn(base, threshold);
  const clones: [string, number | null][] = [];
  let found = 0;
  for (const specimen of specimens.filter(({ id }) => detected.has(id))) {
    const graphs = (await clonesOf(specimen, seed)).map(({ graph }) => graph);
    const lowest = graphs.length > 0 ? Math.min(...models.base.assess(graphs).map(({ score }) => score)) : null;
    clones.push([specimen.id, lowest]);
    onProgress(`cloned ${clones.length} functions`);
    if (lowest !== null && isFlagged(lowest, threshold) && ++found === wanted) break;
  }
  return { base, twin, clones };
}
