import { logistic } from "../tensor/index.js";
import type { MaskPenalty, MaskSettings } from "./settings.js";

const [BETA1, BETA2, EPSILON] = [0.9, 0.999, 1e-8];

/** The penalty's slope in one of a mask's `count` entries, given that entry's logit. */
export function penaltySlope({ size, entropy }: MaskPenalty, logit: number, count: number): number {
  return size - (entropy * logit) / count;
}

/** A mask whose logits Adam moves. Each function has its own, so other functions in a batch change nothing. */
export class LearnedMask {
  readonly values: Float32Array;
  private readonly means: Float64Array;
  private readonly squares: Float64Array;
  private steps: number = 0;

  constructor(
    private readonly logits: Float64Array,
    private readonly settings: MaskSettings,
  ) {
    this.values = Float32Array.from(logits, logistic);
    this.means = new Float64Array(logits.length);
    this.squares = new Float64Array(logits.length);
  }

  /** `gradient` is that of the model's loss in the mask's values. */
  step(gradient: Float32Array): void {
    const { logits, values, means, squares } = this;
    this.steps++;
    const [first, second] = [1 - BETA1 ** this.steps, 1 - BETA2 ** this.steps];
    for (let at = 0; at < logits.length; at++) {
      const slope =
        (gradient[at] + penaltySlope(this.settings, logits[at], logits.length)) * values[at] * (1 - values[at]);
      means[at] = BETA1 * means[at] + (1 - BETA1) * slope;
      squares[at] = BETA2 * squares[at] + (1 - BETA2) * slope * slope;
    }
    const { rate, sharedScale } = this.settings;
    const shared = sharedScale ? squares.reduce((a, b) => Math.max(a, b), 0) : undefined;
    for (let at = 0; at < logits.length; at++) {
      logits[at] -= (rate * means[at]) / first / (Math.sqrt((shared ?? squares[at]) / second) + EPSILON);
      values[at] = logistic(logits[at]);
    }
  }
}
