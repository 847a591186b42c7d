import { groupBy } from "./groups.js";
import { mean } from "./mean.js";
import { checkScore, isFlagged } from "./scored.js";

/** The scores of a function before and after its fix. */
export interface ScoredPair {
  readonly before: number;
  readonly after: number;
}

export interface SizedScoredPair extends ScoredPair {
  readonly beforeTokens: number;
  readonly afterTokens: number;
}

/** The shares of pairs in PrimeVul's four outcomes. They sum to 1. */
export interface PairOutcomes {
  /** P-C: only the vulnerable side is flagged. */
  readonly correct: number;
  /** P-V. */
  readonly bothFlagged: number;
  /** P-B. */
  readonly neitherFlagged: number;
  /** P-R: only the fixed side is flagged. */
  readonly reversed: number;
}

/** How often `before` outscores `after`, a tie being half. */
export function pairOrder(pairs: readonly ScoredPair[]): number | undefined {
  return mean(pairs.map(({ before, after }) => (checkScore(before) === checkScore(after) ? 0.5 : +(before > after))));
}

/**
 * Pair order averaged over fixes that add tokens, keep their number and remove some, so that "shorter is vulnerable"
 * gets 0.5. Undefined unless all three occur, since without one the baseline is no longer 0.5.
 */
export function balancedPairOrder(pairs: readonly SizedScoredPair[]): number | undefined {
  const strata = groupBy(pairs, (pair) => Math.sign(pair.afterTokens - pair.beforeTokens));
  return strata.size === 3 ? mean([-1, 0, 1].map((growth) => pairOrder(strata.get(growth) ?? []))) : undefined;
}

/** From Ding et al., "Vulnerability Detection with Code Language Models: How Far Are We?". Undefined for no pairs. */
export function pairOutcomes(pairs: readonly ScoredPair[], threshold: number): PairOutcomes | undefined {
  if (pairs.length === 0) return undefined;
  const share = (before: boolean, after: boolean): number =>
    pairs.filter((pair) => isFlagged(pair.before, threshold) === before && isFlagged(pair.after, threshold) === after)
      .length / pairs.length;
  return {
    correct: share(true, false),
    bothFlagged: share(true, true),
    neitherFlagged: share(false, false),
    reversed: share(false, true),
  };
}
