import { Random } from "../../base/random.js";
import type { Estimate } from "../../learning/metrics/bootstrap.js";
import { mean } from "../../learning/metrics/mean.js";

const RESAMPLES = 1000;

export type MeanEstimator = (values: readonly (number | undefined)[]) => Estimate | undefined;

/**
 * What `bootstrap` gives for a mean, for many columns of values over the same items, whose groups are given in order.
 * A study has tens of thousands of such columns, so the resamples are drawn once and kept as counts.
 */
export function meanEstimator(groups: readonly string[]): MeanEstimator {
  const places = new Map([...new Set(groups)].sort().map((group, place) => [group, place]));
  const random = new Random(1);
  const draws = Array.from(places, () => new Float64Array(RESAMPLES));
  for (let resample = 0; resample < RESAMPLES; resample++) {
    for (let drawn = 0; drawn < places.size; drawn++) draws[random.below(places.size)][resample]++;
  }
  const drawsOfItem = groups.map((group) => draws[places.get(group) as number]);

  return (values) => {
    const value = mean(values);
    if (value === undefined) return undefined;
    if (places.size < 2) return { value, interval: undefined };
    const [sums, counts] = [new Float64Array(RESAMPLES), new Float64Array(RESAMPLES)];
    for (const [item, own] of values.entries()) {
      if (own === undefined) continue;
      const times = drawsOfItem[item];
      for (let resample = 0; resample < RESAMPLES; resample++) {
        sums[resample] += times[resample] * own;
        counts[resample] += times[resample];
      }
    }
    let defined = 0;
    for (let at = 0; at < RESAMPLES; at++) if (counts[at] > 0) sums[defined++] = sums[at] / counts[at];
    if (defined <= RESAMPLES / 2) return { value, interval: undefined };
    const means = sums.subarray(0, defined).sort();
    const tail = Math.floor(defined * 0.025);
    return { value, interval: { low: means[tail], high: means[defined - 1 - tail] } };
  };
}
