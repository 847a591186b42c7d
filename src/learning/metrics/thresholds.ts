import { checkScore, curveOf, type Scored } from "./scored.js";

/**
 * The share of positives missed at the best threshold that flags at most `falsePositiveRate` (0 to 1) of the negatives.
 * At 0.005 this is PrimeVul's VD-S. Undefined unless both classes are present.
 */
export function missRateAt(items: readonly Scored[], falsePositiveRate: number): number | undefined {
  const curve = curveOf(items);
  if (!curve) return undefined;
  const allowed = countWithin(falsePositiveRate, curve.negatives);
  const found = curve.points.findLast((point) => point.falsePositives <= allowed)?.truePositives ?? 0;
  return (curve.positives - found) / curve.positives;
}

/**
 * The threshold that flags as many of `scores` as it can without passing `share` (0 to 1) of them. It lies just above
 * the highest score that must stay unflagged, so keep all its digits. Undefined for no scores.
 */
export function thresholdForShare(scores: readonly number[], share: number): number | undefined {
  if (scores.length === 0) return undefined;
  const ascending = Float64Array.from(scores, checkScore).sort();
  const unflagged = scores.length - countWithin(share, scores.length);
  return unflagged === 0 ? ascending[0] : justAbove(ascending[unflagged - 1]);
}

/** The largest count that is at most `share` of `total`. Flooring the product would make 29% of 100 into 28. */
function countWithin(share: number, total: number): number {
  if (!(share >= 0 && share <= 1)) throw new RangeError(`a share is from 0 to 1, not ${share}`);
  const nearest = Math.round(share * total);
  return nearest / total <= share ? nearest : nearest - 1;
}

function justAbove(score: number): number {
  if (score === -Infinity) return -Number.MAX_VALUE;
  // A little over half the gap between doubles, which rounds to the very next one.
  return score + Math.max(Math.abs(score) * Number.EPSILON * 0.625, Number.MIN_VALUE);
}
