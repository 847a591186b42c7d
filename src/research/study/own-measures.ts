import { UserError } from "../../base/errors.js";
import type { CohortName } from "./cohorts.js";
import { CURVES, MEASURES, type Measure, type Metric } from "./measures.js";
import { namesOf } from "./names.js";
import type { StudiedFunction } from "./test-split.js";
import { topOf } from "./trial.js";
import type { Variant } from "./variants.js";

/** One explainer's explanation of one function, at one k. Statements are node ids. */
export interface MeasuredExplanation {
  readonly function: Pick<
    StudiedFunction,
    "id" | "group" | "cwe" | "code" | "language" | "statements" | "lines" | "patch" | "deleted" | "slice"
  >;
  readonly k: number;
  /** The top k%, best first. It is empty if there is no explanation. */
  readonly top: readonly number[];
  /** By node. */
  readonly scores?: readonly number[];
  /** The top k% on each model and clone that the cohort has. */
  readonly variants: Readonly<Partial<Record<Variant, readonly number[]>>>;
}

export interface OwnMeasure {
  readonly name: string;
  /** `higher` by default. */
  readonly better?: Measure["better"];
  /** The functions that it is taken on. `detected` by default. */
  readonly cohort?: CohortName;
  /** Undefined leaves the function out. */
  value(explanation: MeasuredExplanation): number | undefined;
}

/** The study's own measures, and then the user's. */
export function measuresWith(own: readonly OwnMeasure[] = []): Record<string, Measure> {
  const taken = namesOf("a measure", own).find((name) => Object.hasOwn(MEASURES, name) || Object.hasOwn(CURVES, name));
  if (taken) throw new UserError(`"${taken}" is a bundled measure's name`);
  return { ...MEASURES, ...Object.fromEntries(own.map((one) => [one.name, measureOf(one)])) };
}

function measureOf(measure: OwnMeasure): Measure {
  const { name, better = "higher", cohort = "detected" } = measure;
  const value: Metric = ({ specimen, own }, k) => {
    const variants = Object.fromEntries(Object.entries(own).map(([variant, trial]) => [variant, topOf(trial, k)]));
    const given = measure.value({ function: specimen, k, top: variants.base, scores: own.base?.scores, variants });
    if (given === undefined || Number.isFinite(given)) return given;
    throw new UserError(`the measure ${name} gives ${String(given)} for ${specimen.id}, not a finite number`);
  };
  return { title: name, better, cohort, value, references: {}, againstBaselines: true };
}
