import type { NetworkModel } from "../../detectors/model.js";
import type { Encoded } from "../../features/encoded.js";
import { scale, type Tape, type Tensor, type Tracer } from "../../tensor/index.js";
import { embed, featuresOf, sumRows } from "../embedded.js";
import type { GnnLrpSettings } from "../settings.js";

/** Node states at some point of a run. */
export interface Layer {
  readonly states: Tensor;
  /** The node of each row, since pooling drops some. */
  readonly nodes: readonly number[];
}

/** A run after its one backward pass. */
export interface Trace {
  readonly tape: Tape;
  /** The features, then the states after each round of message passing. */
  readonly layers: readonly Layer[];
  /** What each round read. Relevance that bypasses the round is in the layer before, and not here. */
  readonly inputs: readonly Layer[];
}

export function withTrace<Result>(
  model: NetworkModel,
  encoded: Encoded,
  { firstGamma, gamma }: GnnLrpSettings,
  read: (trace: Trace) => Result,
): Result {
  const { engine, network } = model;
  const embedded = embed(model, [encoded]);
  const [layers, inputs]: Layer[][] = [[], []];
  let nodes = [...encoded.statementOf.keys()];
  const tracer: Tracer = {
    round(before, work) {
      const states = scale(before, 1);
      inputs.push({ states, nodes });
      const after = work(states);
      layers.push({ states: after, nodes });
      return after;
    },
    keep(rows) {
      nodes = rows.map((row) => nodes[row]);
    },
  };
  return engine.record({ rule: "lrp", tracer, gamma: () => (layers.length > 1 ? gamma : firstGamma) }, (tape) => {
    const features = tape.watch(featuresOf(engine, embedded));
    layers.push({ states: features, nodes });
    tape.backward(network.forward(embedded.batch, features).logits);
    return read({ tape, layers, inputs });
  });
}

/**
 * For each layer and node, the relevance of all walks that are there. A walk that goes straight to the readout from an
 * early layer counts as staying on its last node.
 */
export function relevanceByLayer({ tape, layers, inputs }: Trace): Float32Array[] {
  const count = layers[0].nodes.length;
  const byNode = ({ states, nodes }: Layer): Float32Array => {
    const relevance = new Float32Array(count);
    for (const [row, sum] of sumRows(tape.attribution(states), states.columns).entries()) relevance[nodes[row]] = sum;
    return relevance;
  };
  let ended = new Float32Array(count);
  return layers.map((layer, at) => {
    const here = byNode(layer).map((relevance, node) => relevance + ended[node]);
    if (at < inputs.length) ended = byNode(inputs[at]).map((onward, node) => here[node] - onward);
    return here;
  });
}
