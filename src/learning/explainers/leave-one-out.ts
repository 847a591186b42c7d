import type { NetworkModel } from "../detectors/model.js";
import { type Encoded, NO_STATEMENT } from "../features/encoded.js";
import { type Explainer, explanationOf } from "./explainer.js";
import { scoresWithout } from "./occlusion.js";

/** A score of exactly 0 or 1 has no logit. */
const LARGEST_LOGIT = 37;

function logitOf(score: number): number {
  return Math.max(-LARGEST_LOGIT, Math.min(LARGEST_LOGIT, Math.log(score / (1 - score))));
}

/** The logit's fall when each statement's features are zero. `size` is the number of nodes in the function's graph. */
export function fallsByStatement(model: NetworkModel, encoded: Encoded, size: number): Float32Array {
  const ids = [...new Set(encoded.statementOf)].filter((id) => id !== NO_STATEMENT);
  const [whole, ...without] = scoresWithout(model, encoded, [[], ...ids.map((id) => [id])]).map(logitOf);
  const falls = new Float32Array(size);
  for (const [at, id] of ids.entries()) falls[id] = whole - without[at];
  return falls;
}

/** From "Visualizing and Understanding Convolutional Networks". */
export const occlusion: Explainer = {
  name: "occlusion",
  explain: (model, { graph, encoded }) => explanationOf(fallsByStatement(model, encoded, graph.nodes.length)),
};
