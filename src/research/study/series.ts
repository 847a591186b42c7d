import { mean } from "../../learning/metrics/mean.js";
import { type MeanEstimator, meanEstimator } from "./intervals.js";
import type { Measure, Metric } from "./measures.js";
import { caseOf, type Observation, type Sample } from "./panel.js";
import type { CweFigure, Series } from "./results.js";

export type Values = readonly (number | undefined)[];

/** One explainer's values of one measure, or those of a reference such as chance: for each k, one for each observation. */
export interface Row {
  readonly explainer: string;
  readonly kind: "explainer" | "baseline" | "reference";
  readonly columns: readonly Values[];
  /** The column at the study's k. */
  readonly last: Values;
}

/** One measure on one sample. */
export interface Sheet {
  readonly measure: string;
  readonly sample: Sample;
  readonly observations: readonly Observation[];
  readonly rows: readonly Row[];
}

export function rounded(value: number): number {
  return Number(value.toPrecision(6));
}

function stored(value: number | undefined): number | null {
  return value === undefined ? null : rounded(value);
}

function countOf(values: Values): number {
  return values.filter((value) => value !== undefined).length;
}

/** Those with no value at all are left out. */
export function rowsOf(
  { value, references, isWhole }: Pick<Measure, "value" | "references" | "isWhole">,
  observations: readonly Observation[],
  sample: Sample,
  percents: readonly number[],
): Row[] {
  const rowOf = (explainer: string, kind: Row["kind"], metric: Metric, of: string): Row[] => {
    const cases = observations.map((observation) => caseOf(observation, of, sample));
    const columnAt = (percent: number): Values => cases.map((one) => metric(one, percent));
    const last = columnAt(percents[percents.length - 1]);
    if (countOf(last) === 0) return [];
    return [{ explainer, kind, last, columns: percents.map((percent) => (isWhole ? last : columnAt(percent))) }];
  };
  const measured = sample.members.flatMap(({ name, baseline }) =>
    rowOf(name, baseline ? "baseline" : "explainer", value, name),
  );
  if (measured.length === 0) return [];
  // A baseline has every variant of every function, which an explainer from a file may lack.
  const witness = (measured.find(({ kind }) => kind === "baseline") ?? measured[0]).explainer;
  return [
    ...measured,
    ...Object.entries(references).flatMap(([name, rule]) => rowOf(name, "reference", rule, witness)),
  ];
}

function estimatorOf(observations: readonly Observation[]): MeanEstimator {
  return meanEstimator(observations.map(({ specimen, panel }) => ({ group: specimen.group, run: panel.run })));
}

/** The mean in each run. */
export function byRun(values: Values, observations: readonly Observation[], runs: number): Values {
  return Array.from({ length: runs }, (_, run) => mean(values.filter((_, at) => observations[at].panel.run === run)));
}

export function seriesOf({ measure, sample, observations, rows }: Sheet, runs: number): Series[] {
  const estimator = estimatorOf(observations);
  return rows.map(({ explainer, columns, last }) => {
    const known = new Map([...new Set(columns)].map((column) => [column, estimator(column)]));
    const estimates = columns.map((column) => known.get(column));
    return {
      measure,
      explainer,
      sample: sample.name,
      functions: countOf(last),
      undefinedFor: last.length - countOf(last),
      values: estimates.map((estimate) => stored(estimate?.value)),
      low: estimates.map((estimate) => stored(estimate?.interval?.low)),
      high: estimates.map((estimate) => stored(estimate?.interval?.high)),
      byRun: runs > 1 ? byRun(last, observations, runs).map(stored) : undefined,
    };
  });
}

/** A function with several CWEs counts under each. */
export function cweFiguresOf({ measure, sample, observations, rows }: Sheet): CweFigure[] {
  return [...new Set(observations.flatMap(({ specimen }) => specimen.cwe))].sort().flatMap((cwe) => {
    const isOwn = (_: unknown, at: number): boolean => observations[at].specimen.cwe.includes(cwe);
    const estimator = estimatorOf(observations.filter(isOwn));
    return rows.flatMap(({ explainer, last }) => {
      const values = last.filter(isOwn);
      const estimate = estimator(values);
      if (!estimate) return [];
      const [low, high] = [stored(estimate.interval?.low), stored(estimate.interval?.high)];
      const value = rounded(estimate.value);
      return { measure, explainer, sample: sample.name, cwe, functions: countOf(values), value, low, high };
    });
  });
}
