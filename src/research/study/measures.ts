import { mean } from "../../learning/metrics/mean.js";
import { dice, iou } from "../../learning/metrics/overlap.js";
import { topCount } from "../../learning/metrics/top-k.js";
import { chanceAccuracy, chanceDice, chanceIou } from "./chance.js";
import type { CohortName } from "./cohorts.js";
import type { StudiedFunction } from "./test-split.js";
import type { Trial, Trials } from "./trial.js";
import { CLONE_VARIANTS, PERCENTS, type Variant } from "./variants.js";

/** One function, with one explainer's explanations of it and those of the explainers that it is compared with. */
export interface Case {
  readonly specimen: Pick<StudiedFunction, "statements" | "patch" | "deleted" | "slice">;
  readonly own: Trials;
  readonly peers: readonly Trials[];
}

/** A function's value at the top k%. A measure is the mean of those that are defined. */
export type Metric = (one: Case, percent: number) => number | undefined;

interface Measure {
  readonly cohort: CohortName;
  readonly value: Metric;
  /** What can be had with no explainer, by a name that no explainer can have. */
  readonly references: Readonly<Record<string, Metric>>;
}

export const CHANCE: string = "(chance)";
export const BEST: string = "(best possible)";
export const EVERYTHING: string = "(every statement)";

/** Equations 3 and 6. No explanation is the empty set. */
function picked(trial: Trial | undefined, percent: number): Set<number> | undefined {
  return trial && new Set(trial.top.slice(0, topCount(percent, trial.statements)));
}

/** Equation 7. It is undefined for two empty sets. */
function similarity(one: Trial | undefined, other: Trial | undefined, percent: number): number | undefined {
  const [first, second] = [picked(one, percent), picked(other, percent)];
  return first && second && dice(first, second);
}

const diceByChance: Metric = ({ specimen: { statements } }, percent) =>
  chanceDice(statements, topCount(percent, statements));

/** Equations 1 and 2. */
function overlapWith(truth: "slice" | "deleted", cohort: CohortName): Measure {
  const bySize =
    (rule: (size: number, marked: number, picks: number) => number): Metric =>
    ({ specimen }, percent) =>
      rule(specimen.statements, specimen[truth].length, topCount(percent, specimen.statements));
  return {
    cohort,
    value: ({ specimen, own }, percent) => iou(picked(own.base, percent) ?? new Set(), new Set(specimen[truth])),
    references: {
      [CHANCE]: bySize(chanceIou),
      [EVERYTHING]: bySize((size, marked) => marked / size),
      [BEST]: bySize((_, marked, picks) => Math.min(marked, picks) / Math.max(marked, picks)),
    },
  };
}

/** Equations 4 and 5. */
function hitOn(truth: "patch" | "deleted", cohort: CohortName): Measure {
  return {
    cohort,
    value({ specimen, own }, percent) {
      const chosen = picked(own.base, percent);
      return Number(specimen[truth].some((statement) => chosen?.has(statement)));
    },
    references: {
      [CHANCE]: ({ specimen }, percent) =>
        chanceAccuracy(specimen.statements, specimen[truth].length, topCount(percent, specimen.statements)),
    },
  };
}

/** Equations 8 and 9 for the twin, and 10 and 11 for clones. */
function likenessTo(variants: readonly Variant[], cohort: CohortName): Measure {
  // In a clone this leaves out that two picks can have one origin, which is rare.
  const byChance = (size: number, other: Trial, percent: number): number => {
    const [picks, otherPicks] = [topCount(percent, size), topCount(percent, other.statements)];
    const shared = otherPicks * (1 - other.junk / other.statements) * chanceDice(size, picks);
    return (2 * shared) / (picks + otherPicks);
  };
  return {
    cohort,
    value: ({ own }, percent) => mean(variants.map((variant) => similarity(own.base, own[variant], percent))),
    references: {
      [CHANCE]: ({ specimen, own }, percent) =>
        mean(variants.map((variant) => own[variant] && byChance(specimen.statements, own[variant], percent))),
    },
  };
}

function fidelity(kind: "plus" | "minus"): Measure {
  const value: Metric = ({ own }, percent) => own.base?.fidelity?.[kind][PERCENTS.indexOf(percent)];
  return { cohort: "detected", value, references: {} };
}

export const MEASURES = {
  /** Equation 12. */
  consistency: {
    cohort: "detected",
    value: ({ own, peers }, percent) => mean(peers.map((peer) => similarity(own.base, peer.base, percent))),
    references: { [CHANCE]: diceByChance },
  },
  iou: overlapWith("slice", "patched"),
  accuracy: hitOn("patch", "patched"),
  deletedIou: overlapWith("deleted", "deleted"),
  deletedAccuracy: hitOn("deleted", "deleted"),
  stability: likenessTo(["twin"], "twinned"),
  robustness: likenessTo(CLONE_VARIANTS, "cloned"),
  robustness1: likenessTo(["clone1"], "cloned"),
  robustness5: likenessTo(["clone5"], "cloned"),
  robustness10: likenessTo(["clone10"], "cloned"),
  robustness15: likenessTo(["clone15"], "cloned"),
  randomisation: likenessTo(["randomised"], "detected"),
  fidelityPlus: fidelity("plus"),
  fidelityMinus: fidelity("minus"),
} as const satisfies Record<string, Measure>;

export type MeasureName = keyof typeof MEASURES;
export const MEASURE_NAMES: readonly MeasureName[] = Object.keys(MEASURES) as MeasureName[];
