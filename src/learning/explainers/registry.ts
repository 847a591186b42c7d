import { UserError } from "../../base/errors.js";
import type { NetworkModel } from "../detectors/model.js";
import type { Explainer } from "./explainer.js";
import { canExplain, checkInsight } from "./needs.js";
import { type ExplainerOptions, settingsOf } from "./settings.js";

type Loader = (options: ExplainerOptions) => Promise<Explainer>;

/** Each loads only when it is asked for, so that a scan starts quickly. */
const EXPLAINERS: ReadonlyMap<string, Loader> = new Map<string, Loader>([
  ["lens", async () => (await import("./lens.js")).lensExplainer],
  [
    "gnnexplainer",
    async (options) =>
      (await import("./gnnexplainer.js")).gnnExplainer(settingsOf("gnnexplainer", options), options.seed),
  ],
  ["pgexplainer", async ({ pgWeights }) => (await import("./pgexplainer/explainer.js")).pgExplainer(pgWeights)],
  [
    "subgraphx",
    async (options) =>
      (await import("./subgraphx/explainer.js")).subgraphX(settingsOf("subgraphx", options), options.seed),
  ],
  ["gnn-lrp", async (options) => (await import("./gnn-lrp/explainer.js")).gnnLrp(settingsOf("gnn-lrp", options))],
  ["deeplift", async () => (await import("./deeplift.js")).deepLift],
  ["gradcam", async () => (await import("./gradcam.js")).gradCam],
  ["integrated-gradients", async () => (await import("./gradients.js")).integratedGradients],
  ["saliency", async () => (await import("./gradients.js")).saliency],
  ["occlusion", async () => (await import("./leave-one-out.js")).occlusion],
  [
    "counterfactual",
    async (options) =>
      (await import("./counterfactual.js")).counterfactualExplainer(settingsOf("counterfactual", options)),
  ],
  ["random", async ({ seed }) => (await import("./baselines.js")).randomBaseline(seed)],
  ["degree", async () => (await import("./baselines.js")).degreeBaseline],
  ["longest", async () => (await import("./baselines.js")).longestBaseline],
  ["slice", async ({ seed }) => (await import("./baselines.js")).sliceBaseline(seed)],
]);

export const EXPLAINER_NAMES: readonly string[] = [...EXPLAINERS.keys()];

/** The six that "Interpreters for GNN-Based Vulnerability Detection: Are We There Yet?" compares. */
export const PAPER_EXPLAINERS: readonly string[] = [
  "gnnexplainer",
  "pgexplainer",
  "subgraphx",
  "gnn-lrp",
  "deeplift",
  "gradcam",
];

/** The usual methods for any kind of network. */
export const GENERAL_EXPLAINERS: readonly string[] = ["integrated-gradients", "saliency", "occlusion"];

/** Those that never look at the model. */
export const BASELINES: readonly string[] = ["random", "degree", "longest", "slice"];

export async function explainerNamed(name: string, options: ExplainerOptions = {}): Promise<Explainer> {
  const load = EXPLAINERS.get(name);
  if (!load) throw new UserError(`there is no explainer named "${name}"; there are ${EXPLAINER_NAMES.join(", ")}`);
  const explainer = await load(options);
  function check(model: NetworkModel): void {
    checkInsight(name, model);
    explainer.check?.(model);
  }
  return { ...explainer, check };
}

export function defaultExplainerOf(detector: string): string {
  if (detector === "lens") return "lens";
  return canExplain("deeplift", detector) ? "deeplift" : "occlusion";
}
