import { auc } from "../../learning/metrics/auc.js";
import { mean } from "../../learning/metrics/mean.js";
import { dice, iou } from "../../learning/metrics/overlap.js";
import { topCount } from "../../learning/metrics/top-k.js";
import { chanceAccuracy, chanceDice, chanceIou } from "./chance.js";
import type { CohortName } from "./cohorts.js";
import type { StudiedFunction } from "./test-split.js";
import { countAt, countsOf, type Trial, type Trials, topOf } from "./trial.js";
import { CLONE_VARIANTS, CURVE_PERCENTS, type Variant } from "./variants.js";

/** One function, with one explainer's explanations of it and those of the explainers that it is compared with. */
export interface Case {
  readonly specimen: StudiedFunction;
  readonly own: Trials;
  readonly peers: readonly Trials[];
}

/** A function's value at the top k%. A measure is the mean of those that are defined. */
export type Metric = (one: Case, percent: number) => number | undefined;

export interface Measure {
  readonly title: string;
  readonly better: "higher" | "lower";
  readonly cohort: CohortName;
  readonly value: Metric;
  /** What can be had with no explainer, by a name that no explainer can have. */
  readonly references: Readonly<Record<string, Metric>>;
  /** It judges the whole ranking, and so is the same at every k. */
  readonly isWhole?: boolean;
  /** Whether to test explainers against the baselines, which win any test of sameness by ignoring the model. */
  readonly againstBaselines?: boolean;
}

export const CHANCE: string = "(chance)";
export const BEST: string = "(best possible)";
export const EVERYTHING: string = "(every statement)";

/** No explanation is the empty set. */
function picked({ base }: Trials, percent: number): readonly number[] {
  return base ? topOf(base, percent) : [];
}

/** Equation 7. It is undefined for two empty sets. */
function similarity(one: Trial | undefined, other: Trial | undefined, percent: number): number | undefined {
  return one && other && dice(topOf(one, percent), topOf(other, percent));
}

/** Equations 1 and 2. */
function overlapWith(title: string, truth: "slice" | "deleted", cohort: CohortName): Measure {
  const bySize =
    (rule: (size: number, marked: number, picks: number) => number): Metric =>
    ({ specimen }, percent) =>
      rule(specimen.statements, specimen[truth].length, topCount(percent, specimen.statements));
  return {
    title,
    better: "higher",
    cohort,
    againstBaselines: true,
    value: ({ specimen, own }, percent) => iou(picked(own, percent), specimen[truth]),
    references: {
      [CHANCE]: bySize(chanceIou),
      [EVERYTHING]: bySize((size, marked) => marked / size),
      [BEST]: bySize((_, marked, picks) => Math.min(marked, picks) / Math.max(marked, picks)),
    },
  };
}

/** Equations 4 and 5. */
function hitOn(title: string, truth: "patch" | "deleted", cohort: CohortName): Measure {
  return {
    title,
    better: "higher",
    cohort,
    againstBaselines: true,
    value: ({ specimen, own }, percent) => Number(picked(own, percent).some((id) => specimen[truth].includes(id))),
    references: {
      [CHANCE]: ({ specimen }, percent) =>
        chanceAccuracy(specimen.statements, specimen[truth].length, topCount(percent, specimen.statements)),
    },
  };
}

/** The chance that a statement of the truth outscores one outside it. With no explanation they all tie. */
function rankingOf(title: string, truth: "slice" | "patch"): Measure {
  const areaOf = (specimen: StudiedFunction, scores?: readonly number[]): number | undefined =>
    auc(
      Array.from({ length: specimen.statements }, (_, at) => ({
        score: scores?.[at + 1] ?? 0,
        label: specimen[truth].includes(at + 1) ? 1 : 0,
      })),
    );
  return {
    title,
    better: "higher",
    cohort: "patched",
    isWhole: true,
    againstBaselines: true,
    value: ({ specimen, own }) => areaOf(specimen, own.base?.scores),
    references: { [CHANCE]: ({ specimen }) => areaOf(specimen) },
  };
}

