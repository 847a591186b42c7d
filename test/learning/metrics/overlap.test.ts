import { expect, test } from "vitest";
import { dice, iou, topPercent } from "../../../src/learning/metrics/overlap.js";

test("the paper's worked sets", () => {
  expect(iou([1, 2, 4, 10, 11, 15, 21], [11, 13, 14, 15, 19])).toBe(0.2);
  expect(dice([1, 4, 5, 10, 11, 14, 15, 19], [1, 4, 5, 11, 15, 19])).toBe(12 / 14);
  expect(dice([1, 4, 5, 10, 11, 14, 15, 19], [1, 2, 4, 10, 11, 14, 15, 19])).toBe(0.875);
});

test("repeats count once, and two empty sets have no overlap to speak of", () => {
  expect([dice([1, 1], [1]), iou([], [1]), dice([], []), iou([], [])]).toEqual([1, 0, undefined, undefined]);
});

test("the top percent leaves out the entry and exit, rounds up, and gives a tie to the earlier", () => {
  const scores = [9, 1, 3, 2, 3, 0, 9];
  expect([1, 21, 100].map((percent) => topPercent(scores, percent))).toEqual([[2], [2, 4], [2, 4, 3, 1, 5]]);
  expect(topPercent([0, 0], 20)).toEqual([]);
});
