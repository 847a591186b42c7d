import type { Random } from "../base/random.js";
import { sharesOf } from "../detectors/inference.js";
import type { LensSettings } from "../detectors/lens.js";
import { sizeBin } from "../metrics/auc.js";
import { groupBy } from "../metrics/groups.js";
import { mean } from "../metrics/mean.js";
import { pairOrder } from "../metrics/pairs.js";
import { add, customLoss, logistic, type Tensor } from "../tensor/index.js";
import type { Entry } from "./corpus/examples.js";
import { pairsOf, sizeMatchedAucOf, topKOf } from "./measures.js";
import type { Lesson, Objective, Unit } from "./objective.js";

/** How many size bins away a negative may be, when a positive's own bin has none. */
const FARTHEST_BIN = 3;

/**
 * Each unit is a vulnerable function, its fix if it has one, and unflawed functions of its size. Vulnerable functions
 * are long, and fixes longer still, so without the matching a model learns size and little else.
 */
export const lensObjective: Objective<LensSettings> = {
  decoupledDecay: true,

  planner(entries: readonly Entry[], training: readonly number[]): (random: Random) => Unit[] {
    const usable = new Set(training);
    const positives = training.filter((index) => entries[index].label === 1);
    const negatives = training.filter((index) => entries[index].label === 0 && entries[index].role !== "after");
    const pools = groupBy(negatives, (index) => poolOf(entries[index], entries[index].role === "neighbour", 0));

    function match(positive: Entry, neighbour: boolean, random: Random): number[] {
      for (let distance = 0; distance <= FARTHEST_BIN; distance++) {
        const near = [-distance, distance].map((shift) => pools.get(poolOf(positive, neighbour, shift)));
        const found = near.filter((pool) => pool !== undefined);
        if (found.length > 0) return [random.pick(random.pick(found))];
      }
      return [];
    }

    return (random) =>
      random.shuffle(
        positives.map((index) => {
          const fix = entries[index].role === "before" && usable.has(index + 1) ? [index + 1] : [];
          return [index, ...fix, ...match(entries[index], true, random), ...match(entries[index], false, random)];
        }),
      );
  },

  loss(lesson: Lesson, settings: LensSettings): Tensor {
    return add(functionLoss(lesson, settings.pairLoss), patchLoss(lesson), settings.patchLoss);
  },

  merit: (judged) => mean([sizeMatchedAucOf(judged) ?? pairOrder(pairsOf(judged)), topKOf(judged, 5)]),
};

function poolOf({ language, tokens }: Entry, neighbour: boolean, shift: number): string {
  return `${language === "java"} ${neighbour} ${sizeBin(tokens) + shift}`;
}

function softplus(x: number): number {
  return Math.max(x, 0) + Math.log1p(Math.exp(-Math.abs(x)));
}

/** Cross-entropy with the classes weighted equally in each unit, and a logistic loss on a pair's order. */
function functionLoss({ units, entries, output }: Lesson, pairWeight: number): Tensor {
  const logits = output.logits.view();
  const gradient = new Float32Array(logits.length);
  let total = 0;
  let positive = 0;
  for (const unit of units) {
    const others = unit.slice(1).map((_, at) => positive + 1 + at);
    const negatives = others.filter((row) => entries[row].role !== "after");
    for (const row of others) {
      const isFix = entries[row].role === "after";
      const margin = isFix ? logits[row] - logits[positive] : logits[row];
      const weight = isFix ? pairWeight : 0.5 / negatives.length;
      total += weight * softplus(margin);
      gradient[row] += weight * logistic(margin);
      if (isFix) gradient[positive] -= weight * logistic(margin);
    }
    // With nothing to set it against, a positive would only teach that its language or size is vulnerable.
    if (negatives.length > 0) {
      total += 0.5 * softplus(-logits[positive]);
      gradient[positive] -= 0.5 * logistic(-logits[positive]);
    }
    positive += unit.length;
  }
  return customLoss(output.logits, total, gradient);
}

/** Minus the log of the patch statements' joint share of the score. */
function patchLoss({ examples, batch, output }: Lesson): Tensor {
  const nodeLogits = output.nodeLogits as Tensor;
  const gradient = new Float32Array(batch.nodes);
  let total = 0;
  for (const [index, { encoded, patch }] of examples.entries()) {
    if (patch.length === 0) continue;
    const first = batch.offsets[index];
    const shares = sharesOf(encoded, nodeLogits.view().subarray(first, batch.offsets[index + 1]));
    const joint = patch.reduce((sum, node) => sum + shares[node], 1e-30);
    total -= Math.log(joint);
    gradient.set(shares, first);
    for (const node of patch) gradient[first + node] -= shares[node] / joint;
  }
  return customLoss(nodeLogits, total, gradient);
}
