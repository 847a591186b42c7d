import fc from "fast-check";
import { expect, test } from "vitest";
import * as t from "../../../src/learning/tensor/index.js";
import { expectClose, onEachBackend, randomTensor, seeded, sum } from "./support.js";

onEachBackend("kernels", (engine, runs) => {
  const small = fc.integer({ min: 0, max: 21 });
  const beyondABlock = fc.integer({ min: 310, max: 800 });
  const sizes = fc.oneof(
    fc.tuple(small, small, small),
    fc.tuple(small, beyondABlock, small),
    fc.tuple(small, small, beyondABlock),
    fc.tuple(beyondABlock, small, small),
    fc.tuple(fc.integer({ min: 1, max: 5 }), beyondABlock, beyondABlock),
  );

  test("the matrix product matches three loops and writes nothing past its result", () => {
    const start = fc.constantFrom("zero", "bias", "accumulate");
    const property = fc.property(sizes, fc.boolean(), fc.boolean(), start, ([m, n, k], flipA, flipB, from) =>
      engine.scope(() => {
        const random = seeded(m + n + k);
        const tensors = [m * k, k * n, n, m * n + 32].map((count) => randomTensor(engine, random, 1, count));
        const [a, b, bias, expected] = tensors.map((tensor) => tensor.read());
        for (let i = 0; i < m; i++) {
          for (let j = 0; j < n; j++) {
            let total = { zero: 0, bias: bias[j], accumulate: expected[i * n + j] }[from];
            for (let p = 0; p < k; p++) total += a[flipA ? p * m + i : i * k + p] * b[flipB ? j * k + p : p * n + j];
            expected[i * n + j] = total;
          }
        }
        const [atA, atB, atBias, atC] = tensors.map((tensor) => tensor.address);
        engine.kernels.gemm(atC, atA, atB, m, n, k, flipA, flipB, from === "bias" ? atBias : 0, from === "accumulate");
        expectClose(tensors[3].view(), expected, 1e-4);
      }),
    );
    fc.assert(property, { numRuns: runs(200) });
  });

  test.each([
    ["exp", t.exp, Math.exp],
    ["tanh", t.tanh, Math.tanh],
    ["sigmoid", t.sigmoid, t.logistic],
  ])("%s is accurate from tiny inputs to large ones, and keeps NaN", (_, kernel, exact) =>
    engine.scope(() => {
      const inputs = Float32Array.from({ length: 2001 }, (_, at) => (-1) ** at * 80 * 0.99 ** at);
      const errors = kernel(engine.tensor(1, inputs.length, inputs))
        .read()
        .map((value, at) => Math.abs(value / exact(inputs[at]) - 1));
      expect(Math.max(...errors)).toBeLessThan(2e-6);
      expect(kernel(engine.full(1, 1, Number.NaN)).item()).toBeNaN();
    }),
  );

  test("activations saturate, and relu and max do not hide NaN", () =>
    engine.scope(() => {
      const x = engine.tensor(4, 1, [-Infinity, -1e9, 1e9, Infinity]);
      expectClose(t.tanh(x).view(), [-1, -1, 1, 1]);
      expectClose(t.sigmoid(x).view(), [0, 0, 1, 1]);
      expect(t.segmentMax(t.relu(engine.tensor(3, 1, [1, Number.NaN, 2])), [0, 3]).item()).toBeNaN();
    }));

  test("dropout follows its seed and rate, and is off without a generator", () => {
    const run = (seed?: number) =>
      engine.record({ random: seed ? seeded(seed) : undefined }, () => t.dropout(engine.full(101, 99, 1), 0.2).read());
    expect(run(1)).toEqual(run(1));
    expect(run(1)).not.toEqual(run(2));
    expect(new Set(run(1))).toEqual(new Set([0, 1.25]));
    expect(sum(run(1)) / 9999).toBeCloseTo(1, 1);
    expect(new Set(run())).toEqual(new Set([1]));
  });
});
