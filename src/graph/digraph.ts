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
  const values: number[] = [];
  for (let index = 0; index < length; index++) values.push(value);
  return values;
}

export function digraphOf(size: number, arcs: readonly Arc[]): Digraph {
  const graph: Digraph = { successors: [], predecessors: [] };
  for (let node = 0; node < size; node++) {
    graph.successors.push([]);
    graph.predecessors.push([]);
  }
  for (const arc of arcs) addArc(graph, arc.from, arc.to);
  return graph;
}

export function addArc(graph: Digraph, from: number, to: number): void {
  graph.successors[from].push(to);
  graph.predecessors[to].push(from);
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
