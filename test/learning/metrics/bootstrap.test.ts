import { expect, it } from "vitest";
import { Random } from "../../../src/base/random.js";
import { bootstrap } from "../../../src/learning/metrics/bootstrap.js";
import { mean } from "../../../src/learning/metrics/mean.js";

const coins = Array.from({ length: 400 }, (_, index) => ({ group: `fix ${index}`, value: index % 2 }));
const average = (items) => mean(items.map((item) => item.value));

it("matches the normal interval of a proportion", () => {
  const { value, interval } = bootstrap(coins, average);
  expect(value).toBe(0.5);
  expect(interval.low).toBeCloseTo(0.5 - 1.96 * 0.025, 2);
  expect(interval.high).toBeCloseTo(0.5 + 1.96 * 0.025, 2);
});

it("gains no confidence from copies within a group", () => {
  expect(bootstrap([...coins, ...coins, ...coins], average)).toEqual(bootstrap(coins, average));
});

it("depends on the seed and not on the items' order", () => {
  const items = coins.map(({ group }, value) => ({ group, value }));
  expect(bootstrap(new Random(3).shuffle([...items]), average)).toEqual(bootstrap(items, average));
  expect(bootstrap(items, average, { seed: 2 })).not.toEqual(bootstrap(items, average));
});

it("gives no interval from one group, or when most resamples are undefined", () => {
  expect(bootstrap([], average)).toBeUndefined();
  expect(bootstrap([coins[1], coins[1]], average)).toEqual({ value: 1, interval: undefined });
  const needsEveryGroup = (items) => (new Set(items).size === 4 ? average(items) : undefined);
  expect(bootstrap(coins.slice(0, 4), needsEveryGroup)).toEqual({ value: 0.5, interval: undefined });
});
