import { mean } from "../../learning/metrics/mean.js";
import { holm, type Paired, pairedTest } from "../../learning/metrics/paired.js";
import { CHANCE, type Measure } from "./measures.js";
import type { Comparison, Verdict } from "./results.js";
import { byRun, type Row, rounded, type Sheet } from "./series.js";

const SIGNIFICANCE = 0.05;

/** Each explainer against each other one, chance, and the baselines if the measure is fair to both. */
export function comparisonsOf(sheet: Sheet, { againstBaselines }: Measure, runs: number): Comparison[] {
  const { measure, sample, observations, rows } = sheet;
  const explainers = rows.filter(({ kind }) => kind === "explainer");
  const others = rows.filter(
    ({ kind, explainer }) => explainer === CHANCE || (kind === "baseline" && againstBaselines),
  );
  const tested = explainers.flatMap((one, at) =>
    [...explainers.slice(at + 1), ...others].flatMap((other) => {
      const pairs = observations.map(({ specimen: { group } }, place): Paired | undefined => {
        const [first, second] = [one.last[place], other.last[place]];
        return first === undefined || second === undefined ? undefined : { group, first, second };
      });
      const test = pairedTest(pairs.filter((pair) => pair !== undefined));
      if (!test) return [];
      const differences = pairs.map((pair) => pair && pair.first - pair.second);
      const agreeing = byRun(differences, observations, runs).filter((own = 0) => own * test.difference > 0).length;
      return { first: one.explainer, second: other.explainer, test, agreeing };
    }),
  );
  const corrected = holm(tested.map(({ test }) => test.p));
  return tested.map(({ first, second, test, agreeing }, at) => ({
    measure,
    sample: sample.name,
    first,
    second,
    difference: rounded(test.difference),
    effectSize: test.effectSize === undefined ? null : rounded(test.effectSize),
    groups: test.groups,
    p: rounded(test.p),
    correctedP: rounded(corrected[at]),
    agreeingRuns: agreeing,
    // The test is over functions, so a difference that another seed reverses would pass it.
    significant: corrected[at] < SIGNIFICANCE && agreeing === runs,
  }));
}

/** Undefined when only baselines were measured. */
export function verdictOf(sheet: Sheet, { better }: Measure, comparisons: readonly Comparison[]): Verdict | undefined {
  const sign = better === "higher" ? 1 : -1;
  const meritOf = ({ last }: Row): number => sign * (mean(last) as number);
  const explainers = sheet.rows.filter(({ kind }) => kind === "explainer");
  const [leader] = explainers.toSorted((a, b) => meritOf(b) - meritOf(a));
  if (!leader) return undefined;
  const best = leader.explainer;
  const standings = comparisons.flatMap(({ first, second, difference, significant }) => {
    if (first !== best && second !== best) return [];
    const lead = sign * (first === best ? difference : -difference);
    return { other: first === best ? second : first, lead: significant ? lead : 0 };
  });
  const whose = (holds: (lead: number) => boolean): string[] =>
    standings.filter(({ lead }) => holds(lead)).map(({ other }) => other);
  return {
    measure: sheet.measure,
    sample: sheet.sample.name,
    best,
    value: rounded(sign * meritOf(leader)),
    aheadOf: whose((lead) => lead > 0),
    levelWith: whose((lead) => lead === 0),
    behind: whose((lead) => lead < 0),
  };
}
