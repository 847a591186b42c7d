import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { Random } from "../../../src/base/random.js";
import { centred, classScores } from "../../../src/research/factors/classes.js";
import { kendallDistance, kendallTau } from "../../../src/research/factors/kendall.js";
import { meanCentroidPredDiff, predDiff } from "../../../src/research/factors/preddiff.js";
import { attribute, profilesOf } from "../../../src/research/factors/profile.js";
import { exactShapley, sampledShapley } from "../../../src/research/factors/shapley.js";

const sum = (values: readonly number[]) => values.reduce((a, b) => a + b, 0);
const close = (values: readonly number[], digits = 8) => values.map((value) => expect.closeTo(value, digits));
const games = fc
  .integer({ min: 1, max: 5 })
  .chain((n) => fc.array(fc.integer({ min: -9, max: 9 }), { minLength: 2 ** n, maxLength: 2 ** n }));
const sampled = (payoffs: number[], pairs: number) =>
  sampledShapley(
    Math.log2(payoffs.length),
    (coalitions) => coalitions.map((present) => payoffs[sum(present.map((isIn, at) => Number(isIn) << at))]),
    pairs,
    new Random(1),
  );

function ordersOf(players: number[]): number[][] {
  if (players.length === 0) return [[]];
  return players.flatMap((first, at) => ordersOf(players.toSpliced(at, 1)).map((rest) => [first, ...rest]));
}

function enumerated(payoffs: number[]) {
  const players = Array.from({ length: Math.log2(payoffs.length) }, (_, at) => at);
  const orders = ordersOf(players);
  const gain = (order: number[], player: number) => {
    const before = sum(order.slice(0, order.indexOf(player)).map((one) => 1 << one));
    return payoffs[before + (1 << player)] - payoffs[before];
  };
  return players.map((player) => sum(orders.map((order) => gain(order, player))) / orders.length);
}

describe("Shapley values", () => {
  it("match the mean gain over every order", () => {
    const property = fc.property(games, (payoffs) => {
      expect(exactShapley(payoffs)).toEqual(close(enumerated(payoffs)));
    });
    fc.assert(property, { seed: 1, numRuns: 40 });
  });

  it("add up to everyone's payoff less no one's, sampled too", () => {
    const property = fc.property(games, (payoffs) => {
      const whole = payoffs[payoffs.length - 1] - payoffs[0];
      expect([exactShapley(payoffs), sampled(payoffs, 1)].map(sum)).toEqual(close([whole, whole]));
    });
    fc.assert(property, { seed: 1 });
  });

  it("approach the exact ones with many orders", () => {
    const payoffs = Array.from({ length: 32 }, (_, set) => Math.sin(set * set));
    expect(sampled(payoffs, 3000)).toEqual(close(enumerated(payoffs), 1));
  });

  it("go to constructs and to their groups", () => {
    // `call` gives 3 alone, and `if` and `expr` give 2 together.
    const found = attribute(
      new Set(["call", "if", "expr", "try"]),
      (masked) => 1 + 3 * Number(!masked.has("call")) + 2 * Number(!masked.has("if") && !masked.has("expr")),
      1,
      1,
    );
    expect(found).toEqual({
      intact: 6,
      without: { call: 3, if: 4, expr: 4, try: 6 },
      constructs: { call: 3, if: 1, expr: 1, try: 0 },
      groups: { expression: expect.closeTo(3), "sub-element": expect.closeTo(2), exception: 0 },
    });
    const opposite = { intact: 2, without: { call: 5 }, constructs: { call: -3 }, groups: { expression: -3 } };
    const { overall, cwes } = profilesOf(new Map([["CWE-1", [found, opposite]]]));
    const [pooled, own] = [overall, cwes["CWE-1"]].map(({ constructs }) =>
      constructs.find(({ name }) => name === "call"),
    );
    expect(pooled).toMatchObject({ shap: 3, signedShap: 0, meanCentroid: 0 });
    expect(own?.meanCentroid).toBeCloseTo((Math.atan(3 / 6) + Math.atan(3 / 2)) / 2);
  });
});

it("takes Mean-Centroid PredDiff as the centroid's angle", () => {
  const points = [
    { intact: 3, masked: 0 },
    { intact: 1, masked: 2 },
  ];
  expect(predDiff(points)).toBe(2);
  expect(meanCentroidPredDiff(points)).toBeCloseTo(Math.atan(1 / 2));
  expect(meanCentroidPredDiff(points, "absolute")).toBeCloseTo(Math.PI / 4);
});

it("compares rankings, with ties", () => {
  expect(kendallDistance([1, 2, 3, 4], [4, 3, 2, 1])).toBe(1);
  expect(kendallDistance([1, 2, 3, 4], [1, 2, 4, 3])).toBeCloseTo(1 / 6);
  expect(kendallDistance([0, 0, 3], [0, 0, 9])).toBe(0);
  expect(kendallDistance([0, 0, 3], [0, 1, 9])).toBeCloseTo(1 / 6);
  expect(kendallTau([1, 1, 2], [1, 2, 3])).toBeCloseTo(2 / Math.sqrt(6));
  expect(kendallTau([1, 1], [1, 2])).toBeUndefined();
});

it("weights each class's scores by its size", () => {
  const { precision, recall, f1 } = classScores([0, 0, 0, 1], [0, 0, 1, 1]);
  expect([precision, recall, f1]).toEqual(close([0.875, 0.75, 0.75 * 0.8 + 0.25 * (2 / 3)]));
});

it("takes no account of the logits' offset", () => {
  expect(centred([11, 12, 16])).toEqual([-2, -1, 3]);
});
