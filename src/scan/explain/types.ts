import type { SourceFunction } from "../../code/source/syntax.js";
import type { Explanation } from "../../learning/explainers/explainer.js";
import type { Finding, RankedStatement } from "../types.js";

export interface RemovedEdge {
  /** The lines of the two statements. They are the same for an edge within a statement's syntax tree. */
  readonly fromLine: number;
  readonly toLine: number;
  /** The edge's type in the model's own graph. */
  readonly type: number;
}

export interface MethodResult {
  readonly explainer: string;
  /** All statements, most important first. Empty when there is no explanation. */
  readonly statements: readonly RankedStatement[];
  readonly note?: string;
  readonly search?: Explanation["search"];
  /** The lines of SubgraphX's answer. */
  readonly subgraph?: readonly number[];
  readonly featureMask?: readonly number[];
  readonly walks?: readonly { readonly lines: readonly number[]; readonly relevance: number }[];
  readonly counterfactual?: { readonly edges: readonly RemovedEdge[]; readonly score: number };
}

/** The overlap of the explainers' top statements, as Dice coefficients. */
export interface Agreement {
  readonly percent: number;
  /** How many statements that percentage is. */
  readonly top: number;
  /** Those that gave an explanation, in the order of the matrix's rows and columns. */
  readonly explainers: readonly string[];
  readonly dice: readonly (readonly number[])[];
  /** Over all pairs. */
  readonly mean: number;
  /** What two random rankings would get. */
  readonly chance: number;
}

export interface ExplainedFunction {
  readonly path: string;
  readonly name: string;
  readonly startLine: number;
  readonly endLine: number;
  readonly parse: SourceFunction["parse"];
  readonly score: number;
  readonly flagged: boolean;
  /** Those that `scan` reports, in Java each with its agreement across clones. Only a model that reads facts has any. */
  readonly findings: readonly Finding[];
  readonly explanations: readonly MethodResult[];
  /** Present when two or more explainers gave an explanation. */
  readonly agreement?: Agreement;
}

export interface ExplainResult {
  readonly schemaVersion: 1;
  readonly model: { readonly name: string; readonly hash: string };
  /** Explainers that `all` had to leave out. */
  readonly unavailable: readonly { readonly explainer: string; readonly reason: string }[];
  readonly skipped: readonly { readonly name: string; readonly line: number; readonly reason: string }[];
  /** In source order. */
  readonly functions: readonly ExplainedFunction[];
}
