import { Random } from "../../base/random.js";
import type { FunctionGraph } from "../../code/graph/types.js";

/** A generator seeded by a graph's shape, so that neither names, layout nor other functions change what it draws. */
export function randomFor({ nodes, edges }: FunctionGraph, seed: number): Random {
  const random = new Random(seed);
  for (const part of [nodes.length, ...edges.flatMap(({ from, to }) => [from, to])]) {
    random.state = random.below(2 ** 32) ^ part;
  }
  return random;
}
