/** Why the judge believed a hazard, and what that belief rests on. */
import type { FunctionHazards, Hazard } from "../../analysis/hazard.js";
import { UserError } from "../../base/errors.js";
import type { FunctionGraph } from "../../code/graph/types.js";
import type { NetworkModel } from "../../learning/detectors/model.js";
import { deepLift } from "../../learning/explainers/deeplift.js";
import type { Explainer } from "../../learning/explainers/explainer.js";
import { scoresWithout } from "../../learning/explainers/occlusion.js";
import { graphOfSlice, type Member, type Slice, statementIn } from "../../learning/features/slice.js";
import { encodeSlice } from "../../learning/features/slice-graph.js";
import { rounded, TOP_STATEMENTS } from "./detail.js";

export interface Reasons {
  readonly by: string;
  /** Heaviest first. The sizes of the weights sum to 1. */
  readonly weights: readonly { readonly member: Member; readonly weight: number }[];
  /** With the heaviest statements that speak for the hazard masked. */
  readonly scoreWithout: number;
}

/** One sentence for each thing that the analysis took on trust. */
export function assumptionsOf({ unseen = [], belief }: Hazard, { isCut, isPartial }: FunctionHazards): string[] {
  return [
    ...(belief ? [`What ${belief} does was inferred.`] : []),
    ...(unseen.length > 0 ? [`Calls to ${unseen.join(", ")} were not followed.`] : []),
    ...(isCut ? ["The function has more paths than were followed."] : []),
    ...(isPartial ? ["Some of the function was not understood."] : []),
  ];
}

/** DeepLIFT stands in for an explainer that lacks weights of its own for the judge, or tells no statement from another. */
function usable(explainer: Explainer | undefined, judge: NetworkModel): Explainer {
  try {
    explainer?.check?.(judge);
    return explainer ?? deepLift;
  } catch (error) {
    if (error instanceof UserError) return deepLift;
    throw error;
  }
}

export function reasonsFor(slice: Slice, judge: NetworkModel, chosen?: Explainer): Reasons | undefined {
  const graph = graphOfSlice(slice);
  if (!graph) return undefined;
  const explainer = usable(chosen, judge);
  const encoded = encodeSlice(slice, (_, at) => at + 1);
  const own = explainer.explain(judge, { graph, encoded });
  const { scores, by = explainer.name } = own.scores
    ? own
    : { ...deepLift.explain(judge, { graph, encoded }), by: deepLift.name };
  if (!scores) return undefined;
  const ids = slice.members.map((_, at) => at + 1).sort((a, b) => scores[b] - scores[a] || a - b);
  const total = ids.reduce((sum, id) => sum + Math.abs(scores[id]), 0) || 1;
  const [without] = scoresWithout(judge, encoded, [ids.filter((id) => scores[id] > 0).slice(0, TOP_STATEMENTS)]);
  const weights = ids.map((id) => ({ member: slice.members[id - 1], weight: rounded(scores[id] / total) }));
  return { by, weights, scoreWithout: rounded(without) };
}

/** The weights that lie in one function, by its graph's ids. Statements outside the slice have none. */
export function weightsIn(graph: FunctionGraph, slice: Slice, { weights }: Reasons): Float32Array {
  const scores = new Float32Array(graph.nodes.length);
  for (const { member, weight } of weights) {
    const own = statementIn(graph, slice, member);
    if (own) scores[own.id] += weight;
  }
  return scores;
}
