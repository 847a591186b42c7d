import { topCount } from "./top-k.js";

function sizesOf<Item>(first: Iterable<Item>, second: Iterable<Item>): { shared: number; total: number } {
  const [a, b] = [new Set(first), new Set(second)];
  return { shared: [...a].filter((item) => b.has(item)).length, total: a.size + b.size };
}

/** Twice the shared items over the sum of the sizes. Undefined for two empty sets. */
export function dice<Item>(first: Iterable<Item>, second: Iterable<Item>): number | undefined {
  const { shared, total } = sizesOf(first, second);
  return total === 0 ? undefined : (2 * shared) / total;
}

/** Intersection over union. Undefined for two empty sets. */
export function iou<Item>(first: Iterable<Item>, second: Iterable<Item>): number | undefined {
  const { shared, total } = sizesOf(first, second);
  return total === 0 ? undefined : shared / (total - shared);
}

/**
 * Statements' ids, highest score first. `scores` are by graph node, so the first and last, the entry's and the exit's,
 * are left out. The earlier statement wins a tie.
 */
export function rankedIds(scores: ArrayLike<number>): number[] {
  const ids = Array.from({ length: Math.max(0, scores.length - 2) }, (_, at) => at + 1);
  return ids.sort((a, b) => scores[b] - scores[a] || a - b);
}

/** The ids of the top `percent` (0 to 100) of a function's statements, highest first. */
export function topPercent(scores: ArrayLike<number>, percent: number): number[] {
  const ranked = rankedIds(scores);
  return ranked.slice(0, topCount(percent, ranked.length));
}
