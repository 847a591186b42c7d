import { tokensOf } from "../../src/code/graph/code.js";
import { type FunctionGraph, isStatement } from "../../src/code/graph/types.js";
import type { Model } from "../../src/learning/detectors/model.js";

/** Reads its verdict from the code: a function scores the number in its `score(…)` call, and that statement leads. */
export const fakeModel: Model = {
  name: "fake",
  hash: "0",
  thresholds: { c: 0.4, cpp: 0.4, java: 0.8 },
  assess: (graphs) => graphs.map(assess),
};

function assess(graph: FunctionGraph) {
  let score = 0;
  const shares = graph.nodes.map((node) => {
    if (!isStatement(node)) return 0;
    const [first, , argument] = tokensOf(graph, node);
    if (first?.text === "explode") throw new RangeError("out of memory");
    if (first?.text !== "score") return 1;
    score = Number(argument.text);
    return 3;
  });
  const total = shares.reduce((sum, share) => sum + share, 0) || 1;
  return { score, weights: Float32Array.from(shares, (share) => share / total) };
}
