import { describe, expect } from "vitest";
import { Random } from "../../../src/base/random.js";
import { availableBackends, type Edges, Engine, type Tensor } from "../../../src/learning/tensor/index.js";
import { onGpu } from "../../support/gpu.js";

/** Repeats a suite on every back end that works here. A property runs less often on a GPU, which may be software. */
export function onEachBackend(title: string, suite: (engine: Engine, runs: (usual: number) => number) => void): void {
  describe.each(availableBackends())(`${title} on $name`, (backend) =>
    suite(new Engine({ backend }), (usual) => usual),
  );
  onGpu(title, (backend) => suite(new Engine({ backend }), (usual) => Math.ceil(usual / 8)));
}

export function noise(random: Random, count: number): Float32Array {
  return Float32Array.from({ length: count }, () => 2 * random.next() - 1);
}

export function randomTensor(engine: Engine, random: Random, rows: number, columns: number): Tensor {
  return engine.tensor(rows, columns, noise(random, rows * columns));
}

export function randomEdges(random: Random, nodes: number, typeCount: number): Required<Edges> {
  const count = 1 + random.below(2 * nodes);
  const list = (bound: number) => Array.from({ length: count }, () => random.below(bound));
  return { from: list(nodes), to: list(nodes), types: list(typeCount), typeCount, weights: noise(random, count) };
}

/** Three segments, any of which may be empty. */
export function randomOffsets(random: Random, rows: number): number[] {
  return [0, random.below(rows + 1), random.below(rows + 1), rows].sort((a, b) => a - b);
}

export const seeded = (seed: number) => new Random(seed);
export const sum = (values: ArrayLike<number>) => Array.from(values).reduce((a, b) => a + b, 0);
export const dot = (a: ArrayLike<number>, b: ArrayLike<number>) => sum(Array.from(a, (value, at) => value * b[at]));

/** The tolerance is absolute up to 1 and relative above it. */
export function expectClose(actual: ArrayLike<number>, expected: ArrayLike<number>, tolerance = 1e-5): void {
  expect(actual.length).toBe(expected.length);
  for (let at = 0; at < actual.length; at++) {
    if (Math.abs(actual[at] - expected[at]) <= tolerance * Math.max(1, Math.abs(expected[at]))) continue;
    expect.fail(`element ${at} is ${actual[at]}, and should be within ${tolerance} of ${expected[at]}`);
  }
}
