import { relative, sep } from "node:path";
import { UserError } from "../../base/errors.js";
import { buildGraph } from "../../code/graph/build.js";
import type { FunctionGraph } from "../../code/graph/types.js";
import { parseFile } from "../../code/source/files.js";
import { functionsNamed } from "../../code/source/named.js";
import { type ParsedSource, parseSource } from "../../code/source/parse.js";
import type { Language } from "../../code/source/syntax.js";
import { loadModel, type NetworkModel } from "../../learning/detectors/model.js";
import type { Explainer } from "../../learning/explainers/explainer.js";
import {
  defaultExplainerOf,
  explainerNamed,
  GENERAL_EXPLAINERS,
  PAPER_EXPLAINERS,
} from "../../learning/explainers/registry.js";
import type { ExplainerOptions } from "../../learning/explainers/settings.js";
import type { DeviceOptions } from "../../learning/tensor/index.js";
import { discover } from "../files/discover.js";
import { describeAlone } from "../pipeline/description.js";
import { Codebase, openCodebase } from "../pipeline/project.js";
import type { ProjectOptions } from "../types.js";
import { agreementOf } from "./agreement.js";
import { type Origin, verdictsIn } from "./findings.js";
import { methodResultOf } from "./method-result.js";
import { explainTogether } from "./together.js";
import type { ExplainedFunction, ExplainResult } from "./types.js";

const DEFAULT_WALKS = 3;

export interface ExplainOptions extends ExplainerOptions, ProjectOptions, DeviceOptions {
  /** Only functions of this name, which may be qualified. */
  readonly function?: string;
  /** A bundled model's name, a model file or a loaded model. "lens" by default. */
  readonly model?: string | NetworkModel;
  /** A name, "all", or a list of names and explainers. The model's own by default. */
  readonly explainer?: string | readonly (string | Explainer)[];
  /** How many of GNN-LRP's walks to list. */
  readonly walks?: number;
  onProgress?(done: number, total: number): void;
}

/** Scores and explains the functions of a file, flagged or not. `source` is the text that was read. */
export async function explain(
  file: string,
  options: ExplainOptions = {},
): Promise<ExplainResult & { readonly source: string }> {
  const parsed = await parseFile(file).catch((error: unknown) => {
    throw error instanceof UserError ? new UserError(`${file}: ${error.message}`) : error;
  });
  const model = await modelOf(options);
  const { files } = await discover([file]);
  const codebase = model.encoder.readsFacts ? await openCodebase([file], files, options) : undefined;
  const origin = {
    path: relative(".", file).split(sep).join("/"),
    real: files[0]?.real,
    language: files[0]?.language,
    text: parsed.text,
    codebase,
  };
  return { ...(await explainParsed(origin, parsed, model, options)), source: parsed.text };
}

/** The same for text in memory. */
export async function explainSource(
  text: string,
  language: Language,
  options: ExplainOptions & { readonly path?: string } = {},
): Promise<ExplainResult> {
  const codebase = new Codebase(await describeAlone(options));
  const origin = { path: options.path ?? "source", text, codebase };
  return explainParsed(origin, await parseSource(text, language), await modelOf(options), options);
}

async function modelOf({ model = "lens", device }: ExplainOptions): Promise<NetworkModel> {
  return typeof model === "string" ? loadModel(model, { device }) : model;
}

async function explainParsed(
  origin: Origin,
  parsed: ParsedSource,
  model: NetworkModel,
  options: ExplainOptions,
): Promise<ExplainResult> {
  const { path } = origin;
  const verdictOn = await verdictsIn(origin, parsed, model);
  const sources = functionsNamed(path, parsed.functions, options.function);
  const { onProgress } = options;
  const { explainers: chosen, unavailable } = await chooseExplainers(model, options);
  const explainers = model.engine.backend.nodesPerPass
    ? chosen.map((one) => explainTogether(one, model, sources))
    : chosen;
  const functions: ExplainedFunction[] = [];
  const skipped = parsed.skipped.map(({ name, line, reason }) => ({ name, line, reason }));
  for (const [done, source] of sources.entries()) {
    onProgress?.(done, sources.length);
    // Lets a progress bar draw.
    await new Promise(setImmediate);
    try {
      const graph = buildGraph(source);
      const explained = explainFunction(path, graph, model, explainers);
      functions.push({ ...explained, ...(await verdictOn(graph, explained)) });
    } catch (error) {
      // One function that is too large should not cost the others.
      if (!(error instanceof UserError) || sources.length === 1) throw error;
      skipped.push({ name: source.name, line: source.startLine, reason: error.message });
    }
  }
  return { schemaVersion: 1, model: { name: model.name, hash: model.hash }, unavailable, skipped, functions };
}

async function chooseExplainers(
  model: NetworkModel,
  { explainer: choice, walks = DEFAULT_WALKS, ...options }: ExplainOptions,
): Promise<{ explainers: Explainer[]; unavailable: ExplainResult["unavailable"] }> {
  const own = defaultExplainerOf(model.name);
  const wanted =
    choice === "all"
      ? new Set([...(own === "lens" ? [own] : []), ...PAPER_EXPLAINERS, "counterfactual", ...GENERAL_EXPLAINERS])
      : [choice ?? own].flat();
  const settings = { ...options.settings, "gnn-lrp": { walks, ...options.settings?.["gnn-lrp"] } };
  const explainers: Explainer[] = [];
  const unavailable: { explainer: string; reason: string }[] = [];
  for (const each of wanted) {
    const explainer = typeof each === "string" ? await explainerNamed(each, { ...options, settings }) : each;
    try {
      explainer.check?.(model);
      explainers.push(explainer);
    } catch (error) {
      if (choice !== "all" || !(error instanceof UserError)) throw error;
      unavailable.push({ explainer: explainer.name, reason: error.message });
    }
  }
  return { explainers, unavailable };
}

function explainFunction(
  path: string,
  graph: FunctionGraph,
  model: NetworkModel,
  explainers: readonly Explainer[],
): Omit<ExplainedFunction, "findings"> {
  const { name, startLine, endLine, parse, language } = graph.source;
  const subject = { graph, encoded: model.encoder.encode(graph) };
  const [{ score }] = model.assess([graph]);
  if (!Number.isFinite(score)) throw new UserError("its score is not a number, so the model's weights are damaged");
  const explanations = explainers.map((each) => {
    const explanation = each.explain(model, subject);
    return methodResultOf(explanation.by ?? each.name, subject, explanation);
  });
  const flagged = score >= model.thresholds[language];
  return { path, name, startLine, endLine, parse, score, flagged, explanations, agreement: agreementOf(explanations) };
}
