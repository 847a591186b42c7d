import { type Encoded, NO_STATEMENT } from "../../features/encoded.js";
import { type Explainer, explanationOf, sumByStatement, type Walk } from "../explainer.js";
import type { GnnLrpSettings } from "../settings.js";
import { relevanceByLayer, withTrace } from "./trace.js";
import { type NodeWalk, searchWalks } from "./walks.js";

/** Many walks over nodes are one walk over statements, so the search keeps far more than are listed. */
const BEAM_PER_WALK = 8;

/** From "Higher-Order Explanations of Graph Neural Networks via Relevant Walks". */
export function gnnLrp(settings: GnnLrpSettings): Explainer {
  return {
    name: "gnn-lrp",
    explain: (model, { graph, encoded }) =>
      withTrace(model, encoded, settings, (trace) => {
        const layers = relevanceByLayer(trace);
        const means = layers[0].map((_, node) => layers.reduce((sum, layer) => sum + layer[node], 0) / layers.length);
        const explanation = explanationOf(sumByStatement(encoded, means, graph.nodes.length));
        if (settings.walks === 0) return explanation;
        const walks = overStatements(encoded, searchWalks(trace, settings.walks * BEAM_PER_WALK));
        return { ...explanation, walks: walks.slice(0, settings.walks) };
      }),
  };
}

/** Adds up the walks that visit the same statements in the same order, and keeps those that speak for "vulnerable". */
function overStatements({ statementOf }: Encoded, walks: readonly NodeWalk[]): Walk[] {
  const merged = new Map<string, Walk>();
  for (const { nodes, relevance } of walks) {
    const statements = nodes
      .map((node) => statementOf[node])
      .filter((statement) => statement !== NO_STATEMENT)
      .filter((statement, at, all) => statement !== all[at - 1]);
    const key = statements.join();
    merged.set(key, { statements, relevance: relevance + (merged.get(key)?.relevance ?? 0) });
  }
  return [...merged.values()]
    .filter(({ statements, relevance }) => statements.length > 0 && relevance > 0)
    .sort((a, b) => b.relevance - a.relevance);
}
