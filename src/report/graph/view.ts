import { UserError } from "../../base/errors.js";
import { buildGraph } from "../../code/graph/build.js";
import { codeOf } from "../../code/graph/code.js";
import { backwardSlice, forwardSlice } from "../../code/graph/slice.js";
import type { FunctionGraph, GraphEdge, NodeKind } from "../../code/graph/types.js";
import { functionsNamed } from "../../code/source/named.js";
import type { SourceFunction } from "../../code/source/syntax.js";
import { type SyntaxView, viewSyntax } from "./syntax.js";

export interface NodeView {
  readonly id: number;
  readonly line: number;
  readonly endLine: number;
  readonly column: number;
  readonly kind: NodeKind;
  readonly code: string;
}

/** A function's graph as plain data. */
export interface GraphView {
  readonly path: string;
  readonly name: string;
  readonly startLine: number;
  readonly endLine: number;
  readonly parse: SourceFunction["parse"];
  readonly nodes: readonly NodeView[];
  readonly edges: readonly GraphEdge[];
  readonly syntax?: readonly SyntaxView[];
}

export interface ViewOptions {
  /** Only functions of this name, which may be qualified: `Reader::read`, `Reader.read`. */
  readonly function?: string;
  readonly syntax?: boolean;
  /** Only the slice of the statements on this line. */
  readonly slice?: number;
  readonly direction?: "forward" | "backward";
}

/** The graphs of those functions of a file that the options ask for. */
export function viewGraphs(path: string, functions: readonly SourceFunction[], options: ViewOptions = {}): GraphView[] {
  const views: GraphView[] = [];
  for (const source of functionsNamed(path, functions, options.function)) {
    const graph = buildGraph(source);
    const kept = new Set(keptNodes(graph, options));
    if (kept.size === 0) continue;
    const { name, startLine, endLine, parse } = source;
    const nodes = graph.nodes
      .filter(({ id }) => kept.has(id))
      .map((node): NodeView => {
        const { id, line, endLine, column, kind } = node;
        return { id, line, endLine, column, kind, code: codeOf(graph, node) };
      });
    const edges = graph.edges.filter(({ from, to }) => kept.has(from) && kept.has(to));
    const syntax = options.syntax ? { syntax: viewSyntax(graph, kept) } : {};
    views.push({ path, name, startLine, endLine, parse, nodes, edges, ...syntax });
  }
  if (views.length > 0) return views;
  const where = options.function === undefined ? path : `${options.function} in ${path}`;
  throw new UserError(`${where} has no statement on line ${options.slice}`);
}

function keptNodes(graph: FunctionGraph, { slice: line, direction }: ViewOptions): number[] {
  if (line === undefined) return graph.nodes.map(({ id }) => id);
  const { tokens } = graph.source;
  const seeds = graph.nodes
    .filter(({ spans }) =>
      spans.some(({ first, last }) => tokens[first]?.line <= line && line <= tokens[last]?.endLine),
    )
    .map(({ id }) => id);
  return (direction === "backward" ? backwardSlice : forwardSlice)(graph, seeds);
}
