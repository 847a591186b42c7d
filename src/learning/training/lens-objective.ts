import type { Random } from "../../base/random.js";
import { sharesOf } from "../detectors/inference.js";
import type { LensSettings } from "../detectors/lens.js";
import { sizeBin } from "../metrics/auc.js";
import { groupBy } from "../metrics/groups.js";
import { mean } from "../metrics/mean.js";
import { pairOrder } from "../metrics/pairs.js";
import { add, customLoss, logistic, type Tensor } from "../tensor/index.js";
import type { Corpus } from "./corpus/corpus.js";
import type { Entry } from "./corpus/examples.js";
import { hazardLoss, hazardPlanner, softplus } from "./hazard-objective.js";
import { lookalikesOf } from "./lookalikes.js";
import { pairsOf, sizeMatchedAucOf, topKOf } from "./measures.js";
import type { LossInput, Objective, Unit } from "./objective.js";

/** How many size bins away a negative may be, when a positive's own bin has none. */
const FARTHEST_BIN = 3;

/**
 * Each unit is a vulnerable function, its fix if it has one, and unflawed functions of its size. Vulnerable functions
 * are long, and fixes longer still, so without the matching a model learns size and little else.
 */
export const lensObjective: Objective<LensSettings> = {
  decoupledDecay: true,

  planner(corpus: Corpus, training: readonly number[], settings: LensSettings): (random: Random) => Unit[] {
    const { entries } = corpus;
    const usable = new Set(training);
    const real = training.filter((index) => !entries[index].teaches);
    const positives = real.filter((index) => entries[index].label === 1);
    const negatives = real.filter((index) => entries[index].label === 0 && entries[index].role !== "after");
    const injected = training.filter((index) => entries[index].teaches === "statements" && entries[index].label === 1);
    const drawHazards = hazardPlanner(entries, training);
    const pools = groupBy(negatives, (index) => poolOf(entries[index], entries[index].role === "neighbour", 0));

    function match(positive: Entry, neighbour: boolean, random: Random): number[] {
      for (let distance = 0; distance <= FARTHEST_BIN; distance++) {
        const near = [-distance, distance].map((shift) => pools.get(poolOf(positive, neighbour, shift)));
        const found = near.filter((pool) => pool !== undefined);
        if (found.length > 0) return [random.pick(random.pick(found))];
      }
      return [];
    }

    const lookalikes = settings.lookalikes > 0 ? lookalikesOf(corpus, positives, negatives) : undefined;
    function against(index: number, random: Random): number[] {
      const alike = lookalikes?.get(index) ?? [];
      const draw = (neighbour: boolean): number[] =>
        alike.length > 0 && random.next() < settings.lookalikes
          ? [random.pick(alike)]
          : match(entries[index], neighbour, random);
      return [...draw(true), ...draw(false)];
    }
    const withFix = (index: number): number[] =>
      entries[index].role === "before" && usable.has(index + 1) ? [index, index + 1] : [index];
    return (random) => {
      const flaws = positives.map((index) => [...withFix(index), ...against(index, random)]);
      const made = random.shuffle([...injected]).slice(0, settings.injected * positives.length);
      return random.shuffle([...flaws, ...made.map(withFix), ...drawHazards(random)]);
    };
  },

  loss(input: LossInput, settings: LensSettings): Tensor {
    const ofFlaws = add(functionLoss(input, settings.pairLoss), patchLoss(input), settings.patchLoss);
    return add(ofFlaws, hazardLoss(input), settings.hazardLoss);
  },

  merit(all) {
    const judged = all.filter(({ teaches }) => !teaches);
    return mean([sizeMatchedAucOf(judged) ?? pairOrder(pairsOf(judged)), topKOf(judged, 5)]);
  },
};

function poolOf({ language, tokens }: Entry, neighbour: boolean, shift: number): string {
  return `${language === "java"} ${neighbour} ${sizeBin(tokens) + shift}`;
}

/** Cross-entropy with the classes weighted equally in each unit, and a logistic loss on a pair's order. */
function functionLoss({ units, entries, output }: LossInput, pairWeight: number): Tensor {
  const logits = output.logits.view();
  const gradient = new Float32Array(logits.length);
  let total = 0;
  let positive = 0;
  for (const unit of units) {
    const others = entries[positive].teaches === "hazards" ? [] : unit.slice(1).map((_, at) => positive + 1 + at);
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
function patchLoss({ entries, examples, batch, output }: LossInput): Tensor {
  const nodeLogits = output.nodeLogits as Tensor;
  const gradient = new Float32Array(batch.nodes);
  let total = 0;
  for (const [index, { encoded, patch }] of examples.entries()) {
    if (patch.length === 0 || entries[index].teaches === "hazards") continue;
    const first = batch.offsets[index];
    const logits = nodeLogits.view().subarray(first, batch.offsets[index + 1]);
    const shares = sharesOf(encoded, logits);
    const joint = patch.reduce((sum, node) => sum + shares[node], 1e-30);
    total -= Math.log(joint);
    const isPatch = new Set(patch);
    // A statement's share is split among its own node and those of its hazards.
    const byNode = sharesOf(
      { ...encoded, statementOf: encoded.statementOf.map((of, node) => (of < 0 ? of : node)) },
      logits,
    );
    for (const [node, statement] of encoded.statementOf.entries()) {
      gradient[first + node] = byNode[node] * (isPatch.has(statement) ? 1 - 1 / joint : 1);
    }
  }
  return customLoss(nodeLogits, total, gradient);
}
