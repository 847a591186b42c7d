import { addArc, digraphOf, filled, markReachable, reversed } from "./digraph.js";
import { type DominatorTree, dominates, dominatorTree } from "./dominators.js";
import type { GraphEdge } from "./types.js";

/** Past this many controlling branches, a statement passes further ones on to those after it. */
const MAX_CONTROLLERS = 32;

/** Post-dominators of a flow from node 0 to the last node. An endless loop is taken to leave at its first node. */
export function postDominatorTree(size: number, flow: readonly GraphEdge[]): DominatorTree {
  const graph = digraphOf(size, flow);
  const exit = size - 1;
  addArc(graph, 0, exit);
  const leaves = filled(size, 0);
  markReachable(graph.predecessors, exit, leaves, 1);
  for (let node = exit - 1; node > 0; node--) {
    if (leaves[node] !== 0) continue;
    // The last node that cannot leave has only earlier successors, so it closes a loop.
    const head = graph.successors[node][0] ?? node;
    addArc(graph, head, exit);
    markReachable(graph.predecessors, head, leaves, 1);
  }
  return dominatorTree(reversed(graph), exit);
}

/**
 * Ferrante, Ottenstein and Warren, "The Program Dependence Graph and Its Use in Optimization": a branch controls the
 * post-dominators of its target that do not post-dominate the branch itself. `flow` must be grouped by `from`.
 */
export function addControlDependence(size: number, flow: readonly GraphEdge[], edges: GraphEdge[]): void {
  const tree = postDominatorTree(size, flow);
  const { parent } = tree;
  const controllers = filled(size, 0);
  const lastController = filled(size, -1);
  const relays = new Map<number, number>();

  for (const { from, to, label } of flow) {
    const stop = parent[from];
    for (let node = to; node !== stop && lastController[node] !== from; node = parent[node]) {
      lastController[node] = from;
      if (node === from) continue;
      edges.push({ from, to: node, kind: "control", label });
      if (++controllers[node] > MAX_CONTROLLERS) {
        relay(tree, node, stop, relays, edges);
        break;
      }
    }
  }
  for (let node = 1; node < size - 1; node++) {
    if (controllers[node] === 0) edges.push({ from: 0, to: node, kind: "control", label: undefined });
  }
}

/** Chains the post-dominators from `start` up to `stop`, once each. `relays` skips what is chained already. */
function relay(
  tree: DominatorTree,
  start: number,
  stop: number,
  relays: Map<number, number>,
  edges: GraphEdge[],
): void {
  const passed: number[] = [];
  let node = start;
  while (!dominates(tree, tree.parent[node], stop)) {
    const skip = relays.get(node);
    if (skip === undefined) edges.push({ from: node, to: tree.parent[node], kind: "control", label: undefined });
    passed.push(node);
    node = skip ?? tree.parent[node];
  }
  for (const earlier of passed) relays.set(earlier, node);
}
