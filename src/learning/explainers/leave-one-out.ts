import { isStatement } from "../../code/graph/types.js";
import { type Explainer, explanationOf } from "./explainer.js";
import { scoresWithout } from "./occlusion.js";

/** A score of exactly 0 or 1 has no logit. */
const LARGEST_LOGIT = 37;

function logitOf(score: number): number {
  return Math.max(-LARGEST_LOGIT, Math.min(LARGEST_LOGIT, Math.log(score / (1 - score))));
}

/** From "Visualizing and Understanding Convolutional Networks": the logit's fall when a statement's features are zero. */
export const occlusion: Explainer = {
  name: "occlusion",
  explain(model, { graph, encoded }) {
    const ids = graph.nodes.filter(isStatement).map(({ id }) => id);
    const [whole, ...without] = scoresWithout(model, encoded, [[], ...ids.map((id) => [id])]).map(logitOf);
    const scores = new Float32Array(graph.nodes.length);
    for (const [at, id] of ids.entries()) scores[id] = whole - without[at];
    return explanationOf(scores);
  },
};
