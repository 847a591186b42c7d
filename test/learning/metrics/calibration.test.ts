import { expect, test } from "vitest";
import { Random } from "../../../src/base/random.js";
import {
  calibrationError,
  plattOf,
  rescaled,
  thresholdForPrecision,
} from "../../../src/learning/metrics/calibration.js";

test.each([1, 2, 3])("rescaling finds the distortion that made the labels, seed %i", (seed) => {
  const random = new Random(seed);
  const truth = { slope: 0.3 + random.next(), shift: -0.5 - random.next() };
  const items = Array.from({ length: 4000 }, () => {
    const score = 0.02 + 0.96 * random.next();
    return { score, label: random.next() < rescaled(score, truth) ? 1 : 0 };
  });
  const fit = plattOf(items);
  expect(Math.abs(fit.slope - truth.slope)).toBeLessThan(0.12);
  expect(Math.abs(fit.shift - truth.shift)).toBeLessThan(0.12);
  expect(calibrationError(items)).toBeGreaterThan(0.08);
  expect(calibrationError(items.map((item) => ({ ...item, score: rescaled(item.score, fit) })))).toBeLessThan(0.03);
});

test("gaps in different bins do not cancel", () => {
  const items = [
    { score: 0.1, label: 1 },
    { score: 0.9, label: 0 },
  ];
  expect(calibrationError(items)).toBeCloseTo(0.9);
  expect(calibrationError([])).toBeUndefined();
});

test("the threshold is the lowest score at which the mean of those above reaches the precision", () => {
  expect(thresholdForPrecision([0.1, 0.9, 0.4, 0.6, 0.3], 0.6)).toBe(0.4);
  expect(thresholdForPrecision([0.1, 0.5], 0.6)).toBeUndefined();
});
