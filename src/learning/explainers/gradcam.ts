import type { NetworkModel } from "../detectors/model.js";
import type { Encoded } from "../features/encoded.js";
import type { Tape, Tensor } from "../tensor/index.js";
import { embed, featuresOf, sumRows } from "./embedded.js";
import { type Explainer, explanationOf, sumByStatement } from "./explainer.js";

/** Each row's values, weighted by each channel's mean gradient. */
function weighted(tape: Tape, layer: Tensor): Float32Array {
  const { rows, columns } = layer;
  const channels = new Float64Array(columns);
  const gradient = tape.gradient(layer);
  for (let at = 0; at < gradient.length; at++) channels[at % columns] += gradient[at] / rows;
  return sumRows(
    layer.view().map((value, at) => value * channels[at % columns]),
    columns,
  );
}

/**
 * Each node's map before the ReLU, from its final state. A head that scores nodes may also read their features
 * directly, as `lens` does a hazard's, and those then count as further channels.
 */
export function activationsByNode(model: NetworkModel, encoded: Encoded): Float32Array {
  const { engine, network } = model;
  const embedded = embed(model, [encoded]);
  return engine.record({}, (tape) => {
    const features = tape.watch(featuresOf(engine, embedded));
    const {
      logits,
      states,
      nodeLogits,
      readsFeatures = nodeLogits !== undefined,
    } = network.forward(embedded.batch, features);
    // The pass ends at the states, so the features get only what comes round them.
    tape.backward(logits, undefined, states);
    const skipped = readsFeatures && states !== features ? weighted(tape, features) : [];
    return weighted(tape, states).map((value, node) => value + (skipped[node] ?? 0));
  });
}

/** From "Explainability Methods for Graph Convolutional Neural Networks". */
export const gradCam: Explainer = {
  name: "gradcam",
  explain(model, { graph, encoded }) {
    const heat = activationsByNode(model, encoded).map((value) => Math.max(value, 0));
    const scores = sumByStatement(encoded, heat, graph.nodes.length);
    const largest = scores.reduce((a, b) => Math.max(a, b));
    return largest > 0 ? explanationOf(scores.map((score) => score / largest)) : {};
  },
};
