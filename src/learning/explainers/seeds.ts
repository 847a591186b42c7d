import { Random } from "../../base/random.js";
import type { Subject } from "./explainer.js";

/**
 * A generator seeded by the subject's own noise. With none it is seeded by the graph's shape, so that neither names,
 * layout nor other functions change what it draws.
 */
export function randomFor({ graph: { nodes, edges }, noise }: Subject, seed: number): Random {
  const random = new Random(seed);
  for (const part of noise === undefined ? [nodes.length, ...edges.flatMap(({ from, to }) => [from, to])] : [noise]) {
    random.state = random.below(2 ** 32) ^ part;
  }
  return random;
}
