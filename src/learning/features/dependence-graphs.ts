// DeepWukong's graphs. A node is a statement's first normalised tokens, in order.
import { backwardSlice, forwardSlice } from "../../code/graph/slice.js";
import { type FunctionGraph, type GraphNode, isStatement } from "../../code/graph/types.js";
import type { Encoder } from "./encoded.js";
import { GraphBuilder, type WithText } from "./graph-builder.js";
import { LIBRARY_CALLS } from "./library-names.js";
import { firstTerms, firstTokens, type Normalised, normalise } from "./normalised.js";
import { branchesOf } from "./syntax-tree.js";

/** One or more graphs, side by side with no edge between them. */
export interface Sliced extends WithText {
  /** Slice s has the nodes from `sliceOffsets[s]` up to `sliceOffsets[s + 1]`. */
  readonly sliceOffsets: Int32Array;
}

export const DEPENDENCE_EDGES = { data: 0, control: 1 } as const;

const MOST_TOKENS = 16;
/** A slice can be as large as its function, so only a bound on their number keeps the work linear. */
const MOST_SLICES = 16;
/** How far into a statement to look for a reason to slice from it. */
const SEED_REACH = 64;
const ARITHMETIC = /^(\+\+|--|([-+*/%]|<<|>>)=?)$/;

/** The program dependence graph of the whole function. */
export const dependenceGraph: Encoder<Sliced> = {
  name: "dependence-1",
  encode: (graph) => encodeSlices(graph, normalise(graph.source), []),
};

/** The backward and forward slice from each library call, array access, pointer access and arithmetic operation. */
export const sliceGraphs: Encoder<Sliced> = {
  name: "slices-1",
  encode(graph) {
    const normalised = normalise(graph.source);
    const seeds = graph.nodes.filter((node) => isStatement(node) && isSeed(graph, normalised, node));
    const count = Math.min(seeds.length, MOST_SLICES);
    const slices = new Map<string, number[]>();
    for (let at = 0; at < count; at++) {
      const seed = [seeds[Math.floor((at * seeds.length) / count)].id];
      const ids = [...new Set([...backwardSlice(graph, seed), ...forwardSlice(graph, seed)])].sort((a, b) => a - b);
      slices.set(ids.join(), ids);
    }
    return encodeSlices(graph, normalised, [...slices.values()]);
  },
};

function isSeed(graph: FunctionGraph, { roles }: Normalised, node: GraphNode): boolean {
  const { tokens, name } = graph.source;
  const callsLibrary = (at: number): boolean =>
    roles[at] === "callee" && tokens[at].text !== name && LIBRARY_CALLS.has(tokens[at].text);
  if (firstTokens(node.spans, SEED_REACH).some(callsLibrary)) return true;
  return branchesOf(graph, node, SEED_REACH).some(({ expression }) => {
    if (expression.kind === "member") return expression.arrow;
    if (expression.kind === "unary") return expression.operator === "*";
    return expression.kind === "index" || ("operator" in expression && ARITHMETIC.test(expression.operator));
  });
}

/** With no slices, the whole function is the one slice. */
function encodeSlices(graph: FunctionGraph, normalised: Normalised, slices: readonly number[][]): Sliced {
  const builder = new GraphBuilder();
  const sliceOffsets = [0];
  for (const ids of slices.length > 0 ? slices : [graph.nodes.slice(0, -1).map(({ id }) => id)]) {
    const places = new Int32Array(graph.nodes.length).fill(-1);
    for (const id of ids) {
      places[id] = builder.addNode(graph.nodes[id], firstTerms(normalised, graph.nodes[id], MOST_TOKENS));
    }
    for (const { from, to, kind } of graph.edges) {
      if (kind === "cfg" || places[from] < 0 || places[to] < 0) continue;
      builder.addEdge(places[from], places[to], DEPENDENCE_EDGES[kind]);
    }
    sliceOffsets.push(builder.nodes);
  }
  return { ...builder.finish(), sliceOffsets: new Int32Array(sliceOffsets), text: normalised.terms };
}
