import type { NetworkModel } from "../detectors/model.js";
import type { Encoded } from "../features/encoded.js";
import { embed, featuresOf, sumRows } from "./embedded.js";
import { type Explainer, explanationOf, sumByStatement } from "./explainer.js";

/** Each node's final state, weighted by each channel's mean gradient, before the ReLU. */
export function activationsByNode(model: NetworkModel, encoded: Encoded): Float32Array {
  const { engine, network } = model;
  const embedded = embed(model, [encoded]);
  return engine.record({}, (tape) => {
    const { logits, states } = network.forward(embedded.batch, tape.watch(featuresOf(engine, embedded)));
    tape.backward(logits, undefined, states);
    const { rows, columns } = states;
    const channels = new Float64Array(columns);
    const gradient = tape.gradient(states);
    for (let at = 0; at < gradient.length; at++) channels[at % columns] += gradient[at] / rows;
    return sumRows(
      states.view().map((value, at) => value * channels[at % columns]),
      columns,
    );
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
