import { OFFSET } from "../detectors/parts/margin.js";
import type { PublishedSettings } from "../detectors/parts/settings.js";
import { mean } from "../metrics/mean.js";
import type { Scored } from "../metrics/scored.js";
import { logistic, type Parameter } from "../tensor/index.js";
import { predictAll } from "./network-stage.js";
import type { Stage } from "./stage.js";

const LARGEST_SHIFT = 40;
const HALVINGS = 40;

/**
 * Sets the offset of the logits. A weak detector's logits spread less than its last steps move them, so without this
 * it often calls nearly everything vulnerable, or nearly nothing. No ranking changes.
 */
export const centreStage: Stage<PublishedSettings> = {
  name: "centring",
  async run({ settings, learner, replicas, validation }) {
    if (settings.centre) {
      const shift = bestShift(await predictAll(replicas, validation));
      (learner.store.parameters.get(OFFSET) as Parameter).view()[0] = shift;
    }
    return [];
  },
};

/** What to add to the scores' logits for the least cross-entropy, with the two classes weighted equally. */
export function bestShift(items: readonly Scored[]): number {
  const classes = [0, 1].map((wanted) =>
    items.filter(({ label }) => label === wanted).map(({ score }) => Math.log(score / (1 - score))),
  );
  let [low, high] = [-LARGEST_SHIFT, LARGEST_SHIFT];
  for (let halving = 0; halving < HALVINGS; halving++) {
    const shift = (low + high) / 2;
    // The loss is least where the classes' mean scores add up to 1.
    const [safe, vulnerable] = classes.map((logits) => mean(logits.map((logit) => logistic(logit + shift))) ?? 0.5);
    if (safe + vulnerable > 1) high = shift;
    else low = shift;
  }
  return (low + high) / 2;
}
