import type { NetworkModel } from "../detectors/model.js";
import { logistic } from "../tensor/index.js";
import { type Explainer, type Explanation, explanationOfEdges, type Subject } from "./explainer.js";
import { fitMasks } from "./mask-fitting.js";
import { LearnedMask } from "./masks.js";
import { type Occluder, occluderOf } from "./occlusion.js";
import type { CounterfactualSettings } from "./settings.js";

/** The mask begins near the whole graph, where the verdict was given. */
const FIRST_LOGIT = 2;

/** After "Graph Neural Networks for Vulnerability Detection: A Counterfactual Explanation" (CFExplainer). */
export function counterfactualExplainer(settings: CounterfactualSettings): Explainer {
  const { steps, rate, size } = settings;
  const explainMany = (model: NetworkModel, subjects: readonly Subject[]): Explanation[] =>
    fitMasks(model, subjects, {
      steps,
      start: ({ encoded }) => ({
        edges: new LearnedMask(new Float64Array(encoded.from.length).fill(FIRST_LOGIT), {
          rate,
          sharedScale: true,
          size: -size,
          entropy: 0,
        }),
      }),
      slope: logistic,
    }).map(({ edges }, index) =>
      explainBy(
        model,
        subjects[index],
        edges.values.map((kept) => 1 - kept),
        settings.edges,
      ),
    );
  return { name: "counterfactual", explainMany, explain: (model, subject) => explainMany(model, [subject])[0] };
}

/** The mask only suggests an order. Each verdict here comes from a graph whose edges are really gone. */
function explainBy(model: NetworkModel, subject: Subject, removal: Float32Array, limit: number): Explanation {
  const threshold = model.thresholds[subject.graph.source.language];
  const occluder = occluderOf(model, subject.encoded);
  if (occluder.withoutEdges([[]])[0] < threshold) {
    return explanationOfEdges(subject, removal, "not flagged, so there is no verdict to flip");
  }
  const order = [...removal.keys()].sort((a, b) => removal[b] - removal[a] || a - b).slice(0, limit);
  const counterfactual = fewestEdges(occluder, order, threshold);
  if (!counterfactual) {
    return explanationOfEdges(subject, removal, `still flagged without the ${order.length} likeliest edges`);
  }
  for (const edge of counterfactual.edges) removal[edge] += 1;
  return { ...explanationOfEdges(subject, removal), counterfactual };
}

/** The shortest start of `order` that flips the verdict, less every edge that it can do without. */
function fewestEdges(occluder: Occluder, order: readonly number[], threshold: number): Explanation["counterfactual"] {
  const firstFlip = (sets: readonly number[][]): Explanation["counterfactual"] => {
    const scores = occluder.withoutEdges(sets);
    const at = scores.findIndex((score) => score < threshold);
    return at < 0 ? undefined : { edges: sets[at], score: scores[at] };
  };
  let best: Explanation["counterfactual"];
  let next = firstFlip(order.map((_, at) => order.slice(0, at + 1)));
  while (next) {
    best = next;
    const { edges } = next;
    next = firstFlip(edges.map((_, at) => edges.toSpliced(-1 - at, 1)));
  }
  return best;
}
