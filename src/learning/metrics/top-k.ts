import { checkScore } from "./scored.js";

/** One of a function's statements. Leave out the entry and the exit. */
export interface RankedStatement {
  readonly weight: number;
  /** It is a patch statement. */
  readonly relevant: boolean;
}

/**
 * The chance that a relevant statement is among the `k` heaviest when ties are broken at random, so constant weights
 * give exactly the random baseline. Undefined when no statement is relevant.
 */
export function topKHit(statements: readonly RankedStatement[], k: number): number | undefined {
  if (!Number.isInteger(k) || k < 1) throw new RangeError(`k is a positive integer, not ${k}`);
  if (!statements.some((statement) => statement.relevant)) return undefined;

  let best = -Infinity;
  for (const { weight, relevant } of statements) if (checkScore(weight) > best && relevant) best = weight;
  // Only the tie that holds the heaviest relevant statement is in doubt.
  const picks = k - statements.filter((statement) => statement.weight > best).length;
  const tied = statements.filter((statement) => statement.weight === best);
  const irrelevant = tied.filter((statement) => !statement.relevant).length;
  if (picks > irrelevant) return 1;
  let miss = 1;
  for (let pick = 0; pick < picks; pick++) miss *= (irrelevant - pick) / (tied.length - pick);
  return 1 - miss;
}

/** How many statements the top `percent` (0 to 100) are: at least one, unless the function has none. */
export function topCount(percent: number, statements: number): number {
  return Math.min(statements, Math.max(1, Math.ceil((percent * statements) / 100)));
}
