import type { Random } from "../../../base/random.js";

type Tree = number | { readonly feature: number; readonly threshold: number; readonly low: Tree; readonly high: Tree };

/** A value is rounded to 1/1,024 and packed with its class into one integer, since those sort several times faster. */
const STEPS = 1024;
const CLASS_BITS = 12;
const LARGEST = 2 ** (31 - CLASS_BITS) - 1;

function levelOf(row: Float32Array, feature: number): number {
  return feature < row.length ? Math.max(-LARGEST, Math.min(LARGEST, Math.round(row[feature] * STEPS))) : 0;
}

function commonest(values: readonly number[]): number {
  const counts: number[] = [];
  let best = values[0];
  for (const value of values) {
    counts[value] = (counts[value] ?? 0) + 1;
    if (counts[value] > counts[best]) best = value;
  }
  return best;
}

/**
 * Breiman's random forest: full trees on resamples, each split the best by Gini impurity among the root of the number
 * of features. Rows may differ in length, and count as padded with zeros.
 */
export function growForest(
  rows: readonly Float32Array[],
  targets: readonly number[],
  size: number,
  random: Random,
): (row: Float32Array) => number {
  const features = rows.reduce((most, { length }) => Math.max(most, length), 0);
  const classes = targets.reduce((most, target) => Math.max(most, target + 1), 0);

  function grow(members: readonly number[]): Tree {
    if (members.every((member) => targets[member] === targets[members[0]])) return targets[members[0]];
    const keys = new Int32Array(members.length);
    const all = new Int32Array(classes);
    for (const member of members) all[targets[member]]++;
    const squares = all.reduce((sum, count) => sum + count * count, 0);
    const reach = Math.min(
      features,
      members.reduce((most, member) => Math.max(most, rows[member].length), 0),
    );
    let best = { purity: 0, feature: -1, threshold: 0 };
    for (let tried = 0; tried * tried < features; tried++) {
      const feature = random.below(reach);
      for (let at = 0; at < keys.length; at++) {
        keys[at] = (levelOf(rows[members[at]], feature) << CLASS_BITS) | targets[members[at]];
      }
      keys.sort();
      const below = new Int32Array(classes);
      let [lowSquares, highSquares] = [0, squares];
      for (let at = 1; at < keys.length; at++) {
        const target = keys[at - 1] & (2 ** CLASS_BITS - 1);
        highSquares -= 2 * (all[target] - below[target]) - 1;
        lowSquares += 2 * below[target]++ + 1;
        const [low, high] = [keys[at - 1] >> CLASS_BITS, keys[at] >> CLASS_BITS];
        const purity = lowSquares / at + highSquares / (keys.length - at);
        if (low < high && purity > best.purity) best = { purity, feature, threshold: (low + high) / 2 };
      }
    }
    const { feature, threshold } = best;
    if (feature < 0) return commonest(members.map((member) => targets[member]));
    const side = (isLow: boolean): Tree =>
      grow(members.filter((member) => levelOf(rows[member], feature) < threshold === isLow));
    return { feature, threshold, low: side(true), high: side(false) };
  }

  const trees = Array.from({ length: size }, () => grow(rows.map(() => random.below(rows.length))));
  return (row) =>
    commonest(
      trees.map((tree) => {
        let node = tree;
        while (typeof node !== "number") node = levelOf(row, node.feature) < node.threshold ? node.low : node.high;
        return node;
      }),
    );
}
