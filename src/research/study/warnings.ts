import { isDeepStrictEqual } from "node:util";
import { HASH_LENGTH } from "../../learning/training/corpus/examples.js";
import type { PreparedDetector } from "./prepare.js";
import type { DataSummary, DetectorResults, RunSummary } from "./results.js";
import type { RunSeeds } from "./seeds.js";
import type { TestSplit } from "./test-split.js";

const FEWEST_FUNCTIONS = 10;
/** Under this AUC a detector hardly tells the classes apart. */
const WEAK_AUC = 0.6;

export const NO_TRUTH: string =
  "the data does not say which statements are flawed (it has no fixes and no flawLines), so whether an explanation finds the flaw cannot be measured";

export function dataWarnings({ withTruth }: DataSummary): string[] {
  return withTruth === 0 ? [NO_TRUTH] : [];
}

export function seedWarnings(seeds: readonly RunSeeds[], detectors: readonly DetectorResults[]): string[] {
  if (seeds.every(({ model }) => model === seeds[0].model)) return [];
  return detectors
    .filter(({ base, runs }) => base.hash !== undefined && runs.every((run) => run.base.hash === base.hash))
    .map(({ name }) => `every run has the same given ${name} model, so its intervals leave out the luck of training`);
}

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

export function resultWarnings({ name, runs }: DetectorResults, data: DataSummary): string[] {
  return runs.flatMap((run, at) => runWarnings(runs.length > 1 ? `${name} in run ${at + 1}` : name, run, data));
}

function runWarnings(name: string, { base, twin, cohorts }: RunSummary, data: DataSummary): string[] {
  // A cohort that cannot exist is not thin.
  const possible: Record<string, boolean> = {
    patched: data.withTruth > 0,
    deleted: data.withDeleted > 0,
    twinned: !!twin,
  };
  const thin = Object.entries(cohorts)
    .filter(([cohort, size]) => size < FEWEST_FUNCTIONS && (possible[cohort] ?? true))
    .map(([cohort, size]) => `${cohort} ${size}`);
  const auc = base.auc?.value;
  return [
    auc !== undefined &&
      auc < WEAK_AUC &&
      `${name} has an AUC of ${auc.toFixed(3)}, near chance, so a faithful explanation of it need not find the flaw`,
    thin.length > 0 && `${name} has cohorts of under ${FEWEST_FUNCTIONS} functions (${thin.join(", ")})`,
  ].filter((warning) => warning !== false);
}
