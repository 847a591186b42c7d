import type { Trace } from "./trace.js";

export interface NodeWalk {
  /** One node for each layer, from the features up to where it goes to the readout. */
  readonly nodes: readonly number[];
  readonly relevance: number;
}

/** The end of a walk, from one row of the layer being searched. */
interface Tail extends NodeWalk {
  readonly row: number;
  readonly multipliers: Float32Array;
}

/**
 * Grows walks from the readout back to the features, keeping at each layer the `beam` most relevant. Each relevance
 * is exact, and an unlimited beam lists every walk. It replaces the tape's results.
 */
export function searchWalks({ tape, layers }: Trace, beam: number): NodeWalk[] {
  const totals = layers.map(({ states }) => tape.gradient(states));
  const sendDown = (level: number, seed: Float32Array): Float32Array => {
    const [below, above] = [layers[level].states, layers[level + 1].states];
    return above.engine.arena.scope(() => {
      tape.backward(above, seed, below);
      return tape.gradient(below);
    });
  };
  let tails: Tail[] = [];
  for (let level = layers.length - 1; level >= 0; level--) {
    const { states, nodes } = layers[level];
    const { rows, columns } = states;
    const values = states.read();
    const grown: Tail[] = [];
    const grow = (all: Float32Array, onward: readonly number[]): void => {
      for (let row = 0; row < rows; row++) {
        const multipliers = all.subarray(row * columns, (row + 1) * columns);
        const relevance = multipliers.reduce((sum, each, column) => sum + each * values[row * columns + column], 0);
        if (relevance !== 0)
          grown.push({ nodes: [nodes[row], ...onward], relevance, row, multipliers: multipliers.slice() });
      }
    };
    const viaNextLayer = level + 1 < layers.length ? sendDown(level, totals[level + 1]) : undefined;
    grow(
      totals[level].map((total, at) => total - (viaNextLayer?.[at] ?? 0)),
      [],
    );
    for (const tail of tails) {
      const seed = new Float32Array(totals[level + 1].length);
      seed.set(tail.multipliers, tail.row * tail.multipliers.length);
      grow(sendDown(level, seed), tail.nodes);
    }
    tails = grown.sort((a, b) => b.relevance - a.relevance).slice(0, beam);
  }
  return tails.map(({ nodes, relevance }) => ({ nodes, relevance }));
}
