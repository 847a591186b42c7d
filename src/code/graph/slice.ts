import { digraphOf, filled, markReachable } from "./digraph.js";
import type { FunctionGraph } from "./types.js";

/** The given nodes and all that depends on them, by data or control, in order. */
export function forwardSlice(graph: FunctionGraph, nodeIds: Iterable<number>): number[] {
  return slice(graph, nodeIds, "successors");
}

/** The given nodes and all that they depend on, by data or control, in order. */
export function backwardSlice(graph: FunctionGraph, nodeIds: Iterable<number>): number[] {
  return slice(graph, nodeIds, "predecessors");
}

function slice(graph: FunctionGraph, seeds: Iterable<number>, direction: "successors" | "predecessors"): number[] {
  const size = graph.nodes.length;
  const dependences = graph.edges.filter((edge) => edge.kind !== "cfg");
  const neighbours = digraphOf(size, dependences)[direction];
  const marks = filled(size, 0);
  for (const seed of seeds) {
    if (!graph.nodes[seed]) throw new RangeError(`${graph.source.name} has nodes 0 to ${size - 1}, not ${seed}`);
    markReachable(neighbours, seed, marks, 1);
  }
  return graph.nodes.map((node) => node.id).filter((id) => marks[id] === 1);
}