/** Equations 8 and 9 for the twin, and 10 and 11 for clones. */
function likenessTo(title: string, variants: readonly Variant[], cohort: CohortName): Measure {
  // In a clone this leaves out that two picks can have one origin, which is rare.
  const byChance = (size: number, other: Trial, percent: number): number => {
    const [picks, otherPicks] = [topCount(percent, size), topCount(percent, other.statements)];
    const shared = otherPicks * (1 - other.junk / other.statements) * chanceDice(size, picks);
    return (2 * shared) / (picks + otherPicks);
  };
  return {
    title,
    better: "higher",
    cohort,
    value: ({ own }, percent) => mean(variants.map((variant) => similarity(own.base, own[variant], percent))),
    references: {
      [CHANCE]: ({ specimen, own }, percent) =>
        mean(variants.map((variant) => own[variant] && byChance(specimen.statements, own[variant], percent))),
    },
  };
}

/** The model's score without the top k%, or with only those. */
function scoreAt(side: "without" | "only"): Metric {
  const counts = new Map<number, number[]>();
  return ({ own: { base } }, percent) => {
    if (!base?.blanked) return undefined;
    const known = counts.get(base.statements) ?? countsOf(base.statements);
    counts.set(base.statements, known);
    return base.blanked[side][known.indexOf(countAt(percent, base.statements))];
  };
}

function ofModel(title: string, better: Measure["better"], value: Metric): Measure {
  return { title, better, cohort: "detected", againstBaselines: true, value, references: {} };
}

/** Read at `CURVE_PERCENTS`. */
export const CURVES: Readonly<Record<"deletion" | "insertion", Measure>> = {
  deletion: ofModel("Score without the top k%", "lower", scoreAt("without")),
  insertion: ofModel("Score with only the top k%", "higher", scoreAt("only")),
};

function fallTo(title: string, better: Measure["better"], { value }: Measure): Measure {
  return ofModel(title, better, (one, percent) => {
    const [whole, left] = [one.own.base?.blanked?.without[0], value(one, percent)];
    return whole === undefined || left === undefined ? undefined : whole - left;
  });
}

/** By the trapezoid rule. */
function areaUnder(title: string, { better, value }: Measure): Measure {
  const area: Metric = (one) => {
    const heights = CURVE_PERCENTS.flatMap((percent) => value(one, percent) ?? []);
    return mean(heights.slice(1).map((height, at) => (height + heights[at]) / 2));
  };
  return { ...ofModel(title, better, area), isWhole: true };
}

export const MEASURES = {
  /** Equation 12. */
  consistency: {
    title: "Consistency",
    better: "higher",
    cohort: "detected",
    value: ({ own, peers }, percent) => mean(peers.map((peer) => similarity(own.base, peer.base, percent))),
    references: { [CHANCE]: ({ specimen: { statements } }, k) => chanceDice(statements, topCount(k, statements)) },
  },
  iou: overlapWith("IoU with the slice", "slice", "patched"),
  accuracy: hitOn("Accuracy", "patch", "patched"),
  deletedIou: overlapWith("IoU with deleted lines", "deleted", "deleted"),
  deletedAccuracy: hitOn("Accuracy on deleted lines", "deleted", "deleted"),
  stability: likenessTo("Stability", ["twin"], "twinned"),
  robustness: likenessTo("Robustness", CLONE_VARIANTS, "cloned"),
  robustness1: likenessTo("Robustness to renaming", ["clone1"], "cloned"),
  robustness5: likenessTo("Robustness after 5 transformations", ["clone5"], "cloned"),
  robustness10: likenessTo("Robustness after 10 transformations", ["clone10"], "cloned"),
  robustness15: likenessTo("Robustness after 15 transformations", ["clone15"], "cloned"),
  randomisation: { ...likenessTo("Dice with random weights", ["randomised"], "detected"), better: "lower" },
  fidelityPlus: fallTo("Fidelity+", "higher", CURVES.deletion),
  fidelityMinus: fallTo("Fidelity−", "lower", CURVES.insertion),
  seedAgreement: likenessTo("Agreement across seeds", ["reseeded"], "detected"),
  auroc: rankingOf("Ranking AUROC on the slice", "slice"),
  patchAuroc: rankingOf("Ranking AUROC on the flawed statements", "patch"),
  deletionAuc: areaUnder("Area under the deletion curve", CURVES.deletion),
  insertionAuc: areaUnder("Area under the insertion curve", CURVES.insertion),
} as const satisfies Record<string, Measure>;

export type MeasureName = keyof typeof MEASURES;
