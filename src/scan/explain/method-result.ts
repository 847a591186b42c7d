import type { Explanation, Subject } from "../../learning/explainers/explainer.js";
import { NO_STATEMENT } from "../../learning/features/encoded.js";
import { rankStatements, rounded } from "../pipeline/detail.js";
import type { MethodResult } from "./types.js";

/** An explanation in terms of source lines. */
export function methodResultOf(explainer: string, { graph, encoded }: Subject, explanation: Explanation): MethodResult {
  const { scores, note, search, subgraph, featureMask, walks, counterfactual } = explanation;
  const lineOf = (statement: number): number => graph.nodes[statement].line;
  const lineOfNode = (node: number): number => {
    const statement = encoded.statementOf[node];
    if (statement !== NO_STATEMENT) return lineOf(statement);
    // Nodes are in source order, so only the exit's come after a statement's.
    const isExit = encoded.statementOf.subarray(node).every((each) => each === NO_STATEMENT);
    return isExit ? graph.source.endLine : lineOf(0);
  };
  return {
    explainer,
    statements: scores ? rankStatements(graph, scores) : [],
    note: scores ? note : "no explanation: it tells no statement from another",
    search,
    subgraph: subgraph && [...new Set(subgraph.map(lineOf))],
    featureMask: featureMask && Array.from(featureMask, rounded),
    walks: walks?.map(({ statements, relevance }) => ({
      lines: statements.map(lineOf),
      relevance: rounded(relevance),
    })),
    counterfactual: counterfactual && {
      score: counterfactual.score,
      edges: counterfactual.edges.map((edge) => ({
        fromLine: lineOfNode(encoded.from[edge]),
        toLine: lineOfNode(encoded.to[edge]),
        type: encoded.types[edge],
      })),
    },
  };
}
