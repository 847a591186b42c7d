import { UserError } from "../base/errors.js";
import type { Assessment, Model, NetworkModel } from "../detectors/model.js";
import type { Explainer, Explanation } from "../explainers/explainer.js";
import { defaultExplainerOf, explainerNamed } from "../explainers/registry.js";
import type { FunctionGraph } from "../graph/types.js";

/** How files are to be analysed. Explaining costs far more than scoring, so only functions that may be listed get it. */
export interface Plan {
  readonly model: Model;
  /** Absent for a model that is not on our engine, which must weigh statements itself. */
  readonly explainer?: Explainer;
  /** Functions are explained from this score up, or else from the model's threshold for their language. */
  readonly floor?: number;
}

/** A floor above every score. */
export const EXPLAIN_NONE: number = 2;

function isNetwork(model: Model): model is NetworkModel {
  return "network" in model;
}

export async function planFor(model: Model, choice?: string | Explainer, floor?: number): Promise<Plan> {
  if (!isNetwork(model)) {
    if (choice !== undefined) throw new UserError(`explainers cannot reach into the model ${model.name}`);
    return { model, floor };
  }
  const explainer =
    typeof choice === "object" ? choice : await explainerNamed(choice ?? defaultExplainerOf(model.name));
  return { model, explainer, floor };
}

export function explainUnder({ model, explainer }: Plan, graph: FunctionGraph, { weights }: Assessment): Explanation {
  if (!explainer || !isNetwork(model)) return { scores: weights };
  return explainer.explain(model, { graph, encoded: model.encoder.encode(graph) });
}
