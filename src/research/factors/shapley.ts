import type { Random } from "../../base/random.js";

/** Exact Shapley values. `payoffs` has 2ⁿ entries, and bit i of an index says that player i is present. */
export function exactShapley(payoffs: ArrayLike<number>): number[] {
  const players = Math.log2(payoffs.length);
  // The chance that a given set of this size is just those who come before a player.
  const weights = [1 / players];
  for (let size = 1; size < players; size++) weights.push((weights[size - 1] * size) / (players - size));
  const values = new Array<number>(players).fill(0);
  const sizes = new Uint8Array(payoffs.length);
  for (let set = 0; set < payoffs.length; set++) {
    sizes[set] = sizes[set >> 1] + (set & 1);
    for (let player = 0; player < players; player++) {
      const joined = set | (1 << player);
      if (joined !== set) values[player] += weights[sizes[set]] * (payoffs[joined] - payoffs[set]);
    }
  }
  return values;
}

/** The payoff of each coalition, which says for each player whether it is present. */
export type Game = (coalitions: readonly (readonly boolean[])[]) => ArrayLike<number>;

/**
 * Shapley values from `pairs` random orders, each also taken backwards. They add up exactly to the payoff of everyone
 * less that of no one. `game` is called once, with 2 + 2 × pairs × (players − 1) coalitions.
 */
export function sampledShapley(players: number, game: Game, pairs: number, random: Random): number[] {
  if (players === 0) return [];
  const orders = Array.from({ length: pairs }).flatMap(() => {
    const order = random.shuffle(Array.from({ length: players }, (_, player) => player));
    return [order, order.toReversed()];
  });
  const coalitions = [false, true].map((present) => new Array<boolean>(players).fill(present));
  for (const order of orders) {
    let present = coalitions[0];
    for (const player of order.slice(0, -1)) {
      present = present.with(player, true);
      coalitions.push(present);
    }
  }
  const payoffs = game(coalitions);
  const values = new Array<number>(players).fill(0);
  let next = 2;
  for (const order of orders) {
    let before = payoffs[0];
    for (const [at, player] of order.entries()) {
      const after = payoffs[at === players - 1 ? 1 : next++];
      values[player] += (after - before) / orders.length;
      before = after;
    }
  }
  return values;
}
