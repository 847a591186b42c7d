import type { Random } from "../../base/random.js";
import type { DeepwukongSettings, SlicedOutput } from "../detectors/deepwukong.js";
import { OFFSET } from "../detectors/parts/margin.js";
import type { PublishedSettings } from "../detectors/parts/settings.js";
import { WORD_VECTORS } from "../detectors/parts/words.js";
import { SECOND_STAGE } from "../detectors/reveal.js";
import type { Sliced } from "../features/dependence-graphs.js";
import { auc } from "../metrics/auc.js";
import { add, binaryCrossEntropy, type Tensor } from "../tensor/index.js";
import type { Entry } from "./corpus/examples.js";
import type { LossInput, Objective } from "./objective.js";

/**
 * Cross-entropy on each function alone, with the word vectors frozen. The merit is AUC, since F1 on balanced pairs is
 * highest for a model that calls everything vulnerable.
 */
export const publishedObjective: Objective<PublishedSettings> = {
  decoupledDecay: false,
  wholePairs: true,
  trains: (name) => name !== WORD_VECTORS && name !== OFFSET && !name.startsWith(SECOND_STAGE),

  planner({ entries }, training, { balance }) {
    const classes = [0, 1].map((label) => training.filter((index) => entries[index].label === label));
    const rarer = Math.min(classes[0].length, classes[1].length);
    return (random) => {
      const drawn = balance ? classes.flatMap((all) => random.shuffle([...all]).slice(0, rarer)) : training;
      return shuffleKeepingPairs(entries, drawn, random).map((index) => [index]);
    };
  },

  loss: ({ entries, output }) =>
    binaryCrossEntropy(
      output.logits,
      entries.map(({ label }) => label),
    ),

  merit: auc,
};

export const deepwukongObjective: Objective<DeepwukongSettings> = {
  ...publishedObjective,
  trains: (name) => name !== OFFSET,
  loss: (input, settings) => (settings.slices ? sliceLoss(input) : publishedObjective.loss(input, settings)),
};

/**
 * A random order in which a fix follows its function. In one batch, the gradients from all that the two share cancel
 * and leave the patch's. Apart, that shared part is noise many times the signal.
 */
export function shuffleKeepingPairs(entries: readonly Entry[], indices: readonly number[], random: Random): number[] {
  const present = new Set(indices);
  const runs = indices.flatMap((index) => {
    const { role } = entries[index];
    if (role === "after" && present.has(index - 1)) return [];
    return [role === "before" && present.has(index + 1) ? [index, index + 1] : [index]];
  });
  return random.shuffle(runs).flat();
}

/**
 * A slice is vulnerable if it holds a flawed statement, and a function's slices share its weight. A vulnerable function
 * with no such slice, as when its flaw is not known, is judged by its highest slice.
 */
function sliceLoss({ entries, examples, output }: LossInput): Tensor {
  const [targets, sliceWeights, functionWeights]: number[][] = [[], [], []];
  for (const [index, { encoded, patch }] of examples.entries()) {
    const { sliceOffsets, statementOf } = encoded as Sliced;
    const flaws = new Set(entries[index].label === 1 ? patch : []);
    const flawed = Array.from(sliceOffsets.subarray(1), (end, slice) =>
      statementOf.subarray(sliceOffsets[slice], end).some((statement) => flaws.has(statement)),
    );
    const located = entries[index].label === 0 || flawed.includes(true);
    targets.push(...flawed.map(Number));
    sliceWeights.push(...flawed.map(() => (located ? 1 / flawed.length : 0)));
    functionWeights.push(located ? 0 : 1);
  }
  // Only vulnerable functions have weight here, so their weights are also their targets.
  const unlocated = binaryCrossEntropy(output.logits, functionWeights, functionWeights);
  return add(binaryCrossEntropy((output as SlicedOutput).sliceLogits, targets, sliceWeights), unlocated);
}
