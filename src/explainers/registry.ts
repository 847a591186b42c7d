import { UserError } from "../base/errors.js";
import type { Explainer } from "./explainer.js";

/** Each loads only when it is asked for, so that a scan starts quickly. */
const EXPLAINERS: ReadonlyMap<string, () => Promise<Explainer>> = new Map<string, () => Promise<Explainer>>([
  ["lens", async () => (await import("./lens.js")).lensExplainer],
  ["deeplift", async () => (await import("./deeplift.js")).deepLift],
]);

export const EXPLAINER_NAMES: readonly string[] = [...EXPLAINERS.keys()];

export async function explainerNamed(name: string): Promise<Explainer> {
  const load = EXPLAINERS.get(name);
  if (!load) throw new UserError(`there is no explainer named "${name}"; there are ${EXPLAINER_NAMES.join(", ")}`);
  return load();
}

export function defaultExplainerOf(detector: string): string {
  return detector === "lens" ? "lens" : "deeplift";
}
