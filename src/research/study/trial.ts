import { UserError } from "../../base/errors.js";
import { isStatement } from "../../code/graph/types.js";
import { rankedIds } from "../../learning/metrics/overlap.js";
import { topCount } from "../../learning/metrics/top-k.js";
import { percentsTo, type Variant } from "./variants.js";
import type { Version } from "./versions.js";

/** All that the measures need of one explanation. */
export interface Trial {
  /**
   * The statements, best first, as ids in the original function, and none if there is no explanation. A clone's junk
   * has negative ids, so it takes up a place and matches nothing.
   */
  readonly top: readonly number[];
  /** The statements of the version that was explained, and how many of them are junk. */
  readonly statements: number;
  readonly junk: number;
  readonly note?: string;
  /** The rest is kept only of the function itself on the base model. The scores are by node. */
  readonly scores?: readonly number[];
  readonly milliseconds?: number;
  /** The model's score without the top statements, and with only those, for each of `countsOf(statements)`. */
  readonly blanked?: { readonly without: readonly number[]; readonly only: readonly number[] };
}

export type Trials = Partial<Record<Variant, Trial>>;

/** How many statements an explanation has at k, which may be 0. */
export function countAt(percent: number, statements: number): number {
  return percent === 0 ? 0 : topCount(percent, statements);
}

/** Every size that an explanation can have, from none to all. */
export function countsOf(statements: number): number[] {
  return [0, ...new Set(percentsTo(100).map((percent) => topCount(percent, statements)))];
}

/** The paper's equations 3 and 6: the top k%, best first. */
export function topOf({ top, statements }: Trial, percent: number): readonly number[] {
  return top.slice(0, topCount(percent, statements));
}

/** Whether the last of the top k% scores the same as a statement outside it. */
export function isTied({ top, statements, scores }: Trial, percent: number): boolean {
  const count = topCount(percent, statements);
  return count < top.length && scores?.[top[count - 1]] === scores?.[top[count]];
}

/** `source` names the explanation in a message. */
export function trialOf(
  explanation: { readonly scores?: ArrayLike<number>; readonly note?: string },
  { graph, origins }: Version,
  variant: Variant,
  source: string,
): Trial {
  const scores = explanation.scores && storable(explanation.scores);
  if (scores && scores.length !== graph.nodes.length) {
    throw new UserError(`${source} gives ${scores.length} scores for a function of ${graph.nodes.length} nodes`);
  }
  if (scores?.some(Number.isNaN)) throw new UserError(`${source} gives a score that is not a number`);
  const ids = graph.nodes.filter(isStatement).map(({ id }) => id);
  const originOf = (id: number): number => (origins?.[id] === -1 ? -id : (origins?.[id] ?? id));
  const isFlat = !scores || (ids.length > 1 && ids.every((id) => scores[id] === scores[ids[0]]));
  return {
    top: isFlat ? [] : rankedIds(scores).map(originOf),
    statements: ids.length,
    junk: ids.filter((id) => originOf(id) < 0).length,
    note: explanation.note,
    scores: variant === "base" ? scores : undefined,
  };
}

/** JSON has no infinity, and nine digits tell any two 32-bit numbers apart. */
function storable(scores: ArrayLike<number>): number[] {
  return Array.from(scores, (score) => {
    const short = scores instanceof Float32Array ? Number(score.toPrecision(9)) : score;
    return Math.max(-Number.MAX_VALUE, Math.min(Number.MAX_VALUE, short));
  });
}
