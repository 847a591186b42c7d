import { curveOf, isFlagged, type Scored } from "./scored.js";

export interface Classification {
  readonly truePositives: number;
  readonly falsePositives: number;
  readonly falseNegatives: number;
  readonly trueNegatives: number;
  /** Undefined when nothing is flagged. */
  readonly precision: number | undefined;
  /** Undefined, like `f1`, when there are no positives. */
  readonly recall: number | undefined;
  readonly f1: number | undefined;
}

/** Precision, recall and F1 when scores from `threshold` up are flagged. */
export function classificationAt(items: readonly Scored[], threshold: number): Classification {
  let positives = 0;
  let flagged = 0;
  let truePositives = 0;
  for (const { score, label } of items) {
    positives += label;
    if (isFlagged(score, threshold)) {
      flagged++;
      truePositives += label;
    }
  }
  const falsePositives = flagged - truePositives;
  return {
    truePositives,
    falsePositives,
    falseNegatives: positives - truePositives,
    trueNegatives: items.length - positives - falsePositives,
    precision: flagged > 0 ? truePositives / flagged : undefined,
    recall: positives > 0 ? truePositives / positives : undefined,
    f1: positives > 0 ? (2 * truePositives) / (flagged + positives) : undefined,
  };
}

/**
 * Average precision, without interpolation. Tied items count as one step, so a constant score gets the share of
 * positives. Undefined unless both classes are present.
 */
export function prAuc(items: readonly Scored[]): number | undefined {
  const curve = curveOf(items);
  if (!curve) return undefined;
  let total = 0;
  let found = 0;
  for (const { truePositives, falsePositives } of curve.points) {
    total += ((truePositives - found) * truePositives) / (truePositives + falsePositives);
    found = truePositives;
  }
  return total / curve.positives;
}
