import { UserError } from "../../base/errors.js";
import { isStatement } from "../../code/graph/types.js";
import type { Explanation } from "../../learning/explainers/explainer.js";
import { rankedIds } from "../../learning/metrics/overlap.js";
import { topCount } from "../../learning/metrics/top-k.js";
import { LARGEST_PERCENT, type Variant } from "./variants.js";
import type { Version } from "./versions.js";

/** All that the measures need of one explanation. */
export interface Trial {
  /**
   * The top 20%, best first, as ids in the original function, and none if there is no explanation. A clone's junk has
   * negative ids, so it takes up a place and matches nothing.
   */
  readonly top: readonly number[];
  /** The statements of the version that was explained, and how many of them are junk. */
  readonly statements: number;
  readonly junk: number;
  /** The last of `top` scores the same as a statement outside it. */
  readonly tied: boolean;
  readonly note?: string;
  readonly milliseconds?: number;
  /** At each k, how far the score falls without the top statements, and with only those. */
  readonly fidelity?: { readonly plus: readonly number[]; readonly minus: readonly number[] };
}

export type Trials = Partial<Record<Variant, Trial>>;

/** `source` names the explanation in a message. */
export function trialOf({ scores, note }: Explanation, { graph, origins }: Version, source: string): Trial {
  if (scores && scores.length !== graph.nodes.length) {
    throw new UserError(`${source} gives ${scores.length} scores for a function of ${graph.nodes.length} nodes`);
  }
  if (scores?.some(Number.isNaN)) throw new UserError(`${source} gives a score that is not a number`);
  const ids = graph.nodes.filter(isStatement).map(({ id }) => id);
  const originOf = (id: number): number => (origins?.[id] === -1 ? -id : (origins?.[id] ?? id));
  const isFlat = !scores || (ids.length > 1 && ids.every((id) => scores[id] === scores[ids[0]]));
  const ranked = isFlat ? [] : rankedIds(scores);
  const count = topCount(LARGEST_PERCENT, ids.length);
  return {
    top: ranked.slice(0, count).map(originOf),
    statements: ids.length,
    junk: ids.filter((id) => originOf(id) < 0).length,
    tied: count < ranked.length && scores?.[ranked[count - 1]] === scores?.[ranked[count]],
    note,
  };
}
