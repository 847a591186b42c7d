import { type Explainer, type Explanation, explanationOf, type Subject } from "../explainer.js";
import { withSharedPasses } from "../occlusion.js";
import { randomFor } from "../seeds.js";
import type { SubgraphXSettings } from "../settings.js";
import { searchSubgraphs } from "./search.js";
import { searchGraphOf } from "./search-graph.js";
import { type Payoff, randomOrders, shapleyValues } from "./shapley.js";

/** From "On Explainability of Graph Neural Networks via Subgraph Explorations". */
export function subgraphX(settings: SubgraphXSettings, seed: number = 0): Explainer {
  return {
    name: "subgraphx",
    explain: (model, subject) =>
      withSharedPasses(model, subject.encoded, (payoff) => explainBy(payoff, subject, settings, seed)),
  };
}

function explainBy(payoff: Payoff, subject: Subject, settings: SubgraphXSettings, seed: number): Explanation {
  const { graph, encoded } = subject;
  const size = graph.nodes.length;
  const searchGraph = searchGraphOf(encoded, size);
  const orders = randomOrders(size, settings.samples, randomFor(subject, seed));
  const valuesOf = shapleyValues(searchGraph, payoff, orders, settings.radius - 1);
  const { path, candidates, budgetHit, informative } = searchSubgraphs(searchGraph, valuesOf, settings);
  const search = { candidates, budgetHit };
  if (candidates > 0 && !informative) return { search };

  // A statement ranks by how long it survived, and within the answer by its own Shapley value.
  const scores = new Float32Array(size);
  for (const [depth, statements] of path.entries()) for (const statement of statements) scores[statement] = depth;
  const subgraph = path[path.length - 1];
  const own = valuesOf(subgraph.map((statement) => [statement]));
  for (const [at, statement] of subgraph.entries()) {
    scores[statement] += 1 + own.filter((value) => value < own[at]).length;
  }
  const note = budgetHit ? `the search was held to its budget of ${settings.candidates} subgraphs` : undefined;
  return { ...explanationOf(scores, note), subgraph, search };
}
