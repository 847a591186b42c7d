import type { NetworkModel } from "../detectors/model.js";
import type { Encoded } from "../features/encoded.js";
import { scaledCopies } from "./copies.js";
import { type Embedded, embed, featuresOf, nodesPerPass, sumRows } from "./embedded.js";
import { type Explainer, explanationOf, sumByStatement } from "./explainer.js";

const STEPS = 32;

/** The logit's gradient in one function's features, averaged over copies that are scaled by each of `scales`. */
function meanGradient(model: NetworkModel, embedded: Embedded, scales: number[]): Float32Array {
  const { engine, network } = model;
  const scalings = scales.map((scale) => () => scale);
  return engine.withPasses(nodesPerPass(model), (nodes) => {
    const mean = new Float32Array(embedded.values.length);
    for (const copies of scaledCopies(embedded, scalings, nodes)) {
      engine.record({}, (tape) => {
        const features = tape.watch(featuresOf(engine, copies));
        tape.backward(network.forward(copies.batch, features).logits);
        const gradient = tape.gradient(features);
        for (let at = 0; at < gradient.length; at++) mean[at % mean.length] += gradient[at] / scales.length;
      });
    }
    return mean;
  });
}

/** Each node's features times their mean gradient on the line from zero features, by the midpoint rule. */
export function integratedByNode(model: NetworkModel, encoded: Encoded, steps: number = STEPS): Float32Array {
  const embedded = embed(model, [encoded]);
  const midpoints = Array.from({ length: steps }, (_, step) => (step + 0.5) / steps);
  const shares = meanGradient(model, embedded, midpoints).map((slope, at) => slope * embedded.values[at]);
  return sumRows(shares, embedded.columns);
}

/** From "Axiomatic Attribution for Deep Networks". */
export const integratedGradients: Explainer = {
  name: "integrated-gradients",
  explain: (model, { graph, encoded }) =>
    explanationOf(sumByStatement(encoded, integratedByNode(model, encoded), graph.nodes.length)),
};

/** From "Deep Inside Convolutional Networks": the length of the logit's gradient in a statement's features. */
export const saliency: Explainer = {
  name: "saliency",
  explain(model, { graph, encoded }) {
    const embedded = embed(model, [encoded]);
    const squares = meanGradient(model, embedded, [1]).map((slope) => slope * slope);
    const sums = sumByStatement(encoded, sumRows(squares, embedded.columns), graph.nodes.length);
    return explanationOf(sums.map(Math.sqrt));
  },
};
