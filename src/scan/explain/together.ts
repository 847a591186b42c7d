import { UserError } from "../../base/errors.js";
import { buildGraph } from "../../code/graph/build.js";
import type { SourceFunction } from "../../code/source/syntax.js";
import type { NetworkModel } from "../../learning/detectors/model.js";
import type { Explainer, Explanation } from "../../learning/explainers/explainer.js";

/** The same explainer, with these functions explained in advance and in shared passes, as keeps a GPU busy. */
export function explainTogether(
  explainer: Explainer,
  model: NetworkModel,
  sources: readonly SourceFunction[],
): Explainer {
  if (!explainer.explainMany) return explainer;
  let ready: Map<SourceFunction, Explanation>;
  try {
    const subjects = sources
      .map((source) => buildGraph(source))
      .map((graph) => ({ graph, encoded: model.encoder.encode(graph) }));
    ready = new Map(explainer.explainMany(model, subjects).map((explanation, at) => [sources[at], explanation]));
  } catch (error) {
    // One by one, a function that is too large fails alone.
    if (error instanceof UserError) return explainer;
    throw error;
  }
  return {
    name: explainer.name,
    explain: (on, subject) => ready.get(subject.graph.source) ?? explainer.explain(on, subject),
  };
}
