import type { Encoded } from "./encoded.js";

/** Several functions as one graph. Nodes and edges keep their order, function after function. */
export interface Batch<Form extends Encoded = Encoded> {
  readonly functions: readonly Form[];
  readonly nodes: number;
  /** Function f has the nodes from `offsets[f]` up to `offsets[f + 1]`. */
  readonly offsets: Int32Array;
  readonly from: Int32Array;
  readonly to: Int32Array;
  readonly types: Int32Array;
}

export function batchOf<Form extends Encoded>(functions: readonly Form[]): Batch<Form> {
  const edges = functions.reduce((sum, { from }) => sum + from.length, 0);
  const [from, to, types] = [new Int32Array(edges), new Int32Array(edges), new Int32Array(edges)];
  const offsets = new Int32Array(functions.length + 1);
  let edge = 0;
  for (const [index, encoded] of functions.entries()) {
    const first = offsets[index];
    types.set(encoded.types, edge);
    for (let own = 0; own < encoded.from.length; own++, edge++) {
      from[edge] = first + encoded.from[own];
      to[edge] = first + encoded.to[own];
    }
    offsets[index + 1] = first + encoded.statementOf.length;
  }
  return { functions, nodes: offsets[functions.length], offsets, from, to, types };
}

/** Cuts items into runs, in order, of at most `limit` nodes. A larger item has a run to itself. */
export function runsOf<Item>(items: readonly Item[], nodesOf: (item: Item) => number, limit: number): Item[][] {
  const runs: Item[][] = [];
  let filled = Number.POSITIVE_INFINITY;
  for (const item of items) {
    const nodes = nodesOf(item);
    if (filled + nodes > limit) {
      runs.push([]);
      filled = 0;
    }
    runs[runs.length - 1].push(item);
    filled += nodes;
  }
  return runs;
}
