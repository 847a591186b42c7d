import { auc, sizeBin, sizeMatchedAuc } from "../metrics/auc.js";
import { bootstrap, type Estimate } from "../metrics/bootstrap.js";
import { groupBy } from "../metrics/groups.js";
import { mean } from "../metrics/mean.js";
import { balancedPairOrder, type PairOutcomes, pairOutcomes } from "../metrics/pairs.js";
import { classificationAt, prAuc } from "../metrics/precision-recall.js";
import { missRateAt } from "../metrics/thresholds.js";
import { type Prediction, pairsOf, sizeMatchedSet, TOP_KS, topKOf } from "./measures.js";

export interface Measure extends Estimate {
  readonly name: string;
  /** How many functions or pairs it rests on. */
  readonly count: number;
  /** What trivial rules get on the same functions. */
  readonly baselines: Readonly<Record<string, number | undefined>>;
}

/** Trivial rules by name, each with the functions as it would judge them. */
export type Rules<Item = Prediction> = Readonly<Record<string, readonly Item[]>>;

const TOLERATED_FALSE_POSITIVES = 0.005;

const PAIR_OUTCOMES: Readonly<Record<keyof PairOutcomes, string>> = {
  correct: "pairs correct (P-C)",
  bothFlagged: "pairs both flagged (P-V)",
  neitherFlagged: "pairs neither flagged (P-B)",
  reversed: "pairs reversed (P-R)",
};

/** None when the data leaves the statistic undefined. */
function measure<Item extends { readonly group: string }>(
  name: string,
  items: readonly Item[],
  statistic: (sample: readonly Item[]) => number | undefined,
  trivial: Rules<Item>,
): Measure[] {
  const estimate = bootstrap(items, statistic);
  const baselines = Object.fromEntries(Object.entries(trivial).map(([rule, its]) => [rule, statistic(its)]));
  return estimate ? [{ name, ...estimate, count: items.length, baselines }] : [];
}

function rescored(judged: readonly Prediction[], scoreOf: (one: Prediction) => number): Prediction[] {
  return judged.map((one) => ({ ...one, score: scoreOf(one) }));
}

/** The measures of the yes-or-no answers that a threshold gives. */
export function decisionMeasures(judged: readonly Prediction[], threshold: number): Measure[] {
  const always = rescored(judged, () => threshold);
  const figures = (["precision", "recall", "f1"] as const).flatMap((figure) =>
    measure(figure === "f1" ? "F1" : figure, judged, (sample) => classificationAt(sample, threshold)[figure], {
      "always vulnerable": always,
    }),
  );
  const outcomes = (Object.keys(PAIR_OUTCOMES) as (keyof PairOutcomes)[]).flatMap((outcome) =>
    measure(PAIR_OUTCOMES[outcome], pairsOf(judged), (sample) => pairOutcomes(sample, threshold)?.[outcome], {
      "always vulnerable": pairsOf(always),
    }),
  );
  return [...figures, ...outcomes];
}

/** The measures of the scores' order, which need no threshold. */
export function orderMeasures(judged: readonly Prediction[]): Measure[] {
  const longer = rescored(judged, ({ tokens }) => tokens);
  const shorter = rescored(judged, ({ tokens }) => -tokens);
  const trivial = { constant: rescored(judged, () => 0), "token count": longer };
  return [
    ...measure("AUC", judged, auc, trivial),
    ...measure("PR-AUC", judged, prAuc, trivial),
    ...measure("miss rate at 0.5% FPR", judged, (sample) => missRateAt(sample, TOLERATED_FALSE_POSITIVES), trivial),
    ...measure("size-matched AUC", sizeMatchedSet(judged), sizeMatchedAuc, { "token count": sizeMatchedSet(longer) }),
    ...measure("balanced pair order", pairsOf(judged), balancedPairOrder, { "shorter side": pairsOf(shorter) }),
  ];
}

export function topKMeasures(judged: readonly Prediction[], rules: Rules): Measure[] {
  const ranked = judged.filter(({ hits }) => hits);
  return TOP_KS.flatMap((k) => measure(`top-${k}`, ranked, (sample) => topKOf(sample, k), rules));
}

/** The share of vulnerable functions that `scan` flags, beside that of unflawed functions with the same mix of sizes. */
export function scanMeasures(judged: readonly Prediction[], flagged: readonly boolean[]): Measure[] {
  const flags = judged.map((one, at) => ({ ...one, score: Number(flagged[at]) }));
  const rateOf = (sample: readonly Prediction[]): number | undefined => mean(sample.map(({ score }) => score));
  const flawed = flags.filter(({ label }) => label === 1);
  const unflawed = groupBy(
    flags.filter(({ label, role }) => label === 0 && role !== "after"),
    ({ tokens }) => sizeBin(tokens),
  );
  const rates = new Map([...unflawed].map(([bin, members]) => [bin, rateOf(members)]));
  const matched = mean(flawed.map(({ tokens }) => rates.get(sizeBin(tokens))));
  const fixed = rateOf(flags.filter(({ role }) => role === "after"));
  const known = Object.entries({ "unflawed of their size": matched, "their fixes": fixed });
  const baselines = Object.fromEntries(known.filter(([, rate]) => rate !== undefined));
  return measure("flaws flagged by scan", flawed, rateOf, {}).map((found) => ({ ...found, baselines }));
}
