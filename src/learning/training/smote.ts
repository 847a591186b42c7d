import type { Random } from "../../base/random.js";
import { type Engine, linear, type Tensor } from "../tensor/index.js";

/** Neighbours are sought among at most this many points, which keeps the work linear in the rest. */
const MOST_CANDIDATES = 20_000;
const QUERIES_AT_ONCE = 128;

/**
 * "SMOTE: Synthetic Minority Over-sampling Technique": each of `count` new points lies at a random place between one
 * of `points` and one of its `k` nearest neighbours.
 */
export function smote(
  engine: Engine,
  points: readonly Float32Array[],
  count: number,
  k: number,
  random: Random,
): Float32Array[] {
  const shuffled = random.shuffle([...points]);
  const origins = shuffled.slice(0, count);
  const nearest = nearestOf(engine, origins, shuffled.slice(0, MOST_CANDIDATES), k);
  return Array.from({ length: count }, (_, made) => {
    const at = made % origins.length;
    const neighbour = random.pick(nearest[at]) ?? origins[at];
    const share = random.next();
    return origins[at].map((value, column) => value + share * (neighbour[column] - value));
  });
}

function nearestOf(
  engine: Engine,
  queries: readonly Float32Array[],
  candidates: readonly Float32Array[],
  k: number,
): Float32Array[][] {
  return engine.scope(() => {
    // A candidate c is nearer to q when q·c - |c|²/2 is larger, and that is one linear layer.
    const [weight, bias] = [engine.empty(candidates[0].length, candidates.length), engine.zeros(1, candidates.length)];
    const [weights, biases] = [weight.view(), bias.view()];
    for (const [at, candidate] of candidates.entries()) {
      for (let column = 0; column < candidate.length; column++) {
        weights[column * candidates.length + at] = candidate[column];
        biases[at] -= candidate[column] ** 2 / 2;
      }
    }
    const nearest: Float32Array[][] = [];
    for (let first = 0; first < queries.length; first += QUERIES_AT_ONCE) {
      engine.scope(() => {
        const some = queries.slice(first, first + QUERIES_AT_ONCE);
        const nearness = linear(stack(engine, some), weight, bias).view();
        for (const [at, query] of some.entries()) {
          const row = nearness.subarray(at * candidates.length, (at + 1) * candidates.length);
          const found = largestOf(row, k + 1).map((place) => candidates[place]);
          nearest.push(found.filter((candidate) => candidate !== query).slice(0, k));
        }
      });
    }
    return nearest;
  });
}

/** The places of the `count` largest values, largest first. */
function largestOf(values: Float32Array, count: number): number[] {
  const places: number[] = [];
  for (let at = 0; at < values.length; at++) {
    if (places.length === count && values[at] <= values[places[count - 1]]) continue;
    places.splice(places.findLastIndex((place) => values[place] >= values[at]) + 1, 0, at);
    places.length = Math.min(places.length, count);
  }
  return places;
}

/** The points as the rows of a tensor. */
export function stack(engine: Engine, points: readonly Float32Array[]): Tensor {
  const tensor = engine.empty(points.length, points[0].length);
  const values = tensor.view();
  for (const [row, point] of points.entries()) values.set(point, row * point.length);
  return tensor;
}
