import { Random } from "../../base/random.js";
import { groupBy } from "./groups.js";

/** What two methods gave for one item. Items of one group, such as a fix or a project, are not independent. */
export interface Paired<Value = number> {
  readonly group: string;
  readonly first: Value;
  readonly second: Value;
}

export interface PairedTest {
  /** The first method's figure less the second's. */
  readonly difference: number;
  /** Two-sided: the chance of a difference this large if the methods were interchangeable within each group. */
  readonly p: number;
  readonly groups: number;
}

export interface PairedMeanTest extends PairedTest {
  /** Cohen's d_z: the mean of the groups' mean differences over their standard deviation. Undefined if that is 0. */
  readonly effectSize?: number;
}

/** Enough for a p under 0.05 after correcting for several hundred comparisons. */
const PERMUTATIONS = 2 ** 14;
/** Sums in another order differ by rounding, and must still count as equal. */
const TOLERANCE = 1e-9;

function groupsOf<Item extends Paired<unknown>>(items: readonly Item[]): Item[][] {
  // Sorted by name, so that the items' order changes nothing.
  return [...groupBy(items, ({ group }) => group)].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, members]) => members);
}

/**
 * The share of ways to swap groups that give a difference as large as swapping none. `differenceWith` gets a bit for
 * each group, eight to a byte. Every way is tried if there are at most `most`, and else that many are drawn.
 */
function permutationP(groups: number, most: number, differenceWith: (swaps: Uint8Array) => number): number {
  const words = new Uint32Array(Math.ceil(groups / 32));
  const swaps = new Uint8Array(words.buffer);
  const observed = Math.abs(differenceWith(swaps)) - TOLERANCE;
  const isExact = 2 ** groups <= most;
  const count = isExact ? 2 ** groups : most;
  const random = new Random(1);
  let asLarge = 1;
  for (let way = 1; way < count; way++) {
    for (let at = 0; at < words.length; at++) words[at] = isExact ? way : random.below(2 ** 32);
    if (Math.abs(differenceWith(swaps)) >= observed) asLarge++;
  }
  return asLarge / count;
}

/** Tests whether two methods have the same mean, by swapping them in whole groups. Undefined with no items. */
export function pairedTest(items: readonly Paired[]): PairedMeanTest | undefined {
  if (items.length === 0) return undefined;
  const groups = groupsOf(items);
  const sums = groups.map((members) => members.reduce((sum, { first, second }) => sum + (first - second), 0));
  // For each eight groups, their total under each of the 256 ways to swap them.
  const bytes = Math.ceil(groups.length / 8);
  const totals = new Float64Array(256 * bytes);
  for (const [group, sum] of sums.entries()) {
    for (let way = 0; way < 256; way++) totals[256 * (group >> 3) + way] += (way >> (group & 7)) & 1 ? -sum : sum;
  }
  const differenceWith = (swaps: Uint8Array): number => {
    let total = 0;
    for (let at = 0; at < bytes; at++) total += totals[256 * at + swaps[at]];
    return total / items.length;
  };
  return {
    difference: differenceWith(new Uint8Array(bytes)),
    p: permutationP(groups.length, PERMUTATIONS, differenceWith),
    groups: groups.length,
    effectSize: standardisedMean(sums.map((sum, at) => sum / groups[at].length)),
  };
}

function standardisedMean(values: readonly number[]): number | undefined {
  const centre = values.reduce((sum, value) => sum + value) / values.length;
  const deviation = Math.sqrt(values.reduce((sum, value) => sum + (value - centre) ** 2, 0) / (values.length - 1));
  return deviation > TOLERANCE ? centre / deviation : undefined;
}

/**
 * The same test for any statistic, such as AUC. The methods' values are mixed, so they must be on one scale: give
 * ranks if they are not. Undefined if the statistic is.
 */
export function pairedTestOf<Value>(
  items: readonly Paired<Value>[],
  statistic: (values: readonly Value[]) => number | undefined,
  permutations: number = 2048,
): PairedTest | undefined {
  const groups = groupsOf(items);
  const differenceWith = (swaps: Uint8Array): number => {
    const side = (which: number): Value[] =>
      groups.flatMap((members, at) => {
        const isFirst = ((swaps[at >> 3] >> (at & 7)) & 1) === which;
        return members.map(({ first, second }) => (isFirst ? first : second));
      });
    return (statistic(side(0)) ?? Number.NaN) - (statistic(side(1)) ?? Number.NaN);
  };
  const difference = differenceWith(new Uint8Array(groups.length));
  if (Number.isNaN(difference)) return undefined;
  return { difference, p: permutationP(groups.length, permutations, differenceWith), groups: groups.length };
}

/** Holm's correction: p-values that bound the chance of any false claim among them all, in the order given. */
export function holm(ps: readonly number[]): number[] {
  const corrected = [...ps];
  let least = 0;
  for (const [rank, at] of [...ps.keys()].sort((a, b) => ps[a] - ps[b]).entries()) {
    least = Math.max(least, Math.min(1, ps[at] * (ps.length - rank)));
    corrected[at] = least;
  }
  return corrected;
}
