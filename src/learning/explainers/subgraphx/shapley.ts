import type { Random } from "../../../base/random.js";
import { around, type SearchGraph } from "./search-graph.js";

/** An order in which players join: lower turns come first. */
export interface Order {
  /** By statement id. */
  readonly turns: ArrayLike<number>;
  /** The turn of the subgraph being valued, which joins as one player. */
  readonly own: number;
}

/** The subgraph's turns are spread evenly, so that a few orders cover both small and large coalitions. */
export function randomOrders(size: number, count: number, random: Random): Order[] {
  return Array.from({ length: count }, (_, at) => ({
    turns: Float64Array.from({ length: size }, () => random.next()),
    own: (at + random.next()) / count,
  }));
}

/** The model's score with each set of statements absent. */
export type Payoff = (absent: readonly (readonly number[])[]) => number[];

/** Bounds the memory of a long search. */
const MOST_REMEMBERED = 200_000;

/**
 * Estimates subgraphs' Shapley values, each in the game between itself and the statements around it. All share the
 * same orders, so a subgraph and its parent differ in few coalitions, and the others are remembered.
 */
export function shapleyValues(
  searchGraph: SearchGraph,
  payoff: Payoff,
  orders: readonly Order[],
  hops: number,
): (subgraphs: readonly (readonly number[])[]) => number[] {
  const known = new Map<string, number>();
  return (subgraphs) => {
    if (known.size > MOST_REMEMBERED) known.clear();
    const wanted = new Map<string, readonly number[]>();
    const ask = (absent: readonly number[]): string => {
      const bits = Buffer.alloc((searchGraph.neighbours.length + 7) >> 3);
      for (const statement of absent) bits[statement >> 3] |= 1 << (statement & 7);
      const key = bits.toString("latin1");
      if (!known.has(key)) wanted.set(key, absent);
      return key;
    };
    const comparisons = subgraphs.map((subgraph) => {
      const players = around(searchGraph, subgraph, hops);
      return orders.map(({ turns, own }) => {
        const later = players.filter((player) => turns[player] > own);
        return [ask(later), ask([...later, ...subgraph])];
      });
    });
    const scores = payoff([...wanted.values()]);
    for (const [at, key] of [...wanted.keys()].entries()) known.set(key, scores[at]);
    const gainOf = ([present, absent]: string[]): number =>
      (known.get(present) as number) - (known.get(absent) as number);
    return comparisons.map((pairs) => pairs.reduce((sum, pair) => sum + gainOf(pair), 0) / orders.length);
  };
}
