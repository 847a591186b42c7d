import type { NetworkModel } from "../detectors/model.js";
import type { Encoded } from "../features/encoded.js";
import { embed, featuresOf, sumRows } from "./embedded.js";
import { type Explainer, explanationOf, sumByStatement } from "./explainer.js";

/** Each node's part of the difference between the function's logit and that of zero features on the same edges. */
export function deepLiftByNode(model: NetworkModel, encoded: Encoded): Float32Array {
  const { engine, network } = model;
  const embedded = embed(model, [encoded]);
  const { batch, columns } = embedded;
  return engine.record({ rule: "deeplift" }, (tape) => {
    const features = tape.watch(featuresOf(engine, embedded));
    const { logits } = network.forward(batch, features);
    tape.reference(() => network.forward(batch, engine.zeros(batch.nodes, columns)));
    tape.backward(logits);
    return sumRows(tape.attribution(features), columns);
  });
}

/** From "Learning Important Features Through Propagating Activation Differences". */
export const deepLift: Explainer = {
  name: "deeplift",
  explain: (model, { graph, encoded }) =>
    explanationOf(sumByStatement(encoded, deepLiftByNode(model, encoded), graph.nodes.length)),
};
