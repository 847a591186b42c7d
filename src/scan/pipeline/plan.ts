import { DEFAULT_THRESHOLD } from "../../analysis/hazard.js";
import { UserError } from "../../base/errors.js";
import { packagePath } from "../../base/package.js";
import type { FunctionGraph } from "../../code/graph/types.js";
import type { Language } from "../../code/source/syntax.js";
import { type Assessment, loadModel, type Model, type NetworkModel } from "../../learning/detectors/model.js";
import type { Explainer } from "../../learning/explainers/explainer.js";
import { scoresWithout } from "../../learning/explainers/occlusion.js";
import { defaultExplainerOf, explainerNamed } from "../../learning/explainers/registry.js";
import type { SourceScanOptions } from "../types.js";
import { type Detail, detailOf, type Leads, ledBy, storedFlaw, storedRanking, TOP_STATEMENTS } from "./detail.js";
import { flawsOf } from "./flaws.js";
import type { Codebase } from "./project.js";

/** How files are to be analysed. Explaining costs far more than scoring, so only functions that may be listed get it. */
export interface Plan {
  readonly model: Model;
  /** Absent for a model that is not on our engine, which must weigh statements itself. */
  readonly explainer?: Explainer;
  /** Functions are flagged from this score up, or else from the model's threshold for their language. */
  readonly threshold?: number;
  /** They are explained from this score up, or else when they are flagged. */
  readonly floor?: number;
  /** Every function needs the network's score, and not only those that are flagged. */
  readonly ranksAll?: boolean;
  /** Only for a model that reads data-flow facts. */
  readonly codebase?: Codebase;
}

/** A floor above every score. */
export const EXPLAIN_NONE: number = 2;

const DEFAULT_MODEL = "lens";

function isNetwork(model: Model): model is NetworkModel {
  return "network" in model;
}

export function readsFacts(model: Model): boolean {
  return isNetwork(model) && model.encoder.readsFacts === true;
}

/** The bundled `lens` reports only flaws that were traced. Any other model is a user's own choice, and also flags by its score. */
export function flagsByItself(model: Model): boolean {
  return !isNetwork(model) || model.path !== packagePath("models", `${DEFAULT_MODEL}.safetensors`);
}

/** Whether a file's findings come from the analysis of paths. */
export function tracesPaths({ codebase }: Pick<Plan, "codebase">, language: Language | "header"): boolean {
  return codebase !== undefined && language !== "java";
}

export async function explainerFor(model: Model, choice?: string | Explainer): Promise<Explainer | undefined> {
  if (!isNetwork(model)) {
    if (choice !== undefined) throw new UserError(`explainers cannot reach into the model ${model.name}`);
    return undefined;
  }
  const explainer =
    typeof choice === "object" ? choice : await explainerNamed(choice ?? defaultExplainerOf(model.name));
  explainer.check?.(model);
  return explainer;
}

export async function resolvePlan(
  options: SourceScanOptions,
  surround: () => Promise<Codebase>,
  floor?: number,
): Promise<Plan> {
  const { model: choice = DEFAULT_MODEL, threshold } = options;
  const ranksAll = options.top !== undefined || floor !== undefined;
  const model = typeof choice === "string" ? await loadModel(choice) : choice;
  const explainer = await explainerFor(model, options.explainer);
  return { model, explainer, threshold, floor, ranksAll, codebase: readsFacts(model) ? await surround() : undefined };
}

export function thresholdFor({ model, threshold }: Plan, graph: FunctionGraph): number {
  return threshold ?? model.thresholds[graph.source.language];
}

export function hazardThresholdFor({ model, threshold }: Plan, language: Language): number {
  return threshold ?? (model as Partial<NetworkModel>).description?.hazardThresholds?.[language] ?? DEFAULT_THRESHOLD;
}

/**
 * Explains a function, and makes the model's findings if it is flagged. `real` is the path of its file. `leads` are
 * given for a function whose paths were analysed.
 */
export function detailUnder(
  plan: Plan,
  graph: FunctionGraph,
  { score, weights }: Assessment,
  real?: string,
  leads?: Leads,
): Detail {
  const { model, explainer } = plan;
  const threshold = thresholdFor(plan, graph);
  const mayGuess = flagsByItself(model) && !leads?.isTraced;
  const unexplained = (detail: Omit<Detail, "findings">): Detail => ({
    ...detail,
    findings: score >= threshold && mayGuess ? [storedRanking(graph, score, detail.statements)] : [],
  });
  if (!explainer || !isNetwork(model)) return unexplained(detailOf(graph, { scores: weights }));
  try {
    const subject = { graph, encoded: model.encoder.encode(graph) };
    const explanation = explainer.explain(model, subject);
    const detail = detailOf(graph, ledBy(graph, explanation, leads));
    if (score < threshold || (leads && !mayGuess)) return { ...detail, findings: [] };
    if (readsFacts(model)) {
      const flaws = flawsOf(
        model,
        subject,
        explanation.scores ?? new Float32Array(graph.nodes.length),
        threshold,
        mayGuess,
      );
      return { ...detail, findings: flaws.map((flaw) => storedFlaw(graph, flaw, real)) };
    }
    const top = detail.statements.slice(0, TOP_STATEMENTS).map(({ node }) => node);
    return {
      ...detail,
      findings: [storedRanking(graph, score, detail.statements, scoresWithout(model, subject.encoded, [top])[0])],
    };
  } catch (error) {
    // A function can be small enough to score and too large to explain.
    if (!(error instanceof UserError)) throw error;
    return unexplained({ ...detailOf(graph, ledBy(graph, {}, leads)), note: `no explanation: ${error.message}` });
  }
}
