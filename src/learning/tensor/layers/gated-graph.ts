import { padColumns } from "../ops/blocks.js";
import type { Links } from "../ops/links.js";
import { passMessages } from "../ops/messages.js";
import { type Parameter, type ParameterStore, uniform } from "../parameters.js";
import type { Tensor } from "../tensor.js";
import { messageRound } from "../tracer.js";
import { Gru } from "./cells.js";

export interface GatedGraphOptions {
  width: number;
  steps: number;
  /** One matrix per edge type. 1 by default. */
  edgeTypes?: number;
  /** New matrices at each step, as in PyTorch Geometric's GatedGraphConv. By default the steps share them. */
  weightsPerStep?: boolean;
  /** Whether the GRU has biases, as it does by default. */
  bias?: boolean;
}

/** The layer of "Gated Graph Sequence Neural Networks": at each step, a GRU reads the sum of each node's messages. */
export class GatedGraph {
  readonly messageWeights: readonly Parameter[];
  readonly gru: Gru;

  constructor(
    store: ParameterStore,
    name: string,
    readonly options: GatedGraphOptions,
  ) {
    const { width, steps, edgeTypes = 1, weightsPerStep, bias } = options;
    this.messageWeights = Array.from({ length: weightsPerStep ? steps : 1 }, (_, step) =>
      store.add(
        `${name}.message${weightsPerStep ? step : ""}`,
        edgeTypes * width,
        width,
        uniform(1 / Math.sqrt(width)),
      ),
    );
    this.gru = new Gru(store, `${name}.gru`, width, width, { bias });
  }

  /** The final states. `links` come from `messageLinks`, and a narrower x is padded with zeros. */
  apply(x: Tensor, links: Links, mask?: Tensor): Tensor {
    return x.engine.tidy(() => this.states(x, links, mask)[this.options.steps]);
  }

  /** The states before the first step and after each one. */
  states(x: Tensor, links: Links, mask?: Tensor): Tensor[] {
    const states = [padColumns(x, this.options.width)];
    for (let step = 0; step < this.options.steps; step++) {
      const weight = this.messageWeights[step % this.messageWeights.length];
      states.push(
        messageRound(states[step], (state) => this.gru.apply(passMessages(state, links, weight, mask), state)),
      );
    }
    return states;
  }
}
