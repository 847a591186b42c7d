export interface Arc {
  readonly from: number;
  readonly to: number;
}

/** Neighbours in both directions, by node number. */
export interface Digraph {
  readonly successors: number[][];
  readonly predecessors: number[][];
}

export function filled(length: number, value: number): number[] {
  // Most functions are tiny, and a plain array is much cheaper to create than a typed one.
  const values: number[] = new Array(length);
  for (let index = 0; index < length; index++) values[index] = value;
  return values;
}

/** Empty lists, which only `prolong` may add to. */
export function listsOf<Item>(count: number): Item[][] {
  const none: Item[] = [];
  const lists: Item[][] = new Array(count);
  for (let index = 0; index < count; index++) lists[index] = none;
  return lists;
}

/** Most nodes have one or two neighbours, and `push` would make room for seventeen. */
export function prolong<Item>(lists: Item[][], index: number, item: Item): void {
  const list = lists[index];
  if (list.length === 0) lists[index] = [item];
  else if (list.length === 1) lists[index] = [list[0], item];
  else list.push(item);
}

export function digraphOf(size: number, arcs: readonly Arc[]): Digraph {
  const graph: Digraph = { successors: listsOf(size), predecessors: listsOf(size) };
  for (const arc of arcs) addArc(graph, arc.from, arc.to);
  return graph;
}

export function addArc(graph: Digraph, from: number, to: number): void {
  prolong(graph.successors, from, to);
  prolong(graph.predecessors, to, from);
}

/** A view that shares its lists with `graph`. */
export function reversed(graph: Digraph): Digraph {
  return { successors: graph.predecessors, predecessors: graph.successors };
}

/** Gives `mark` to `start` and to all that it reaches through nodes still marked 0. */
export function markReachable(neighbours: readonly number[][], start: number, marks: number[], mark: number): void {
  marks[start] = mark;
  const pending = [start];
  for (let node = pending.pop(); node !== undefined; node = pending.pop()) {
    for (const next of neighbours[node]) {
      if (marks[next] !== 0) continue;
      marks[next] = mark;
      pending.push(next);
    }
  }
}
