import { type Digraph, filled } from "./digraph.js";

export interface DominatorTree {
  /** Each node's immediate dominator: -1 for the root and for nodes that it does not reach. */
  readonly parent: readonly number[];
  /** Node `a` dominates `b` when `enter[a] <= enter[b] && enter[b] < leave[a]`. */
  readonly enter: readonly number[];
  readonly leave: readonly number[];
}

/**
 * Lengauer and Tarjan, "A Fast Algorithm for Finding Dominators in a Flowgraph". The simpler iterative algorithm is
 * quadratic on a long run of `if (…) goto out;`. Pass the reversed graph and the exit for post-dominators.
 */
export function dominatorTree(graph: Digraph, root: number): DominatorTree {
  const size = graph.successors.length;
  const { order, rank, above } = depthFirst(graph, root);
  const dominators = dominatorsByRank(graph, order, rank, above);

  const parent = filled(size, -1);
  const enter = filled(size, -1);
  const leave = filled(size, -1);
  const weight = filled(order.length, 1);
  for (let at = order.length - 1; at > 0; at--) weight[dominators[at]] += weight[at];
  enter[root] = 0;
  leave[root] = 1;
  for (let at = 1; at < order.length; at++) {
    const node = order[at];
    const dominator = order[dominators[at]];
    parent[node] = dominator;
    enter[node] = leave[dominator];
    leave[node] = enter[node] + 1;
    leave[dominator] += weight[at];
  }
  return { parent, enter, leave };
}

export function dominates(tree: DominatorTree, above: number, below: number): boolean {
  return tree.enter[above] <= tree.enter[below] && tree.enter[below] < tree.leave[above];
}

/** `rank` is a node's place in `order`; `above` holds, by rank, the rank of its parent in the search. */
function depthFirst(graph: Digraph, root: number): { order: number[]; rank: number[]; above: number[] } {
  const rank = filled(graph.successors.length, -1);
  const order: number[] = [];
  const above: number[] = [];
  const pending = [root];
  const pendingAbove = [0];
  for (let node = pending.pop(); node !== undefined; node = pending.pop()) {
    const from = pendingAbove.pop() as number;
    if (rank[node] >= 0) continue;
    rank[node] = order.length;
    order.push(node);
    above.push(from);
    const successors = graph.successors[node];
    for (let index = successors.length - 1; index >= 0; index--) {
      pending.push(successors[index]);
      pendingAbove.push(rank[node]);
    }
  }
  return { order, rank, above };
}

function dominatorsByRank(graph: Digraph, order: number[], rank: number[], above: number[]): number[] {
  const count = order.length;
  const semi = order.map((_, at) => at);
  const best = semi.slice();
  const ancestor = filled(count, -1);
  const dominators = filled(count, 0);
  const bucket = filled(count, -1);
  const nextInBucket = filled(count, -1);

  for (let at = count - 1; at > 0; at--) {
    for (const predecessor of graph.predecessors[order[at]]) {
      if (rank[predecessor] >= 0) semi[at] = Math.min(semi[at], semi[lowest(rank[predecessor], ancestor, best, semi)]);
    }
    nextInBucket[at] = bucket[semi[at]];
    bucket[semi[at]] = at;
    const parent = above[at];
    ancestor[at] = parent;
    for (let waiting = bucket[parent]; waiting >= 0; waiting = nextInBucket[waiting]) {
      const candidate = lowest(waiting, ancestor, best, semi);
      dominators[waiting] = semi[candidate] < semi[waiting] ? candidate : parent;
    }
    bucket[parent] = -1;
  }
  for (let at = 1; at < count; at++) if (dominators[at] !== semi[at]) dominators[at] = dominators[dominators[at]];
  return dominators;
}

/** The node with the lowest semidominator on the linked path above `start`, which is compressed on the way. */
function lowest(start: number, ancestor: number[], best: number[], semi: number[]): number {
  if (ancestor[start] < 0 || ancestor[ancestor[start]] < 0) return best[start];
  const path: number[] = [];
  for (let at = start; ancestor[ancestor[at]] >= 0; at = ancestor[at]) path.push(at);
  for (let at = path.pop(); at !== undefined; at = path.pop()) {
    const next = ancestor[at];
    if (semi[best[next]] < semi[best[at]]) best[at] = best[next];
    ancestor[at] = ancestor[next];
  }
  return best[start];
}
