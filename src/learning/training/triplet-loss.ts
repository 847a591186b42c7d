import type { RevealSettings } from "../detectors/reveal.js";
import { customLoss, type Tensor } from "../tensor/index.js";

/** Stands in for the length of a vector of zeros. */
const TINY = 1e-8;

/**
 * ReVeal's two losses on representations, summed over triplets. The rows are the anchors, then one of the same class
 * for each, then one of the other class. With cosine distance D, a triplet costs
 * `tripletLoss |D(a, same) - D(a, other) + tripletMargin| + normLoss (|a| + |same| + |other|)`.
 */
export function tripletLoss(
  representations: Tensor,
  settings: Pick<RevealSettings, "tripletLoss" | "tripletMargin" | "normLoss">,
): Tensor {
  const { rows, columns: width } = representations;
  const values = representations.view();
  const gradient = new Float32Array(values.length);
  function dot(a: number, b: number): number {
    let sum = 0;
    for (let at = 0; at < width; at++) sum += values[a * width + at] * values[b * width + at];
    return sum;
  }
  function addRow(target: number, source: number, factor: number): void {
    for (let at = 0; at < width; at++) gradient[target * width + at] += factor * values[source * width + at];
  }
  const lengths = Array.from({ length: rows }, (_, row) => Math.max(Math.sqrt(dot(row, row)), TINY));
  const cosineOf = (a: number, b: number): number => dot(a, b) / (lengths[a] * lengths[b]);
  function addCosineGradient(a: number, b: number, cosine: number, factor: number): void {
    addRow(a, b, factor / (lengths[a] * lengths[b]));
    addRow(b, a, factor / (lengths[a] * lengths[b]));
    addRow(a, a, (-factor * cosine) / lengths[a] ** 2);
    addRow(b, b, (-factor * cosine) / lengths[b] ** 2);
  }

  let total = 0;
  for (let anchor = 0, count = rows / 3; anchor < count; anchor++) {
    const [same, other] = [anchor + count, anchor + 2 * count];
    const [near, far] = [cosineOf(anchor, same), cosineOf(anchor, other)];
    const gap = far - near + settings.tripletMargin;
    total += settings.tripletLoss * Math.abs(gap);
    // A vector of zeros has no direction to turn.
    if ([anchor, same, other].some((row) => lengths[row] === TINY)) continue;
    addCosineGradient(anchor, same, near, -settings.tripletLoss * Math.sign(gap));
    addCosineGradient(anchor, other, far, settings.tripletLoss * Math.sign(gap));
  }
  for (const [row, length] of lengths.entries()) {
    total += settings.normLoss * length;
    addRow(row, row, settings.normLoss / length);
  }
  return customLoss(representations, total, gradient);
}
