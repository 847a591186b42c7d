import { UserError } from "../../base/errors.js";
import type { Insight } from "../detectors/detector.js";
import type { Model } from "../detectors/model.js";
import { ownDetector } from "../detectors/registry.js";

/** The methods that are not listed need only scores. */
const NEEDS: Readonly<Record<string, readonly Insight[]>> = {
  lens: ["operations"],
  deeplift: ["operations"],
  "gnn-lrp": ["operations"],
  gnnexplainer: ["gradients"],
  counterfactual: ["gradients"],
  "integrated-gradients": ["gradients"],
  saliency: ["gradients"],
  pgexplainer: ["gradients", "states"],
  gradcam: ["gradients", "states"],
};

function unmetNeed(explainer: string, detector: string): Insight | undefined {
  return ownDetector(detector)?.lacks?.find(
    (insight) => Object.hasOwn(NEEDS, explainer) && NEEDS[explainer].includes(insight),
  );
}

export function canExplain(explainer: string, detector: string): boolean {
  return unmetNeed(explainer, detector) === undefined;
}

export function checkInsight(explainer: string, { name }: Model): void {
  const need = unmetNeed(explainer, name);
  if (need) throw new UserError(`${explainer} needs a network's ${need}, which the program of ${name} does not give`);
}
