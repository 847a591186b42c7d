import { createHash } from "node:crypto";
import type { Explanation } from "../explainers/explainer.js";
import { codeOf, tokensOf } from "../graph/code.js";
import { type FunctionGraph, isStatement } from "../graph/types.js";
import type { RankedStatement } from "./types.js";

/** How many statements a function is reported with, unless all are asked for. */
export const TOP_STATEMENTS = 5;
const LONGEST_EXCERPT = 160;

/** What a report needs of a function beyond its score. */
export interface Detail {
  /** Most important first. Empty when there is no explanation. */
  readonly statements: readonly RankedStatement[];
  /** The code of the top statements, in the same order. */
  readonly excerpts: readonly string[];
  /** Names the top statement within its file, without line numbers. */
  readonly anchor: string;
  readonly note?: string;
}

/** A function's statements, most important first, with weights whose sizes sum to 1. Ties go by source order. */
export function rankStatements(graph: FunctionGraph, scores: Float32Array): RankedStatement[] {
  const ranked = graph.nodes.filter(isStatement).sort((a, b) => scores[b.id] - scores[a.id] || a.id - b.id);
  const total = ranked.reduce((sum, { id }) => sum + Math.abs(scores[id]), 0) || 1;
  // Further digits of a 32-bit float are noise.
  const weightOf = (id: number): number => Number((scores[id] / total).toPrecision(6));
  return ranked.map(({ id, line, endLine, column }) => ({ node: id, line, endLine, column, weight: weightOf(id) }));
}

export function detailOf(graph: FunctionGraph, { scores, note }: Explanation): Detail {
  const { name, owners } = graph.source;
  const statements = scores ? rankStatements(graph, scores) : [];
  const top = statements.slice(0, TOP_STATEMENTS).map(({ node }) => graph.nodes[node]);
  const topTokens = top.length > 0 ? tokensOf(graph, top[0]).map((token) => token.text) : [];
  return {
    statements,
    excerpts: top.map((node) => shorten(codeOf(graph, node))),
    anchor: createHash("sha256")
      .update(JSON.stringify([owners, name, topTokens]))
      .digest("base64url"),
    note: scores || !graph.nodes.some(isStatement) ? note : (note ?? "no explanation: all statements weigh the same"),
  };
}

function shorten(code: string): string {
  return code.length > LONGEST_EXCERPT ? `${code.slice(0, LONGEST_EXCERPT).replace(/\p{Cs}$/u, "")}…` : code;
}
