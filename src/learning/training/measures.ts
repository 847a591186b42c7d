import { sizeMatchedAuc } from "../metrics/auc.js";
import { mean } from "../metrics/mean.js";
import type { SizedScoredPair } from "../metrics/pairs.js";
import { topKHit } from "../metrics/top-k.js";
import type { Entry, Example } from "./corpus/examples.js";

/** The k of each top-k figure. */
export const TOP_KS: readonly number[] = [1, 3, 5, 10];

/** A function beside what some tool made of it. A pair's `after` comes straight after its `before`. */
export interface Prediction extends Pick<Entry, "group" | "role" | "label" | "tokens" | "source" | "teaches"> {
  readonly score: number;
  /** For each of `TOP_KS`, whether a patch statement is among the k heaviest. A tie gives its chance. */
  readonly hits?: readonly number[];
}

/** Undefined when the function has no patch statements. `weights` are by graph node. */
export function hitsOf({ patch, lengths }: Example, weights: ArrayLike<number> | undefined): number[] | undefined {
  if (patch.length === 0 || !weights) return undefined;
  const relevant = new Set(patch);
  const statements = [...lengths.keys()]
    .filter((node) => lengths[node] > 0)
    .map((node) => ({ weight: weights[node] ?? 0, relevant: relevant.has(node) }));
  return TOP_KS.map((k) => topKHit(statements, k) ?? 0);
}

export function topKOf(judged: readonly Prediction[], k: number): number | undefined {
  return mean(judged.map(({ hits }) => hits?.[TOP_KS.indexOf(k)]));
}

/**
 * The functions that the size-matched AUC compares. Where there are neighbours, those are set against the vulnerable
 * functions of the same sources, which no model can tell apart by origin. Otherwise it is all but the fixes.
 */
export function sizeMatchedSet(judged: readonly Prediction[]): Prediction[] {
  const sources = new Set(judged.filter(({ role }) => role === "neighbour").map(({ source }) => source));
  return judged.filter(({ role, source, tokens }) => {
    if (tokens === 0 || role === "after") return false;
    return sources.size === 0 || role === "neighbour" || (role === "before" && sources.has(source));
  });
}

export function sizeMatchedAucOf(judged: readonly Prediction[]): number | undefined {
  return sizeMatchedAuc(sizeMatchedSet(judged));
}

export function pairsOf(judged: readonly Prediction[]): (SizedScoredPair & { readonly group: string })[] {
  return judged.flatMap(({ role, group, score, tokens }, index) => {
    const fix = judged[index + 1];
    if (role !== "before" || fix?.role !== "after") return [];
    return [{ group, before: score, after: fix.score, beforeTokens: tokens, afterTokens: fix.tokens }];
  });
}
