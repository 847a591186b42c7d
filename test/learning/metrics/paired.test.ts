import fc from "fast-check";
import { expect, it } from "vitest";
import { Random } from "../../../src/base/random.js";
import { auc } from "../../../src/learning/metrics/auc.js";
import { mean } from "../../../src/learning/metrics/mean.js";
import { holm, pairedTest, pairedTestOf } from "../../../src/learning/metrics/paired.js";

const apart = (differences) => differences.map((first, at) => ({ group: `g${at}`, first, second: 0 }));

it("gives the exact p of SciPy's permutation test, and Cohen's d_z", () => {
  const test = pairedTest(apart([0.5, 0.25, -0.25, 1, 0.75, 0, 0.5, 0.25, -0.5, 0.75]));
  expect(test).toMatchObject({ p: 0.0859375, groups: 10, difference: 0.325 });
  expect(test.effectSize).toBeCloseTo(0.688354, 5);
});

it("gains no confidence from copies within a group", () => {
  const items = apart([1, 1, 1]);
  expect(pairedTest(Array(50).fill(items).flat())).toEqual({ difference: 1, p: 0.25, groups: 3 });
  expect([pairedTest([]), pairedTest(apart([0, 0])).p]).toEqual([undefined, 1]);
});

it("finds a real difference among many groups, and one in twenty where there is none", () => {
  const random = new Random(1);
  const drawn = (shift) => pairedTest(apart(Array.from({ length: 16 }, () => shift + random.normal()))).p;
  expect(drawn(3)).toBeLessThan(0.001);
  const alarms = Array.from({ length: 200 }, () => drawn(0)).filter((p) => p < 0.05).length;
  expect(Math.abs(alarms - 10)).toBeLessThan(8);
});

it("is the general test of a mean, whatever the items' order", () => {
  const item = fc.record({ group: fc.constantFrom(..."abcdefghij"), first: fc.nat(5), second: fc.nat(5) });
  const property = fc.property(fc.array(item, { minLength: 1, maxLength: 30 }), (items) => {
    const [fast, general] = [pairedTest(items), pairedTestOf(items.toReversed(), mean)];
    expect(fast.p).toBe(general.p);
    expect(fast.difference).toBeCloseTo(general.difference, 10);
  });
  fc.assert(property, { seed: 1, numRuns: 25 });
});

it("compares two AUCs", () => {
  const items = Array.from({ length: 40 }, (_, at) => {
    const label = at % 2;
    return { group: `g${at >> 1}`, first: { label, score: label }, second: { label, score: (at >> 1) % 2 } };
  });
  expect(pairedTestOf(items, auc)).toMatchObject({ difference: 0.5, p: expect.closeTo(0, 2) });
  expect(pairedTestOf(items.slice(0, 1), auc)).toBeUndefined();
});

it("corrects by Holm's steps", () => {
  expect(holm([0.04, 0.01, 0.03, 0.6, 0.7])).toEqual([0.12, 0.05, 0.12, 1, 1]);
});
