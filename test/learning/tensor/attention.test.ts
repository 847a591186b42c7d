import fc from "fast-check";
import { expect, test } from "vitest";
import * as t from "../../../src/learning/tensor/index.js";
import { dot, expectClose, noise, onEachBackend, randomOffsets, randomTensor, seeded, sum } from "./support.js";

/** Attention from its definition, one pair of rows at a time. */
function byDefinition([q, k, v]: Float32Array[], columns: number, offsets: number[], options: t.AttentionOptions) {
  const { heads, window = Number.POSITIVE_INFINITY } = options;
  const width = columns / heads;
  const output: number[] = [];
  const globalWeights = new Float32Array(k.length / columns);
  for (const [row, sequence] of t.segmentIds(offsets).entries()) {
    const [first, end] = [offsets[sequence], offsets[sequence + 1]];
    const all = Array.from({ length: end - first }, (_, at) => first + at);
    const seen = all.filter((other) => row === first || other === first || Math.abs(other - row) <= window);
    for (let head = 0; head < heads; head++) {
      const part = (x: Float32Array, at: number) => x.subarray(at * columns + head * width).subarray(0, width);
      const scores = seen.map((other) => Math.exp(dot(part(q, row), part(k, other)) / Math.sqrt(width)));
      const total = sum(scores);
      for (let column = 0; column < width; column++) {
        output.push(sum(seen.map((other, at) => (scores[at] / total) * part(v, other)[column])));
      }
      if (row === first) for (const [at, other] of seen.entries()) globalWeights[other] += scores[at] / total / heads;
    }
  }
  return { output, globalWeights };
}

const shapes = fc.record({
  rows: fc.integer({ min: 1, max: 90 }),
  heads: fc.integer({ min: 1, max: 3 }),
  headWidth: fc.integer({ min: 1, max: 5 }),
  window: fc.option(fc.integer({ min: 0, max: 40 }), { nil: undefined, freq: 3 }),
  seed: fc.noShrink(fc.integer()),
});

onEachBackend("attention", (engine, runs) => {
  test("matches its definition, with and without a window", () => {
    const property = fc.property(shapes, ({ rows, heads, headWidth, window, seed }) =>
      engine.scope(() => {
        const random = seeded(seed);
        const offsets = randomOffsets(random, rows);
        const [q, k, v] = [0, 1, 2].map(() => randomTensor(engine, random, rows, heads * headWidth));
        const globalWeights = new Float32Array(rows).fill(9);
        const expected = byDefinition([q.read(), k.read(), v.read()], q.columns, offsets, { heads, window });
        expectClose(t.attend(q, k, v, offsets, { heads, window, globalWeights }).view(), expected.output);
        expectClose(globalWeights, expected.globalWeights);
      }),
    );
    fc.assert(property, { numRuns: runs(25) });
  });

  test("has gradients that match finite differences", () => {
    const property = fc.property(shapes, fc.boolean(), ({ rows, heads, headWidth, window, seed }, firstOnly) => {
      const random = seeded(seed);
      const columns = heads * headWidth;
      const offsets = firstOnly ? [...new Set(randomOffsets(random, rows))] : randomOffsets(random, rows);
      const values = [firstOnly ? offsets.length - 1 : rows, rows, rows].map((count) => noise(random, count * columns));
      const upstream = noise(random, values[0].length);
      const run = (inputs: Float32Array[]) =>
        engine.record({}, (tape) => {
          const [q, k, v] = inputs.map((each) => tape.watch(engine.tensor(each.length / columns, columns, each)));
          const output = t.attend(q, k, v, offsets, { heads, window, firstOnly });
          tape.backward(output, upstream);
          return { value: dot(output.view(), upstream), gradients: [q, k, v].map((each) => tape.gradient(each)) };
        });
      for (const [which, gradient] of run(values).gradients.entries()) {
        const [direction, step] = [noise(random, gradient.length), 1e-2];
        const [ahead, behind] = [step, -step].map(
          (distance) =>
            run(values.map((each, at) => (at === which ? each.map((x, i) => x + distance * direction[i]) : each)))
              .value,
        );
        expectClose([dot(gradient, direction)], [(ahead - behind) / (2 * step)], 1e-3);
      }
    });
    fc.assert(property, { numRuns: runs(25) });
  });

  test("stays finite when scores are huge", () =>
    engine.scope(() => {
      const x = engine.tensor(3, 1, [100, -100, 50]);
      expectClose(t.attend(x, x, x, [0, 3], { heads: 1, window: 1 }).view(), [100, -100, 100]);
    }));

  test("needs memory in proportion to the length when it has a window", () => {
    const bytes = (rows: number) =>
      engine.record({}, (tape) => {
        const before = engine.arena.usedBytes;
        const x = tape.watch(engine.zeros(rows, 8));
        tape.backward(t.attend(x, x, x, [0, rows], { heads: 2, window: 16 }));
        return engine.arena.usedBytes - before;
      });
    expect(bytes(4096) / bytes(512)).toBeLessThan(8.2);
  });

  test("refuses what it cannot do", () =>
    engine.record({ rule: "lrp" }, (tape) => {
      const x = tape.watch(engine.zeros(2, 4));
      expect(() => t.attend(x, x, x, [0, 2], { heads: 3 })).toThrow("among 3 heads");
      expect(() => t.attend(x, x, x, [0, 2], { heads: 2, window: -1 })).toThrow("window");
      expect(() => t.attend(x, x, x, [0, 0, 2], { heads: 2, firstOnly: true })).toThrow("no first row");
      expect(() => tape.backward(t.attend(x, x, x, [0, 2], { heads: 2 }))).toThrow("no lrp rule");
    }));

  test("a Transformer layer encodes a sequence alike in any batch, and its first row alike on its own", () =>
    engine.scope(() => {
      const store = new t.ParameterStore(engine, { seed: 1 });
      const layer = new t.TransformerLayer(store, "layer", { width: 8, heads: 2, window: 3 });
      const x = randomTensor(engine, seeded(2), 50, 8);
      const together = layer.apply(x, [0, 7, 50]);
      expect(layer.apply(t.sliceRows(x, 7, 50), [0, 43]).read()).toEqual(t.sliceRows(together, 7, 50).read());
      expectClose(layer.apply(x, [0, 7, 50], { firstOnly: true }).view(), t.gatherRows(together, [0, 7]).view());
    }));

  test("a Transformer layer's parameters have gradients that match finite differences", () =>
    engine.scope(() => {
      const store = new t.ParameterStore(engine, { seed: 1 });
      const layer = new t.TransformerLayer(store, "layer", { width: 8, heads: 2, window: 2 });
      const random = seeded(3);
      // Half the hidden units well on and half well off, so that a small step crosses no kink.
      const bias = store.parameters.get("layer.expand.bias")?.view() ?? [];
      for (const at of bias.keys()) bias[at] = at % 2 ? 3 : -3;
      const [input, upstream] = [noise(random, 72), noise(random, 72)];
      const run = () => layer.apply(engine.tensor(9, 8, input), [0, 2, 9]);
      engine.record({ train: store }, (tape) => tape.backward(run(), upstream));
      for (const parameter of store.parameters.values()) {
        const [start, direction, step] = [parameter.read(), noise(random, parameter.size), 1e-3];
        const [ahead, behind] = [step, -step, 0].map((distance) => {
          parameter.view().set(start.map((value, at) => value + distance * direction[at]));
          return engine.scope(() => dot(run().view(), upstream));
        });
        expectClose([dot(store.gradientOf(parameter).view(), direction)], [(ahead - behind) / (2 * step)], 3e-3);
      }
    }));
});
