import { deepLift } from "./deeplift.js";
import { type Explainer, explanationOf } from "./explainer.js";

/** The model's own weights, or DeepLIFT's for a model that scores no statements. */
export const lensExplainer: Explainer = {
  name: "lens",
  explain(model, subject) {
    const [{ weights }] = model.assessEncoded([subject.encoded]);
    return weights ? explanationOf(weights) : deepLift.explain(model, subject);
  },
};
