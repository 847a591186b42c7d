import type { Settings } from "../../learning/detectors/settings.js";
import type { ExplainerSettings } from "../../learning/explainers/settings.js";
import type { Estimate } from "../../learning/metrics/bootstrap.js";
import type { CohortName } from "./cohorts.js";
import type { PresetName, StudySettings } from "./presets.js";
import type { RunSeeds } from "./seeds.js";
import type { Variant } from "./variants.js";

/** What results.json holds. */
export interface StudyResults {
  readonly schemaVersion: 1;
  readonly preset: PresetName;
  readonly settings: StudySettings;
  /** Those of each run. */
  readonly seeds: readonly RunSeeds[];
  /** In the file, null stands for no limit. */
  readonly explainerSettings: Partial<ExplainerSettings>;
  readonly data: DataSummary;
  /** The k at each place of a series, whose last is that of the tables and tests; and at each place of a curve. */
  readonly percents: readonly number[];
  readonly curvePercents: readonly number[];
  readonly measures: readonly MeasureSummary[];
  readonly detectors: readonly DetectorResults[];
  /** The detectors that ran here, pooled, if there are several. */
  readonly overall?: Figures;
  /** Reasons to doubt the figures. */
  readonly warnings: readonly string[];
}

export interface MeasureSummary {
  readonly name: string;
  readonly title: string;
  readonly better: "higher" | "lower";
  /** It judges the whole ranking, and so is the same at every k. */
  readonly wholeRanking: boolean;
  /** It is the user's. */
  readonly own: boolean;
}

/** Counts of the test split's functions. */
export interface DataSummary {
  readonly hash: string;
  readonly functions: number;
  readonly unparsed: number;
  readonly vulnerable: number;
  /** The vulnerable ones of a size to explain. */
  readonly candidates: number;
  /** The candidates whose flawed statements are known, and those from which a fix deleted or changed some. */
  readonly withTruth: number;
  readonly withDeleted: number;
}

/** The measures and tests of some explanations, with all runs pooled. */
export interface Figures {
  readonly series: readonly Series[];
  /** The measures `deletion` and `insertion`, at `curvePercents`. */
  readonly curves: readonly Series[];
  readonly byCwe: readonly CweFigure[];
  readonly comparisons: readonly Comparison[];
  readonly verdicts: readonly Verdict[];
}

/** A detector's models in one run. */
export interface RunSummary {
  readonly base: ModelSummary;
  readonly twin?: ModelSummary;
  /** How many functions each kind of measure rests on. */
  readonly cohorts: Readonly<Record<CohortName, number>>;
  /** How many candidates it detects; how many of those were cloned, and how many of these could not be. */
  readonly screened: { readonly detected: number; readonly cloned: number; readonly unclonable: number };
}

/** Its own `base`, `twin`, `cohorts` and `screened` are the first run's. */
export interface DetectorResults extends RunSummary, Figures {
  readonly name: string;
  readonly runs: readonly RunSummary[];
  readonly explainers: readonly ExplainerSummary[];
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
  readonly flat: Readonly<Record<"base" | "twin" | "randomised", number>>;
  /** Those whose top k% ends inside a tie. */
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
  readonly measure: string;
  /** An explainer's name, or `(chance)`, `(best possible)` or `(every statement)`. */
  readonly explainer: string;
  readonly sample: SampleName;
  /** The functions behind it, and the others of its sample, for which it is undefined. Each run counts again. */
  readonly functions: number;
  readonly undefinedFor: number;
  readonly values: readonly (number | null)[];
  /** The ends of the 95% interval. */
  readonly low: readonly (number | null)[];
  readonly high: readonly (number | null)[];
  /** With several runs, each one's value at the last k. */
  readonly byRun?: readonly (number | null)[];
}

/** A series' last value on the functions of one CWE. */
export interface CweFigure extends Pick<Series, "measure" | "explainer" | "sample" | "functions"> {
  readonly cwe: string;
  readonly value: number;
  readonly low: number | null;
  readonly high: number | null;
}

/** A paired test, by group, of an explainer against another, a baseline or chance. */
export interface Comparison extends Pick<Series, "measure" | "sample"> {
  readonly first: string;
  readonly second: string;
  /** The first's mean less the second's. */
  readonly difference: number;
  /** Cohen's d_z over groups, or null if the difference is the same in them all. */
  readonly effectSize: number | null;
  readonly groups: number;
  readonly p: number;
  /** By Holm's method, over all comparisons of this measure on this sample. */
  readonly correctedP: number;
  /** The runs in which the difference has this sign. */
  readonly agreeingRuns: number;
  /** The corrected p is under 0.05, and all runs agree. */
  readonly significant: boolean;
}

/** The best explainer on a measure, and all that it was tested against. */
export interface Verdict extends Pick<Series, "measure" | "sample"> {
  readonly best: string;
  readonly value: number;
  /** Those that are significantly worse, not significantly different, and significantly better. */
  readonly aheadOf: readonly string[];
  readonly levelWith: readonly string[];
  readonly behind: readonly string[];
}

/** Statements are node ids, and `lines` gives each one's line. */
export interface FunctionResults {
  readonly id: string;
  /** From 1. */
  readonly run: number;
  readonly group: string;
  readonly cwe: readonly string[];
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
  /** The top k%, best first. A clone's statements are given by their origins, and junk by negative numbers. */
  readonly top: Readonly<Partial<Record<Variant, readonly number[]>>>;
  /** Each node's score on the base model, as the explainer gave it. */
  readonly scores?: readonly number[];
  /** The measures that this function is a part of, at the last k. */
  readonly values: Readonly<Partial<Record<string, number>>>;
}
