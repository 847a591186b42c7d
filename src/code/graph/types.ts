import type { Expression, SourceFunction, Span, Syntax } from "../source/syntax.js";

export type NodeKind =
  | "entry"
  | "exit"
  | "expression"
  | "declaration"
  | "unparsed"
  | "condition"
  | "loop"
  | "switch"
  | "case"
  | "catch"
  | "return"
  | "throw"
  | "jump";

export type EdgeKind = "cfg" | "data" | "control";

/** One statement or condition. The entry stands for the signature and defines the parameters. */
export interface GraphNode {
  /** Its index in `nodes`. */
  readonly id: number;
  readonly kind: NodeKind;
  readonly line: number;
  readonly endLine: number;
  readonly column: number;
  /** Its own tokens: not those of a lambda, class or statement nested in it. */
  readonly spans: readonly Span[];
  /** What it evaluates. */
  readonly expressions: readonly Expression[];
  /** The statement, `catch` or lambda that it stands for or heads. The entry, the exit and a `for`'s update have none. */
  readonly syntax?: Syntax;
}

export interface GraphEdge {
  readonly from: number;
  readonly to: number;
  readonly kind: EdgeKind;
  /** The branch taken (`true`, `false`, `exception`), or the places whose values flow (`buf, hdr->len`). */
  readonly label?: string;
}

/**
 * A function's code property graph. Nodes are in source order, from the entry to the exit, and there is at most one
 * edge of a kind from one node to another. Neither order depends on names or layout.
 */
export interface FunctionGraph {
  readonly source: SourceFunction;
  readonly nodes: readonly GraphNode[];
  readonly edges: readonly GraphEdge[];
}

/** Entry and exit frame the statements, and are never ranked. */
export function isStatement(node: GraphNode): boolean {
  return node.kind !== "entry" && node.kind !== "exit";
}
