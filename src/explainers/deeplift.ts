import type { NetworkModel } from "../detectors/model.js";
import { batchOf } from "../features/batch.js";
import type { Encoded } from "../features/encoded.js";
import { type Explainer, explanationOf, sumByStatement } from "./explainer.js";

/** Each node's part of the difference between the function's logit and that of zero features on the same edges. */
export function deepLiftByNode({ engine, network }: NetworkModel, encoded: Encoded): Float32Array {
  const batch = batchOf([encoded]);
  const { columns, values } = engine.scope(() => {
    const features = network.embed(batch);
    return { columns: features.columns, values: features.read() };
  });
  const parts = engine.record({ rule: "deeplift" }, (tape) => {
    const features = tape.watch(engine.tensor(batch.nodes, columns, values));
    const { logits } = network.forward(batch, features);
    tape.reference(() => network.forward(batch, engine.tensor(batch.nodes, columns, new Float32Array(values.length))));
    tape.backward(logits);
    return tape.attribution(features);
  });
  const scores = new Float32Array(batch.nodes);
  for (let at = 0; at < parts.length; at++) scores[Math.floor(at / columns)] += parts[at];
  return scores;
}

/** From "Learning Important Features Through Propagating Activation Differences". */
export const deepLift: Explainer = {
  name: "deeplift",
  explain: (model, { graph, encoded }) =>
    explanationOf(sumByStatement(encoded, deepLiftByNode(model, encoded), graph.nodes.length)),
};
