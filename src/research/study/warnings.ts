import { isDeepStrictEqual } from "node:util";
import { HASH_LENGTH } from "../../learning/training/corpus/examples.js";
import type { PreparedDetector } from "./prepare.js";
import type { DetectorResults } from "./results.js";
import type { TestSplit } from "./test-split.js";

const FEWEST_FUNCTIONS = 10;
/** Under this AUC a detector hardly tells the classes apart. */
const WEAK_AUC = 0.6;

export function modelWarnings(
  { equipment: { detector }, base, twin }: PreparedDetector,
  { functions }: TestSplit,
): string[] {
  const trainedOn = new Set(
    [base, twin].flatMap(({ description }) => description.trainedOn.match(new RegExp(`.{${HASH_LENGTH}}`, "g")) ?? []),
  );
  const seen = functions.filter(({ hash }) => trainedOn.has(hash)).length;
  return [
    seen > 0 && `${detector} or its twin was trained on ${seen} of the ${functions.length} test functions`,
    base.hash === twin.hash && `the twin of ${detector} is the same model, so its stability says nothing`,
    !isDeepStrictEqual(base.description.data, twin.description.data) &&
      `${detector} and its twin were trained on different data, which lowers stability`,
  ].filter((warning) => warning !== false);
}

export function resultWarnings({ name, base, twin, cohorts }: DetectorResults): string[] {
  const thin = Object.entries(cohorts)
    .filter(([cohort, size]) => size < FEWEST_FUNCTIONS && (twin || cohort !== "twinned"))
    .map(([cohort, size]) => `${cohort} ${size}`);
  const auc = base.auc?.value;
  return [
    auc !== undefined &&
      auc < WEAK_AUC &&
      `${name} has an AUC of ${auc.toFixed(3)}, near chance, so a faithful explanation of it need not find the flaw`,
    thin.length > 0 && `${name} has cohorts of under ${FEWEST_FUNCTIONS} functions (${thin.join(", ")})`,
  ].filter((warning) => warning !== false);
}
