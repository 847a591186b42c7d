import type { Cohorts } from "./cohorts.js";
import { type MeanEstimator, meanEstimator } from "./intervals.js";
import { type Case, MEASURE_NAMES, MEASURES, type Metric } from "./measures.js";
import type { SampleName, Series } from "./results.js";
import type { StudiedFunction } from "./test-split.js";
import type { Trials } from "./trial.js";
import { PERCENTS } from "./variants.js";

/** An explainer's work on one detector. */
export interface Participant {
  readonly name: string;
  readonly baseline: boolean;
  /** It explains only this many functions of each cohort. */
  readonly limit?: number;
  /** By function id. */
  readonly trials: ReadonlyMap<string, Trials>;
}

/** Explainers that are compared, on the first `size` functions of each cohort. */
export interface Sample {
  readonly name: SampleName;
  readonly size?: number;
  readonly members: readonly Participant[];
}

export function samplesOf(participants: readonly Participant[]): Sample[] {
  const full: Sample = { name: "full", members: participants.filter(({ limit }) => limit === undefined) };
  const limits = participants.flatMap(({ limit }) => limit ?? []);
  return limits.length === 0 ? [full] : [full, { name: "common", size: Math.min(...limits), members: participants }];
}

/** Baselines are set against the explainers, and no explainer against a baseline. */
export function caseOf(specimen: StudiedFunction, participant: Participant, { members }: Sample): Case {
  const trialsOf = ({ trials }: Participant): Trials => trials.get(specimen.id) ?? {};
  const peers = members.filter((other) => other !== participant && !other.baseline);
  return { specimen, own: trialsOf(participant), peers: peers.map(trialsOf) };
}

export function rounded(value: number): number {
  return Number(value.toPrecision(6));
}

export function seriesOf(cohorts: Cohorts, sample: Sample): Series[] {
  return MEASURE_NAMES.flatMap((measure) => {
    const { cohort, value, references } = MEASURES[measure];
    const specimens = cohorts[cohort].slice(0, sample.size);
    const estimator = meanEstimator(specimens.map(({ group }) => group));
    const series = (explainer: string, valuation: Metric, of: Participant): Series => {
      const cases = specimens.map((specimen) => caseOf(specimen, of, sample));
      return { measure, explainer, sample: sample.name, ...estimatesOf(cases, valuation, estimator) };
    };
    const measured = sample.members.map((member) => series(member.name, value, member));
    const witness = sample.members.find((_, at) => measured[at].functions > 0);
    if (!witness) return [];
    const trivial = Object.entries(references).map(([name, rule]) => series(name, rule, witness));
    return [...measured, ...trivial].filter(({ functions }) => functions > 0);
  });
}

function estimatesOf(
  cases: readonly Case[],
  valuation: Metric,
  estimator: MeanEstimator,
): Omit<Series, "measure" | "explainer" | "sample"> {
  const columns = PERCENTS.map((percent) => cases.map((one) => valuation(one, percent)));
  const estimates = columns.map(estimator);
  const stored = (value: number | undefined): number | null => (value === undefined ? null : rounded(value));
  // Whether a value is defined does not depend on k.
  const functions = columns[0].filter((value) => value !== undefined).length;
  return {
    functions,
    undefinedFor: cases.length - functions,
    values: estimates.map((estimate) => stored(estimate?.value)),
    low: estimates.map((estimate) => stored(estimate?.interval?.low)),
    high: estimates.map((estimate) => stored(estimate?.interval?.high)),
  };
}
