import type { Settings } from "../../learning/detectors/settings.js";
import type { ExplainerSettings } from "../../learning/explainers/settings.js";
import type { Estimate } from "../../learning/metrics/bootstrap.js";
import type { CohortName } from "./cohorts.js";
import type { MeasureName } from "./measures.js";
import type { PresetName, StudySettings } from "./presets.js";
import type { ModelRole, Variant } from "./variants.js";

/** What results.json holds. */
export interface StudyResults {
  readonly schemaVersion: 1;
  readonly preset: PresetName;
  readonly settings: StudySettings;
  /** In the file, null stands for no limit. */
  readonly explainerSettings: Partial<ExplainerSettings>;
  readonly data: DataSummary;
  /** The k at each place of a series. */
  readonly percents: readonly number[];
  readonly detectors: readonly DetectorResults[];
  /** Reasons to doubt the figures. */
  readonly warnings: readonly string[];
}

/** Counts of the test split's functions. */
export interface DataSummary {
  readonly hash: string;
  readonly functions: number;
  readonly unparsed: number;
  readonly vulnerable: number;
  /** The vulnerable ones of a size to explain. */
  readonly candidates: number;
}

export interface DetectorResults {
  readonly name: string;
  readonly base: ModelSummary;
  readonly twin?: ModelSummary;
  /** How many functions each kind of measure rests on. */
  readonly cohorts: Readonly<Record<CohortName, number>>;
  /** How many candidates it detects; how many of those were cloned, and how many of these could not be. */
  readonly screened: { readonly detected: number; readonly cloned: number; readonly unclonable: number };
  readonly explainers: readonly ExplainerSummary[];
  readonly series: readonly Series[];
  /** The function of Table 4, whose explanations are in `functions`. */
  readonly example?: { readonly id: string; readonly code: string };
  readonly functions: readonly FunctionResults[];
}

/** A model and how it does on the test split. One that joined through a file has no hash or settings. */
export interface ModelSummary {
  readonly hash?: string;
  readonly settings?: Settings;
  readonly functions: number;
  readonly f1?: Estimate;
  readonly precision?: Estimate;
  readonly recall?: Estimate;
  readonly auc?: Estimate;
  /** The F1 of always answering "vulnerable". */
  readonly trivialF1?: number;
}

/** The counts are over its explanations of the functions themselves, on the base model. */
export interface ExplainerSummary {
  readonly name: string;
  /** It never looks at the model. */
  readonly baseline: boolean;
  readonly explanations: number;
  /** Those that told no statement from another, and how many did so on each of the other models. */
  readonly flat: Readonly<Record<ModelRole, number>>;
  /** Those whose top 20% ends inside a tie. */
  readonly tied: number;
  /** Those with a note, such as that a budget ran out, and the first such note. */
  readonly noted: number;
  readonly note?: string;
  /** The median. It is the one figure that differs from run to run. */
  readonly milliseconds?: number;
}

/**
 * `full` is a cohort with the explainers that run on all of it. `common` is its first functions with every explainer,
 * and is there only when a slow one stops early.
 */
export type SampleName = "full" | "common";

/** One measure of one explainer, at each k. A value is null where no function defines it. */
export interface Series {
  readonly measure: MeasureName;
  /** An explainer's name, or `(chance)`, `(best possible)` or `(every statement)`. */
  readonly explainer: string;
  readonly sample: SampleName;
  /** The functions behind it, and the others of its sample, for which it is undefined. */
  readonly functions: number;
  readonly undefinedFor: number;
  readonly values: readonly (number | null)[];
  /** The ends of the 95% interval. */
  readonly low: readonly (number | null)[];
  readonly high: readonly (number | null)[];
}

/** Statements are node ids, and `lines` gives each one's line. */
export interface FunctionResults {
  readonly id: string;
  readonly group: string;
  readonly score: number;
  readonly statements: number;
  readonly lines: readonly number[];
  readonly patch: readonly number[];
  readonly deleted: readonly number[];
  readonly slice: readonly number[];
  readonly explanations: readonly ExplanationResults[];
}

export interface ExplanationResults {
  readonly explainer: string;
  /** The top 20%, best first. A clone's statements are given by their origins, and junk by negative numbers. */
  readonly top: Readonly<Partial<Record<Variant, readonly number[]>>>;
  /** The measures that this function is a part of, at k = 20%. */
  readonly values: Readonly<Partial<Record<MeasureName, number>>>;
}
