import { Random } from "../../base/random.js";
import { groupBy } from "./groups.js";

export interface Interval {
  readonly low: number;
  readonly high: number;
}

export interface Estimate {
  /** The statistic of all the items. */
  readonly value: number;
  /** Undefined when the data is too thin: one group, or a statistic that most resamples leave undefined. */
  readonly interval: Interval | undefined;
}

export interface BootstrapOptions {
  /** 1 by default. */
  readonly seed?: number;
  /** 1,000 by default. */
  readonly resamples?: number;
}

/**
 * A statistic with its 95% percentile interval. Whole groups are resampled, since functions from one fix are not
 * independent. Resamples where the statistic is undefined are left out; the result is undefined if it is on all items.
 */
export function bootstrap<Item extends { readonly group: string }>(
  items: readonly Item[],
  statistic: (sample: readonly Item[]) => number | undefined,
  { seed = 1, resamples = 1000 }: BootstrapOptions = {},
): Estimate | undefined {
  const value = statistic(items);
  if (value === undefined) return undefined;
  // Sorted by name, so that the order in which workers delivered the items changes nothing.
  const groups = [...groupBy(items, (item) => item.group)].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, rows]) => rows);
  if (groups.length < 2) return { value, interval: undefined };

  const random = new Random(seed);
  const values: number[] = [];
  for (let resample = 0; resample < resamples; resample++) {
    const sample: Item[] = [];
    for (let drawn = 0; drawn < groups.length; drawn++) for (const item of random.pick(groups)) sample.push(item);
    const resampled = statistic(sample);
    if (resampled !== undefined) values.push(resampled);
  }
  if (values.length <= resamples / 2) return { value, interval: undefined };
  values.sort((a, b) => a - b);
  const tail = Math.floor(values.length * 0.025);
  return { value, interval: { low: values[tail], high: values[values.length - 1 - tail] } };
}
