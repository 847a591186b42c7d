import type { Encoded } from "../features/encoded.js";
import { EDGE_TYPES } from "../features/statement-graph.js";
import { deepLift } from "./deeplift.js";
import { type Explainer, explanationOf } from "./explainer.js";

/** The part of a statement's weight that each sort of neighbour gets. They were chosen on validation data. */
export const SPREAD = { uses: 0.15, controls: 0, sources: 0, causes: 0.5 };

/**
 * Lets each statement's weight flow one step along its dependences, so that the heaviest statements form a path and
 * not a scatter. Each statement takes its best offer and not their sum, which would only reward having many edges.
 */
export function alongDependences({ statementOf, from, to, types }: Encoded, weights: Float32Array): Float32Array {
  const offers = new Float32Array(weights.length);
  const offer = (giver: number, taker: number, part: number): void => {
    if (giver >= 0 && taker >= 0) offers[taker] = Math.max(offers[taker], part * weights[giver]);
  };
  for (let edge = 0; edge < types.length; edge++) {
    const [source, target] = [statementOf[from[edge]], statementOf[to[edge]]];
    if (types[edge] === EDGE_TYPES.control) offer(source, target, SPREAD.controls);
    if (types[edge] === EDGE_TYPES.cause) offer(source, target, SPREAD.causes);
    if (types[edge] !== EDGE_TYPES.data) continue;
    offer(source, target, SPREAD.uses);
    offer(target, source, SPREAD.sources);
  }
  return weights.map((weight, node) => weight + offers[node]);
}

/** The model's own weights, spread along dependences. A model that scores no statements gets DeepLIFT's. */
export const lensExplainer: Explainer = {
  name: "lens",
  explain(model, subject) {
    const [{ weights }] = model.assessEncoded([subject.encoded]);
    if (!weights) return { ...deepLift.explain(model, subject), by: deepLift.name };
    return explanationOf(alongDependences(subject.encoded, weights).subarray(0, subject.graph.nodes.length));
  },
};
