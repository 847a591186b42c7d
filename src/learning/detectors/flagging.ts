/** What a scan with a model reports, unless it is given a threshold. */
import { DEFAULT_THRESHOLD } from "../../analysis/hazard.js";
import { packagePath } from "../../base/package.js";
import type { Language } from "../../code/source/syntax.js";
import type { Model, NetworkModel } from "./model.js";

export const DEFAULT_MODEL: string = "lens";

/** The bundled `lens` reports only flaws that were traced. Any other model is a user's own choice, and also flags by its score. */
export function flagsByItself(model: Model): boolean {
  return (model as Partial<NetworkModel>).path !== packagePath("models", `${DEFAULT_MODEL}.safetensors`);
}

/** Hazards are findings from this score up. */
export function hazardThresholdOf(model: Model, language: Language): number {
  return (model as Partial<NetworkModel>).description?.hazardThresholds?.[language] ?? DEFAULT_THRESHOLD;
}
