import type { NetworkModel } from "../detectors/model.js";
import { logistic } from "../tensor/index.js";
import { type Explainer, type Explanation, explanationOfEdges, type Subject } from "./explainer.js";
import { fitMasks, type Masks } from "./mask-fitting.js";
import { LearnedMask } from "./masks.js";
import { randomFor } from "./seeds.js";
import type { GnnExplainerSettings } from "./settings.js";

/** The weights of the feature mask's mean and of its mean entropy. */
const [FEATURE_SIZE, FEATURE_ENTROPY] = [1, 0.1];

/** The smallest masks on edges and features that keep a function vulnerable. */
export function gnnExplainerMasks(
  model: NetworkModel,
  subjects: readonly Subject[],
  settings: GnnExplainerSettings,
  seed: number = 0,
): Masks[] {
  const { steps, randomStart, featureMask } = settings;
  return fitMasks(model, subjects, {
    steps,
    start(subject, columns) {
      const { encoded } = subject;
      const random = randomFor(subject, seed);
      const deviation = randomStart ? Math.sqrt(2 / encoded.statementOf.length) : 0;
      const logits = Float64Array.from(encoded.from, () => deviation * random.normal());
      const featureSettings = { ...settings, size: FEATURE_SIZE / columns, entropy: FEATURE_ENTROPY };
      return {
        edges: new LearnedMask(logits, settings),
        // With one column, as over a bridge, there is nothing to choose among.
        features: featureMask && columns > 1 ? new LearnedMask(new Float64Array(columns), featureSettings) : undefined,
      };
    },
    slope: (logit) => -logistic(-logit),
  });
}

/** From "GNNExplainer: Generating Explanations for Graph Neural Networks". */
export function gnnExplainer(settings: GnnExplainerSettings, seed?: number): Explainer {
  const explainMany = (model: NetworkModel, subjects: readonly Subject[]): Explanation[] =>
    gnnExplainerMasks(model, subjects, settings, seed).map(({ edges, features }, index) => ({
      ...explanationOfEdges(subjects[index], edges.values),
      featureMask: features?.values,
    }));
  return { name: "gnnexplainer", explainMany, explain: (model, subject) => explainMany(model, [subject])[0] };
}
