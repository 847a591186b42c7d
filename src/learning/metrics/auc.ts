import { groupBy } from "./groups.js";
import { curveOf, type Scored } from "./scored.js";

export interface SizedScored extends Scored {
  /** The function's token count. */
  readonly tokens: number;
}

/** The chance that a positive outscores a negative, a tie being half. Undefined unless both classes are present. */
export function auc(items: readonly Scored[]): number | undefined {
  const curve = curveOf(items);
  if (!curve) return undefined;
  let area = 0;
  let previous = { truePositives: 0, falsePositives: 0 };
  for (const point of curve.points) {
    area += ((point.falsePositives - previous.falsePositives) * (point.truePositives + previous.truePositives)) / 2;
    previous = point;
  }
  return area / (curve.positives * curve.negatives);
}

/** Four bins to each doubling of the token count. */
export function sizeBin(tokens: number): number {
  return Math.floor(4 * Math.log2(tokens));
}

/**
 * AUC within size bins, weighted by their positives, so that a score gains nothing from vulnerable functions being
 * longer. Bins with one class are left out; undefined when that is all of them.
 */
export function sizeMatchedAuc(items: readonly SizedScored[]): number | undefined {
  let total = 0;
  let weight = 0;
  for (const bin of groupBy(items, (item) => sizeBin(item.tokens)).values()) {
    const area = auc(bin);
    if (area === undefined) continue;
    const positives = bin.reduce((count, item) => count + item.label, 0);
    total += positives * area;
    weight += positives;
  }
  return weight > 0 ? total / weight : undefined;
}
