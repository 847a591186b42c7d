import { type AttentionOptions, attend } from "../ops/attention.js";
import { add } from "../ops/blocks.js";
import { gatherRows } from "../ops/links.js";
import { dropout, relu } from "../ops/pointwise.js";
import type { Offsets } from "../ops/segments.js";
import type { ParameterStore } from "../parameters.js";
import type { Tensor } from "../tensor.js";
import { LayerNorm, Linear } from "./basic.js";

export interface TransformerOptions extends Pick<AttentionOptions, "heads" | "window"> {
  width: number;
  /** The width of the feed-forward part, twice `width` by default. */
  hidden?: number;
  /** The dropout rate on what each of the two parts adds. None by default. */
  dropout?: number;
}

/** A Transformer's encoder layer, with layer norm before each part. It knows no positions: add them to the input. */
export class TransformerLayer {
  private readonly attentionNorm: LayerNorm;
  private readonly query: Linear;
  private readonly key: Linear;
  private readonly value: Linear;
  private readonly mix: Linear;
  private readonly forwardNorm: LayerNorm;
  private readonly expand: Linear;
  private readonly contract: Linear;

  constructor(
    store: ParameterStore,
    name: string,
    private readonly options: TransformerOptions,
  ) {
    const { width, hidden = 2 * width } = options;
    this.attentionNorm = new LayerNorm(store, `${name}.attentionNorm`, width);
    this.query = new Linear(store, `${name}.query`, width, width);
    // Softmax would cancel a bias.
    this.key = new Linear(store, `${name}.key`, width, width, { bias: false });
    this.value = new Linear(store, `${name}.value`, width, width);
    this.mix = new Linear(store, `${name}.mix`, width, width);
    this.forwardNorm = new LayerNorm(store, `${name}.forwardNorm`, width);
    this.expand = new Linear(store, `${name}.expand`, width, hidden);
    this.contract = new Linear(store, `${name}.contract`, hidden, width);
  }

  /**
   * Encodes each segment of x's rows as one sequence; nothing is padded. With `firstOnly` the result is only each
   * sequence's first row, which is all that a classifier needs of its last layer, and costs much less.
   */
  apply(x: Tensor, offsets: Offsets, extras: Pick<AttentionOptions, "firstOnly" | "globalWeights"> = {}): Tensor {
    const { heads, window, dropout: rate = 0 } = this.options;
    const asking = (all: Tensor): Tensor =>
      extras.firstOnly ? gatherRows(all, Array.from(offsets).slice(0, -1)) : all;
    return x.engine.tidy(() => {
      const normal = this.attentionNorm.apply(x);
      const [q, k, v] = [this.query.apply(asking(normal)), this.key.apply(normal), this.value.apply(normal)];
      const mixed = add(
        asking(x),
        dropout(this.mix.apply(attend(q, k, v, offsets, { heads, window, ...extras })), rate),
      );
      return add(mixed, dropout(this.contract.apply(relu(this.expand.apply(this.forwardNorm.apply(mixed)))), rate));
    });
  }
}
