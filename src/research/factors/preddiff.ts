import { mean } from "../../learning/metrics/mean.js";

/** A sample's logit for its true class, as it is and with one feature masked. */
export interface Masking {
  readonly intact: number;
  readonly masked: number;
}

/** The mean absolute change. */
export function predDiff(maskings: readonly Masking[]): number {
  return mean(maskings.map(({ intact, masked }) => Math.abs(intact - masked))) ?? 0;
}

/**
 * Mean-Centroid PredDiff: the angle, from 0 to π/2, of the centre of the points (change, intact logit). The method fits
 * two Gaussians and averages their means by size. After any step of expectation-maximisation that average is exactly the
 * mean of all the points, so nothing is fitted.
 */
export function meanCentroidPredDiff(maskings: readonly Masking[], change: "signed" | "absolute" = "signed"): number {
  const moved = change === "signed" ? mean(maskings.map(({ intact, masked }) => intact - masked)) : predDiff(maskings);
  return Math.atan2(Math.abs(moved ?? 0), Math.abs(mean(maskings.map(({ intact }) => intact)) ?? 0));
}
