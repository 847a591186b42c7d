/** A function's score beside the truth. Higher scores and the label 1 mean vulnerable. */
export interface Scored {
  readonly score: number;
  readonly label: 0 | 1;
}

/** The items that one threshold flags. */
export interface OperatingPoint {
  readonly truePositives: number;
  readonly falsePositives: number;
}

export interface Curve {
  readonly positives: number;
  readonly negatives: number;
  /** One for each distinct score, from the highest down, so tied items are always flagged together. */
  readonly points: readonly OperatingPoint[];
}

/** NaN compares false with everything, so it would pass for a tie or a safe verdict and give a plausible figure. */
export function checkScore(score: number): number {
  if (Number.isNaN(score)) throw new RangeError("a score is not a number");
  return score;
}

/** Every measure flags a score that reaches the threshold. */
export function isFlagged(score: number, threshold: number): boolean {
  return checkScore(score) >= threshold;
}

/** Sweeps the threshold over all scores. Undefined unless both classes are present. */
export function curveOf(items: readonly Scored[]): Curve | undefined {
  const positives = ascendingScores(items, 1);
  const negatives = ascendingScores(items, 0);
  if (positives.length === 0 || negatives.length === 0) return undefined;

  const points: OperatingPoint[] = [];
  let positivesLeft = positives.length;
  let negativesLeft = negatives.length;
  while (positivesLeft + negativesLeft > 0) {
    const threshold = Math.max(
      positivesLeft > 0 ? positives[positivesLeft - 1] : -Infinity,
      negativesLeft > 0 ? negatives[negativesLeft - 1] : -Infinity,
    );
    while (positivesLeft > 0 && positives[positivesLeft - 1] === threshold) positivesLeft--;
    while (negativesLeft > 0 && negatives[negativesLeft - 1] === threshold) negativesLeft--;
    points.push({ truePositives: positives.length - positivesLeft, falsePositives: negatives.length - negativesLeft });
  }
  return { positives: positives.length, negatives: negatives.length, points };
}

// A typed array sorts without a comparator, which matters when a bootstrap sorts a thousand times.
function ascendingScores(items: readonly Scored[], label: 0 | 1): Float64Array {
  const scores = new Float64Array(items.length);
  let count = 0;
  for (const item of items) if (item.label === label) scores[count++] = checkScore(item.score);
  return scores.subarray(0, count).sort();
}
