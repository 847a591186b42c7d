import type { DetectorFactors } from "./detectors.js";
import type { PresetName } from "./part.js";
import type { SyntaxSettings } from "./settings.js";
import type { CweGroups } from "./similarity/groups.js";
import type { Similarity } from "./similarity/similarity.js";
import type { ConstructFactors } from "./syntax/masking.js";
import type { RetrainingFactors } from "./syntax/retraining.js";
import type { TextResults } from "./text/run.js";

/** What each part finds in one data set. */
export interface PartResults {
  readonly constructs: ConstructFactors;
  readonly text: TextResults;
  readonly retraining: RetrainingFactors;
  readonly detectors: DetectorFactors;
}

export type PartName = keyof PartResults;

/** It has every part that has been finished in the output folder, by this run or another. */
export interface DatasetFactors extends Partial<PartResults> {
  readonly name: string;
  readonly hash: string;
}

export interface FactorsResults {
  readonly schemaVersion: 1;
  readonly preset: PresetName;
  readonly seed: number;
  /** Those of every part but `text`. Absent while no other has run. */
  readonly settings?: SyntaxSettings;
  readonly datasets: readonly DatasetFactors[];
  readonly groups: CweGroups;
  /** One for each method, or none while fewer than two CWEs have a profile and are recognised. */
  readonly similarity: readonly Similarity[];
  readonly warnings: readonly string[];
}
