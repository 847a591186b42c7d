/** A graph as other programs get it, in an export or over a bridge. */
import { codeOf, tokensOf } from "../../code/graph/code.js";
import type { EdgeKind, FunctionGraph, NodeKind } from "../../code/graph/types.js";

/** A kind's number is part of the format: add new ones at the end. */
const NODE_TYPES: Readonly<Record<NodeKind, number>> = {
  entry: 0,
  exit: 1,
  expression: 2,
  declaration: 3,
  unparsed: 4,
  condition: 5,
  loop: 6,
  switch: 7,
  case: 8,
  catch: 9,
  return: 10,
  throw: 11,
  jump: 12,
};
const EDGE_TYPES: Readonly<Record<EdgeKind, number>> = { cfg: 0, data: 1, control: 2 };

/** The names that the numbers in `nodeType` and `edgeType` stand for. */
export const TYPE_NAMES: Readonly<Record<"nodeTypes" | "edgeTypes", readonly string[]>> = {
  nodeTypes: Object.keys(NODE_TYPES),
  edgeTypes: Object.keys(EDGE_TYPES),
};

export interface StoredGraph {
  readonly language: string;
  readonly parse: string;
  readonly nodeType: readonly number[];
  readonly nodeCode: readonly string[];
  readonly nodeTokens: readonly (readonly string[])[];
  readonly line: readonly number[];
  readonly endLine: readonly number[];
  readonly edgeIndex: readonly [from: readonly number[], to: readonly number[]];
  readonly edgeType: readonly number[];
  readonly edgeLabel: readonly string[];
}

export function storedGraph(graph: FunctionGraph): StoredGraph {
  const { nodes, edges, source } = graph;
  return {
    language: source.language,
    parse: source.parse,
    nodeType: nodes.map(({ kind }) => NODE_TYPES[kind]),
    nodeCode: nodes.map((node) => codeOf(graph, node)),
    nodeTokens: nodes.map((node) => tokensOf(graph, node).map(({ text }) => text)),
    line: nodes.map(({ line }) => line),
    endLine: nodes.map(({ endLine }) => endLine),
    edgeIndex: [edges.map(({ from }) => from), edges.map(({ to }) => to)],
    edgeType: edges.map(({ kind }) => EDGE_TYPES[kind]),
    edgeLabel: edges.map((edge) => edge.label ?? ""),
  };
}
