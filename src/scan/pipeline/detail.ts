import { createHash } from "node:crypto";
import { shortHash } from "../../base/digest.js";
import { codeOf, tokensOf } from "../../code/graph/code.js";
import { type FunctionGraph, isStatement } from "../../code/graph/types.js";
import type { SourceFunction } from "../../code/source/syntax.js";
import type { Explanation } from "../../learning/explainers/explainer.js";
import type { RankedStatement } from "../types.js";

/** How many statements a function is reported with, unless all are asked for. */
export const TOP_STATEMENTS = 5;
const LONGEST_EXCERPT = 160;

/** A finding, before it is known under which path its file is reported. */
export interface StoredFinding {
  readonly rule?: string;
  readonly cwe?: number;
  readonly score: number;
  readonly line: number;
  readonly column: number;
  /** A step in another file has that file's path from this one's folder. */
  readonly steps: readonly { readonly path?: string; readonly line: number; readonly message: string }[];
  readonly scoreWithout?: number;
  readonly assumed?: readonly string[];
  readonly record?: { readonly read: number; readonly true: number };
  /** The judge's reasons. Paths are as in `steps`. */
  readonly explanation?: {
    readonly by: string;
    readonly statements: readonly { readonly path?: string; readonly line: number; readonly weight: number }[];
  };
  /** Names it within its file, without line numbers. */
  readonly anchor: string;
  /** For a traced flaw: hashes of its statement, and of the statements around that. */
  readonly statement?: string;
  readonly context?: string;
  /** For a traced flaw: hashes of the statements at which its path starts and ends, in whichever file. */
  readonly source?: string;
  readonly sink?: string;
  /** For a traced flaw: the statements of its steps in its own file, at one of which an earlier release placed it. */
  readonly along?: readonly { readonly function: string; readonly statement: string; readonly line: number }[];
  /** In Java, the same in other files, by their paths from this one's folder. */
  readonly elsewhere?: readonly { readonly path: string; readonly statement: string }[];
}

/** What a report needs of a function beyond its score. */
export interface Detail {
  /** Most important first. Empty when there is no explanation. */
  readonly statements: readonly RankedStatement[];
  /** None unless the function is flagged. */
  readonly findings: readonly StoredFinding[];
  readonly note?: string;
}

/** A function's statements, most important first, with weights whose sizes sum to 1. Ties go by source order. */
export function rankStatements(graph: FunctionGraph, scores: Float32Array): RankedStatement[] {
  const ranked = graph.nodes.filter(isStatement).sort((a, b) => scores[b.id] - scores[a.id] || a.id - b.id);
  const total = ranked.reduce((sum, { id }) => sum + Math.abs(scores[id]), 0) || 1;
  return ranked.map(({ id, line, endLine, column }) => ({
    node: id,
    line,
    endLine,
    column,
    weight: rounded(scores[id] / total),
  }));
}

/** Further digits of a 32-bit float are noise. */
export function rounded(value: number): number {
  return Number(value.toPrecision(6));
}

/** The statements, by their ids, that a function's traced findings pass through and do their harm at. */
export interface Leads {
  readonly harms: readonly number[];
  readonly steps: readonly number[];
  readonly isTraced: boolean;
}

/** Puts the harms first and the other steps next, ahead of whatever the explainer weighs most. */
export function ledBy(graph: FunctionGraph, explanation: Explanation, leads?: Leads): Explanation {
  if (!leads?.isTraced) return explanation;
  const scores = explanation.scores?.slice() ?? new Float32Array(graph.nodes.length);
  const most = scores.reduce((best, score) => Math.max(best, Math.abs(score)), 0) || 1;
  for (const node of leads.steps) scores[node] = 2 * most;
  for (const node of leads.harms) scores[node] = 3 * most;
  return { ...explanation, scores };
}

export function detailOf(graph: FunctionGraph, { scores, note }: Explanation): Omit<Detail, "findings"> {
  return {
    statements: scores ? rankStatements(graph, scores) : [],
    note: scores || !graph.nodes.some(isStatement) ? note : (note ?? "no explanation: all statements weigh the same"),
  };
}

/** A finding with no traced flaw is named by its function alone, since another model may pick another statement. */
export function anchorOf(
  { name, owners }: Pick<SourceFunction, "name" | "owners">,
  flaw: readonly [cwe?: number, statement?: readonly string[]] = [],
): string {
  return createHash("sha256")
    .update(JSON.stringify([owners, name, ...flaw]))
    .digest("base64url");
}

export function wordsOf(graph: FunctionGraph, node: number): string[] {
  return tokensOf(graph, graph.nodes[node]).map(({ text }) => text);
}

export function contextOf(graph: FunctionGraph, node: number): string {
  const [before, after] = [node - 1, node + 1].map((at) => graph.nodes[at] && wordsOf(graph, at));
  return shortHash([graph.source.owners, before, after]);
}

/** Overloads and the arms of an `#if` can share a name, and a function can repeat a statement. `repeats` keeps count. */
export function numbered(finding: StoredFinding, repeats: Map<string, number>): StoredFinding {
  const repeat = repeats.get(finding.anchor) ?? 0;
  repeats.set(finding.anchor, repeat + 1);
  return { ...finding, anchor: `${finding.anchor}:${repeat}` };
}

/** A model's own finding: its top statements in source order, each with its code. */
export function storedRanking(
  graph: FunctionGraph,
  score: number,
  statements: readonly RankedStatement[],
  scoreWithout?: number,
): StoredFinding {
  const top = statements.slice(0, TOP_STATEMENTS).toSorted((a, b) => a.node - b.node);
  const steps = top.map(({ node, line }) => ({ line, message: shorten(codeOf(graph, graph.nodes[node])) }));
  const { line, column } = statements[0] ?? { line: graph.source.startLine, column: 1 };
  return {
    score,
    line,
    column,
    steps,
    scoreWithout: scoreWithout && rounded(scoreWithout),
    anchor: anchorOf(graph.source),
  };
}

function shorten(code: string): string {
  return code.length > LONGEST_EXCERPT ? `${code.slice(0, LONGEST_EXCERPT).replace(/\p{Cs}$/u, "")}…` : code;
}
