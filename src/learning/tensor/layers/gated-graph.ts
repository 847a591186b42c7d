import { padColumns } from "../ops/blocks.js";
import { linear } from "../ops/linear.js";
import { type Links, propagate } from "../ops/links.js";
import { passMessages } from "../ops/messages.js";
import { type CellWeights, gruCell } from "../ops/recurrent.js";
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
    const folded = this.foldingPays(x) ? this.messageWeights.map((weight) => this.fold(weight)) : undefined;
    for (let step = 0; step < this.options.steps; step++) {
      const own = step % this.messageWeights.length;
      const round = (state: Tensor): Tensor =>
        folded
          ? gruCell(propagate(state, links, mask), state, folded[own])
          : this.gru.apply(passMessages(state, links, this.messageWeights[own], mask), state);
      states.push(messageRound(states[step], round));
    }
    return states;
  }

  /** A GRU that reads the sums of the senders' states directly, with the message matrix folded into its own. */
  private fold(messageWeight: Tensor): CellWeights {
    return { ...this.gru.weights, inputWeight: linear(messageWeight, this.gru.weights.inputWeight) };
  }

  /**
   * A fold costs as much as the messages of three nodes for each unit of width, and with several edge types it spares
   * nothing. It rounds differently, so it is kept to training, where results depend on the batch in any case.
   */
  private foldingPays({ engine, rows }: Tensor): boolean {
    const { width, steps, edgeTypes = 1 } = this.options;
    const isTraining = engine.tape?.options.train !== undefined;
    return isTraining && edgeTypes === 1 && rows * steps > 3 * width * this.messageWeights.length;
  }
}
