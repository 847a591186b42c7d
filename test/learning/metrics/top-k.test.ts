import fc from "fast-check";
import { expect, it } from "vitest";
import { mean } from "../../../src/learning/metrics/mean.js";
import { topCount, topKHit } from "../../../src/learning/metrics/top-k.js";

const ranked = (weights, ...patched) => weights.map((weight, index) => ({ weight, relevant: patched.includes(index) }));
const orders = (items) =>
  items.length === 0
    ? [[]]
    : items.flatMap((item, at) => orders(items.toSpliced(at, 1)).map((rest) => [item, ...rest]));

it("hits once k reaches a patch statement", () => {
  expect([1, 2, 3, 9].map((k) => topKHit(ranked([0.1, 0.9, 0.5, 0.7], 0, 2), k))).toEqual([0, 0, 1, 1]);
});

it("gives constant weights the random baseline", () => {
  // 1 - C(8, 5) / C(10, 5)
  expect(topKHit(ranked(Array(10).fill(1), 0, 1), 5)).toBeCloseTo(1 - 56 / 252, 12);
});

it("equals the mean over every way to break the ties", () => {
  const statement = fc.record({ weight: fc.integer({ min: -1, max: 1 }), relevant: fc.boolean() });
  fc.assert(
    fc.property(fc.array(statement, { maxLength: 5 }), fc.integer({ min: 1, max: 6 }), (statements, k) => {
      fc.pre(statements.some(({ relevant }) => relevant));
      const tops = orders(statements).map((order) => order.sort((a, b) => b.weight - a.weight).slice(0, k));
      const hits = tops.filter((top) => top.some(({ relevant }) => relevant));
      expect(topKHit(statements, k)).toBeCloseTo(hits.length / tops.length, 12);
    }),
  );
});

it("leaves functions with no patch statement out of the mean", () => {
  const hits = [ranked([]), ranked([1, 2]), ranked([1, 2], 1), ranked([1, 2], 0)].map((each) => topKHit(each, 1));
  expect(hits).toEqual([undefined, undefined, 1, 0]);
  expect(mean(hits)).toBe(0.5);
  expect(mean(hits.slice(0, 2))).toBeUndefined();
});

it.each([
  [10, 30, 3],
  [10, 31, 4],
  [7, 100, 7],
  [0, 4, 1],
  [100, 4, 4],
  [10, 0, 0],
])("takes %d percent of %d statements as %d", (percent, statements, count) => {
  expect(topCount(percent, statements)).toBe(count);
});
