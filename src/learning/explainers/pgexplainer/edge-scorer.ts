import type { Batch } from "../../features/batch.js";
import { concatColumns, gatherRows, Linear, type ParameterStore, relu, type Tensor } from "../../tensor/index.js";

const HIDDEN = 64;

/** Maps the final states of each edge's two ends to a logit. */
export class EdgeScorer {
  private readonly hidden: Linear;
  private readonly head: Linear;

  constructor(store: ParameterStore, width: number) {
    this.hidden = new Linear(store, "hidden", 2 * width, HIDDEN);
    this.head = new Linear(store, "head", HIDDEN, 1);
  }

  apply(states: Tensor, { from, to }: Batch): Tensor {
    return this.head.apply(relu(this.hidden.apply(concatColumns([gatherRows(states, from), gatherRows(states, to)]))));
  }
}
