// None of these looks at the model. An explainer is worth its cost only where it beats them.
import { tokensOf } from "../../code/graph/code.js";
import { forwardSlice } from "../../code/graph/slice.js";
import { isStatement } from "../../code/graph/types.js";
import { type Explainer, explanationOf, type Subject } from "./explainer.js";
import { randomFor } from "./seeds.js";

function baseline(name: string, scoresOf: (subject: Subject) => Float32Array): Explainer {
  return { name, explain: (_model, subject) => explanationOf(scoresOf(subject)) };
}

export function randomBaseline(seed: number = 0): Explainer {
  return baseline("random", (subject) => {
    const random = randomFor(subject, seed);
    return Float32Array.from(subject.graph.nodes, () => random.next());
  });
}

/** Counts edges of every kind, in and out. */
export const degreeBaseline: Explainer = baseline("degree", ({ graph: { nodes, edges } }) => {
  const degrees = new Float32Array(nodes.length);
  for (const { from, to } of edges) {
    degrees[from]++;
    degrees[to]++;
  }
  return degrees;
});

/** Counts tokens. */
export const longestBaseline: Explainer = baseline("longest", ({ graph }) =>
  Float32Array.from(graph.nodes, (node) => tokensOf(graph, node).length),
);

/** A random statement, then the rest of its forward slice in source order, then all others in random order. */
export function sliceBaseline(seed: number = 0): Explainer {
  return baseline("slice", (subject) => {
    const { graph } = subject;
    const { nodes } = graph;
    const random = randomFor(subject, seed);
    const scores = Float32Array.from(nodes, () => random.next());
    const start = random.pick(nodes.filter(isStatement));
    if (!start) return scores;
    for (const id of forwardSlice(graph, [start.id])) scores[id] = id === start.id ? 3 : 2 - id / nodes.length;
    return scores;
  });
}
