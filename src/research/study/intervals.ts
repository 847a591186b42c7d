import { Random } from "../../base/random.js";
import type { Estimate } from "../../learning/metrics/bootstrap.js";
import { groupBy } from "../../learning/metrics/groups.js";
import { mean } from "../../learning/metrics/mean.js";

const RESAMPLES = 1000;

export type MeanEstimator = (values: readonly (number | undefined)[]) => Estimate | undefined;

/** How often each of the distinct keys is drawn in each resample. */
function drawsOf<Key>(keys: readonly Key[], random: Random): Map<Key, Float64Array> {
  const distinct = [...new Set(keys)].sort();
  const draws = distinct.map(() => new Float64Array(RESAMPLES));
  for (let resample = 0; resample < RESAMPLES; resample++) {
    for (let drawn = 0; drawn < draws.length; drawn++) draws[random.below(draws.length)][resample]++;
  }
  return new Map(distinct.map((key, at) => [key, draws[at]]));
}

/**
 * What `bootstrap` gives for a mean, for many columns of values over the same items. Runs are resampled as well as
 * groups, so an interval takes in what the seeds change. A study has tens of thousands of columns, so the resamples
 * are drawn once and kept as counts.
 */
export function meanEstimator(items: readonly { readonly group: string; readonly run: number }[]): MeanEstimator {
  const random = new Random(1);
  const [groups, runs] = (["group", "run"] as const).map((key) =>
    drawsOf(
      items.map((item) => item[key]),
      random,
    ),
  );
  const cells = [...groupBy([...items.keys()], (at) => `${items[at].run} ${items[at].group}`).values()].map((own) => {
    const [ofGroup, ofRun] = [groups.get(items[own[0]].group), runs.get(items[own[0]].run)] as Float64Array[];
    return { own, times: ofGroup.map((count, resample) => count * ofRun[resample]) };
  });

  return (values) => {
    const value = mean(values);
    if (value === undefined) return undefined;
    if (groups.size < 2) return { value, interval: undefined };
    const [sums, counts] = [new Float64Array(RESAMPLES), new Float64Array(RESAMPLES)];
    for (const { own, times } of cells) {
      const defined = own.flatMap((at) => values[at] ?? []);
      const [sum, count] = [defined.reduce((a, b) => a + b, 0), defined.length];
      for (let resample = 0; resample < RESAMPLES; resample++) {
        sums[resample] += times[resample] * sum;
        counts[resample] += times[resample] * count;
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
