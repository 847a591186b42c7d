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

/** Hazards are findings from this score up. `judge` is the one that scored them, if any did. */
export function defaultThreshold(language: Language, judge?: Model): number {
  return judge?.thresholds[language] ?? DEFAULT_THRESHOLD;
}

/** The same under a model that `calibrate` may have made stricter. */
export function hazardThresholdOf(model: Model, language: Language, judge?: Model): number {
  const own = (model as Partial<NetworkModel>).description?.hazardThresholds?.[language];
  return Math.max(own ?? 0, defaultThreshold(language, judge));
}
