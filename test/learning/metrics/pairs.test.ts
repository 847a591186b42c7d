import { expect, it } from "vitest";
import { balancedPairOrder, pairOrder, pairOutcomes } from "../../../src/learning/metrics/pairs.js";

const pair = (before, after, growth = 0) => ({ before, after, beforeTokens: 50, afterTokens: 50 + growth });

it("averages pair order over fixes that grow, keep their size and shrink", () => {
  const pairs = [pair(1, 0, 5), pair(1, 0, 1), pair(1, 0, 2), pair(0, 1, 9), pair(1, 1), pair(1, 0, -3)];
  expect(pairOrder(pairs)).toBe(4.5 / 6);
  expect(balancedPairOrder([...pairs, pair(0, 1, -1)])).toBeCloseTo((3 / 4 + 1 / 2 + 1 / 2) / 3, 12);
});

it('gives "shorter is vulnerable" 0.5 however many fixes grow', () => {
  const pairs = [4, 7, 1, 2, 9, 3, 0, -2].map((growth) => pair(0, -growth, growth));
  expect(pairOrder(pairs)).toBe(6.5 / 8);
  expect(balancedPairOrder(pairs)).toBe(0.5);
});

it("sorts pairs into PrimeVul's four outcomes", () => {
  const repeated = (count, before, after) => Array.from({ length: count }, () => pair(before, after));
  const pairs = [...repeated(1, 0.5, 0.4), ...repeated(2, 0.9, 0.5), ...repeated(3, 0.4, 0.1), ...repeated(4, 0, 1)];
  expect(pairOutcomes(pairs, 0.5)).toEqual({ correct: 0.1, bothFlagged: 0.2, neitherFlagged: 0.3, reversed: 0.4 });
});

it("is undefined for no pairs, or with a stratum missing", () => {
  expect(pairOrder([])).toBeUndefined();
  expect(pairOutcomes([], 0.5)).toBeUndefined();
  expect(balancedPairOrder([pair(1, 0, 3), pair(1, 0)])).toBeUndefined();
});
