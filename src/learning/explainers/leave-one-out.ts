import type { NetworkModel } from "../detectors/model.js";
import { type Encoded, NO_STATEMENT } from "../features/encoded.js";
import { scaledCopies } from "./copies.js";
import { embed, featuresOf, nodesPerPass } from "./embedded.js";
import { type Explainer, explanationOf } from "./explainer.js";

/** The logit's fall when each statement's features are zero. `size` is the number of nodes in the function's graph. */
export function fallsByStatement(model: NetworkModel, encoded: Encoded, size: number): Float32Array {
  const ids = [...new Set(encoded.statementOf)].filter((id) => id !== NO_STATEMENT);
  const { engine, network } = model;
  const scalings = [undefined, ...ids].map((id) => (node: number) => Number(encoded.statementOf[node] !== id));
  // Logits, since the scores of a confident model round to 0 or 1.
  const logits: number[] = [];
  for (const copies of scaledCopies(embed(model, [encoded]), scalings, nodesPerPass(model))) {
    logits.push(...engine.scope(() => network.forward(copies.batch, featuresOf(engine, copies)).logits.read()));
  }
  const [whole, ...without] = logits;
  const falls = new Float32Array(size);
  for (const [at, id] of ids.entries()) falls[id] = whole - without[at];
  return falls;
}

/** From "Visualizing and Understanding Convolutional Networks". */
export const occlusion: Explainer = {
  name: "occlusion",
  explain: (model, { graph, encoded }) => explanationOf(fallsByStatement(model, encoded, graph.nodes.length)),
};
