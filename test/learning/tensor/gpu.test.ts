import fc from "fast-check";
import { expect, test } from "vitest";
import { FEED_WORDS, REPLY_WORDS, SCRATCH_WORDS } from "../../../src/learning/tensor/gpu/protocol.js";
import * as t from "../../../src/learning/tensor/index.js";
import { onGpu } from "../../support/gpu.js";

const SIZE = 40;
const count = (length: number, from = 0) => Float32Array.from({ length }, (_, at) => from + at);
const firstDifference = (a: Float32Array, b: Float32Array) => a.findIndex((value, at) => value !== b[at]);

/** Whole numbers only, so that every back end is exact. */
const STEPS: Record<string, (a: t.Tensor, b: t.Tensor, n: number) => unknown> = {
  look: (a) => a.read(),
  write: (a, _, n) => a.view().fill(n, n, n + 5),
  clear: ({ engine, address }) => engine.kernels.fill(address, SIZE, 0),
  fill: ({ engine, address }, _, n) => engine.kernels.fill(address, SIZE, n),
  fillPart: ({ engine, address }, _, n) => engine.kernels.fill(address + 4 * n, 7, n),
  add: (a, b) => a.engine.kernels.addBlock(a.address, 0, b.address, 0, 1, SIZE, 1, true),
  addPart: (a, b, n) => a.engine.kernels.addBlock(a.address, 0, b.address, 0, 1, n, -1, true),
  copyColumns: (a, b) => a.engine.kernels.addBlock(a.address, 8, b.address, 8, 5, 3, 1, false),
  tidy: (a, b) => a.engine.scope(() => a.engine.tidy(() => t.concatRows([t.sliceRows(a, 0, 1), b])).read()),
  tidyHostValues: ({ engine }, _, n) => engine.scope(() => engine.tidy(() => engine.tensor(1, n, count(n))).read()),
  gather: (a, _, n) => a.engine.scope(() => t.gatherRows(a, [n % 5, 4, 0]).read()),
};

onGpu("the copy of memory", (backend) => {
  test("any mix of kernels and of access by the host gives what the processor gives", () => {
    const engines = [new t.Engine({ backend }), new t.Engine()];
    const step = fc.tuple(fc.constantFrom(...Object.keys(STEPS)), fc.nat(2), fc.nat(2), fc.nat(30));
    const property = fc.property(fc.array(step, { maxLength: 16, size: "max" }), (steps) => {
      const [ours, expected] = engines.map((engine) =>
        engine.scope(() => {
          const tensors = [engine.zeros(5, 8), engine.full(5, 8, 2), engine.tensor(5, 8, count(SIZE))];
          const seen = steps.map(([name, a, b, n]) => {
            const result = STEPS[name](tensors[a], tensors[b], n);
            return result instanceof Float32Array ? [...result] : [];
          });
          return [...seen, ...tensors.map((tensor) => [...tensor.read()])].flat().map((value) => value + 0);
        }),
      );
      expect(ours).toEqual(expected);
    });
    fc.assert(property, { numRuns: 150 });
  });

  test("a tensor larger than one transfer goes there and back, and growth keeps what was there", () => {
    const engine = new t.Engine({ backend });
    const early = t.scale(engine.full(1, 1, 3), 2);
    const size = Math.max(FEED_WORDS, REPLY_WORDS, SCRATCH_WORDS) + 100;
    const moved = engine.tidy(() => {
      engine.zeros(1, 1);
      return engine.tensor(1, size, count(size));
    });
    expect(firstDifference(moved.read(), count(size))).toBe(-1);
    expect(early.item()).toBe(6);
  });

  test("links are sent again once other data has taken their place, and may be more than one transfer holds", () => {
    const engine = new t.Engine({ backend });
    const x = engine.tensor(2, 1, [1, 2]);
    const links = t.messageLinks(engine, 2, { from: [0, 1, 1], to: [1, 0, 0] });
    expect([...t.propagate(x, links).read()]).toEqual([4, 1]);
    const rows = Int32Array.from({ length: FEED_WORDS / 4 + 3 }, (_, at) => at % 2);
    const weights = count(rows.length);
    const spread = t.embeddingBag(x, { ids: rows, weights, offsets: count(rows.length + 1) });
    expect(
      firstDifference(
        spread.read(),
        weights.map((weight, at) => weight * (1 + rows[at])),
      ),
    ).toBe(-1);
    expect([...t.propagate(x, links).read()]).toEqual([4, 1]);
  });

  test("a deep product that is shared out adds up", () => {
    const [ours, expected] = [new t.Engine({ backend }), new t.Engine()].map((engine) => {
      const [a, b] = [70, 3].map((width) =>
        engine.tensor(
          1000,
          width,
          count(1000 * width).map((at) => at % 7),
        ),
      );
      const c = engine.full(70, 3, 5);
      engine.kernels.gemm(c.address, a.address, b.address, 70, 3, 1000, true, false, 0, true);
      return c.read();
    });
    expect(ours).toEqual(expected);
  });
});
