import { logitOf } from "../detectors/judge.js";
import { logistic } from "../tensor/index.js";
import type { Scored } from "./scored.js";

/** A score is the logistic of `slope` times a logit, plus `shift`. */
export interface Platt {
  readonly slope: number;
  readonly shift: number;
}

const BINS = 5;
const ROUNDS = 200;
/** Draws the fit toward no change, so that a few items cannot make it wild. */
const PULL = 1;

export function rescaled(score: number, { slope, shift }: Platt): number {
  return logistic(slope * logitOf(score) + shift);
}

/** The rescaling under which the labels are likeliest, by Newton's method on each of the two in turn. */
export function plattOf(items: readonly Scored[]): Platt {
  const fit = { slope: 1, shift: 0 };
  for (let round = 0; round < ROUNDS; round++) {
    const key = round % 2 === 0 ? "shift" : "slope";
    let [gradient, curvature] = [PULL * (fit[key] - (key === "slope" ? 1 : 0)), PULL];
    for (const { score, label } of items) {
      const input = key === "slope" ? logitOf(score) : 1;
      const chance = rescaled(score, fit);
      gradient += (chance - label) * input;
      curvature += chance * (1 - chance) * input ** 2;
    }
    fit[key] -= Math.max(-0.5, Math.min(0.5, gradient / curvature));
  }
  return { slope: Math.max(0, fit.slope), shift: fit.shift };
}

/** The mean gap between score and true share, over five bins of equal width. Undefined for no items. */
export function calibrationError(items: readonly Scored[]): number | undefined {
  const gaps = new Array<number>(BINS).fill(0);
  for (const { score, label } of items) gaps[Math.min(BINS - 1, Math.floor(score * BINS))] += score - label;
  return items.length > 0 ? gaps.reduce((sum, gap) => sum + Math.abs(gap), 0) / items.length : undefined;
}

/** The lowest score from which `precision` of the items are expected to be true, if their scores are calibrated. */
export function thresholdForPrecision(scores: readonly number[], precision: number): number | undefined {
  let total = 0;
  return scores
    .toSorted((a, b) => b - a)
    .filter((score, at) => {
      total += score;
      return total >= precision * (at + 1);
    })
    .at(-1);
}
