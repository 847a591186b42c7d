import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { Random } from "../../../src/base/random.js";
import { auc, sizeMatchedAuc } from "../../../src/learning/metrics/auc.js";
import { classificationAt, prAuc } from "../../../src/learning/metrics/precision-recall.js";
import { missRateAt, thresholdForShare } from "../../../src/learning/metrics/thresholds.js";

const scored = (positives, negatives, tokens = 100) => [
  ...positives.map((score) => ({ score, label: 1, tokens })),
  ...negatives.map((score) => ({ score, label: 0, tokens })),
];
const example = scored([0.9, 0.6, 0.3], [0.8, 0.6, 0.2, 0.1]);
const tiedScores = fc.array(fc.constantFrom(-Infinity, -1, -0, 0, 0.5, 1, 2, Infinity), { minLength: 1 });

describe("AUC", () => {
  it("counts a tie as half", () => {
    expect(auc(example)).toBe((4 + 2.5 + 2) / 12);
  });

  it("agrees with comparing every positive to every negative", () => {
    fc.assert(
      fc.property(tiedScores, tiedScores, (positives, negatives) => {
        let wins = 0;
        for (const p of positives) for (const n of negatives) wins += p === n ? 0.5 : Number(p > n);
        expect(auc(scored(positives, negatives))).toBe(wins / (positives.length * negatives.length));
      }),
    );
  });
});

describe("size-matched AUC", () => {
  it("weights bins by their positives and leaves out those with one class", () => {
    // 64 to 76 tokens share a bin.
    const items = [
      ...scored([3, 3, 3], [], 64),
      ...scored([], [2], 76),
      ...scored([0], [1, 1], 77),
      ...scored([0], [], 9),
    ];
    expect(sizeMatchedAuc(items)).toBe(3 / 4);
  });

  it("is undefined when the classes share no bin", () => {
    expect(sizeMatchedAuc([...scored([1], [], 500), ...scored([], [0], 20)])).toBeUndefined();
  });

  it("gives token count about 0.5 where plain AUC rewards it", () => {
    const random = new Random(5);
    const items = Array.from({ length: 10_000 }, (_, index) => {
      const label = index % 2;
      const tokens = Math.ceil(Math.exp(4.5 + 1.4 * label + random.normal()));
      return { label, tokens, score: tokens };
    });
    expect(auc(items)).toBeGreaterThan(0.8);
    expect(sizeMatchedAuc(items)).toBeCloseTo(0.5, 1);
  });
});

describe("precision and recall", () => {
  it("flags the scores that reach the threshold", () => {
    expect(classificationAt(example, 0.6)).toEqual({
      truePositives: 2,
      falsePositives: 2,
      falseNegatives: 1,
      trueNegatives: 2,
      precision: 1 / 2,
      recall: 2 / 3,
      f1: 4 / 7,
    });
  });

  it("has no precision when nothing is flagged, and no recall without positives", () => {
    expect(classificationAt(example, 1)).toMatchObject({ precision: undefined, recall: 0, f1: 0 });
    expect(classificationAt(scored([], [1]), 0)).toMatchObject({ precision: 0, recall: undefined, f1: undefined });
  });

  it("averages the precision at each positive, tied items together", () => {
    expect(prAuc(example)).toBeCloseTo((1 + 2 / 4 + 3 / 5) / 3, 12);
    expect(prAuc(scored([1], [1, 1, 1]))).toBe(1 / 4);
  });
});

describe("thresholds", () => {
  it.each([
    [0, 2 / 3],
    [0.49, 2 / 3],
    [0.5, 0],
    [1, 0],
  ])("at a false-positive rate of %d, misses %d", (rate, missed) => {
    expect(missRateAt(example, rate)).toBe(missed);
  });

  it("misses everything when a negative ties for the top", () => {
    expect(missRateAt(scored([1], [1, 0]), 0.005)).toBe(1);
  });

  it("flags 29 of 100 for a share of 0.29", () => {
    const scores = Array.from({ length: 100 }, (_, index) => index);
    expect(thresholdForShare(scores, 0.29)).toBeGreaterThan(70);
    expect(thresholdForShare(scores, 0.29)).toBeCloseTo(70, 10);
  });

  it("flags as many as the share allows, and no more", () => {
    const score = fc.oneof(
      fc.constantFrom(-Infinity, -1, 0, 1, 1 + Number.EPSILON),
      fc.double({ min: -9, max: 9, noNaN: true }),
    );
    fc.assert(
      fc.property(fc.array(score, { minLength: 1 }), fc.integer({ min: 0, max: 100 }), (scores, percent) => {
        const flagged = (threshold) => scores.filter((value) => value >= threshold).length;
        const allowed = scores.map(flagged).filter((count) => count * 100 <= percent * scores.length);
        expect(flagged(thresholdForShare(scores, percent / 100))).toBe(Math.max(0, ...allowed));
      }),
    );
  });

  it("has no threshold for no scores, and refuses a percentage for a share", () => {
    expect(thresholdForShare([], 0.01)).toBeUndefined();
    expect(() => thresholdForShare([1], 5)).toThrow("from 0 to 1");
  });
});

describe.each([
  ["auc", auc],
  ["sizeMatchedAuc", sizeMatchedAuc],
  ["prAuc", prAuc],
  ["missRateAt", (items) => missRateAt(items, 0.1)],
])("%s", (_, measure) => {
  it("is undefined without both classes", () => {
    for (const items of [[], scored([1, 2], []), scored([], [1, 2])]) expect(measure(items)).toBeUndefined();
  });

  it("refuses a score that is not a number", () => {
    expect(() => measure(scored([Number.NaN], [1]))).toThrow("not a number");
  });
});
