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
  const bits = new Array<number>((searchGraph.neighbours.length + 15) >> 4);
  return (subgraphs) => {
    if (known.size > MOST_REMEMBERED) known.clear();
    const wanted = new Map<string, readonly number[]>();
    const ask = (absent: readonly number[]): string => {
      bits.fill(0);
      for (const statement of absent) bits[statement >> 4] |= 1 << (statement & 15);
      const key = String.fromCharCode.apply(null, bits);
      if (!known.has(key)) wanted.set(key, absent);
      return key;
    };
    const players = subgraphs.map((subgraph) => around(searchGraph, subgraph, hops));
    // Coalitions that differ little are asked for one after another, since a payoff can share their work.
    const comparisons = orders.map(({ turns, own }) => {
      const later = players.map((all) => all.filter((player) => turns[player] > own));
      return [later.map(ask), later.map((absent, at) => ask(absent.concat(subgraphs[at])))];
    });
    const scores = payoff([...wanted.values()]);
    for (const [at, key] of [...wanted.keys()].entries()) known.set(key, scores[at]);
    const worthOf = (key: string): number => known.get(key) as number;
    return subgraphs.map(
      (_, at) =>
        comparisons.reduce((sum, [present, absent]) => sum + (worthOf(present[at]) - worthOf(absent[at])), 0) /
        orders.length,
    );
  };
}
