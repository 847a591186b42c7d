/** A listed function's findings and ranked statements, where its paths were analysed. */
import type { FunctionGraph } from "../../code/graph/types.js";
import { tallyOf } from "../../learning/detectors/judging.js";
import type { Assessment, NetworkModel } from "../../learning/detectors/model.js";
import { stepsIn } from "../../learning/features/traced.js";
import { type Detail, detailOf, rounded, type StoredFinding } from "./detail.js";
import { type HazardFile, leadsOf, pathFrom, storedHazard } from "./hazard-findings.js";
import type { JudgedFunction, JudgedHazard } from "./judging.js";
import { detailUnder, type Plan, scoresLacking } from "./plan.js";
import { assumptionsOf, type Reasons, reasonsFor, weightsIn } from "./reasons.js";

export interface Listed {
  readonly found: JudgedFunction;
  /** Those of its hazards that are findings. */
  readonly hazards: readonly JudgedHazard[];
  readonly graph: FunctionGraph | undefined;
  /** The ranker's, or why it has none. */
  readonly assessment: Assessment | string;
}

/** A finding lists no more of its slice than this. */
const MOST_REASONS = 12;

/** `judge` is needed if it scored one of the hazards. */
export function tracedDetail(listed: Listed, file: HazardFile, plan: Plan, judge?: NetworkModel): Detail {
  const { found, hazards, graph, assessment } = listed;
  const reasons = hazards.map(({ slice }) => slice && judge && reasonsFor(slice, judge, plan.explainer));
  const isRanked = graph && typeof assessment === "object";
  const unjudged = hazards.filter(({ slice }) => !slice);
  const steps = isRanked ? unjudged.map((hazard) => stepsIn(graph, hazard, file.path)) : [];
  const without = graph && steps.length > 0 ? scoresLacking(plan, graph, steps).map(rounded) : [];
  const stored = hazards.map((hazard, at): StoredFinding => {
    const assumed = assumptionsOf(hazard, found);
    const own = reasons[at];
    return {
      ...storedHazard(hazard, found, graph, file),
      scoreWithout: own?.scoreWithout ?? without[unjudged.indexOf(hazard)],
      assumed: assumed.length > 0 ? assumed : undefined,
      record: hazard.slice && judge && tallyOf(judge, hazard, file.language),
      explanation: own && storedReasons(own, file),
    };
  });

  const surest = hazards.reduce((best, { score }, at) => (score > hazards[best].score ? at : best), 0);
  const [slice, own] = [hazards[surest]?.slice, reasons[surest]];
  const detail: Detail =
    graph && slice && own
      ? { ...detailOf(graph, { scores: weightsIn(graph, slice, own) }), findings: [] }
      : isRanked
        ? detailUnder(plan, graph, assessment, leadsOf(graph, hazards, file.path))
        : { statements: [], findings: [], note: `no explanation: ${assessment}` };
  return { ...detail, findings: [...stored, ...detail.findings] };
}

function storedReasons({ by, weights }: Reasons, file: HazardFile): StoredFinding["explanation"] {
  const heaviest = new Set(weights.toSorted((a, b) => Math.abs(b.weight) - Math.abs(a.weight)).slice(0, MOST_REASONS));
  const statements = weights
    .filter((each) => heaviest.has(each))
    .map(({ member: { within, node }, weight }) => ({
      path: within.path === file.path ? undefined : pathFrom(file, within.path),
      line: node.line + within.offset,
      weight,
    }));
  return { by, statements };
}
