import type { ClonedFunction } from "../../code/clones/clone.js";
import type { FunctionGraph } from "../../code/graph/types.js";
import type { ParsedSource } from "../../code/source/parse.js";
import type { Language } from "../../code/source/syntax.js";
import type { NetworkModel } from "../../learning/detectors/model.js";
import { lensExplainer } from "../../learning/explainers/lens.js";
import { mean } from "../../learning/metrics/mean.js";
import { dice } from "../../learning/metrics/overlap.js";
import { findingOf } from "../findings/findings.js";
import { analyseText } from "../pipeline/analyse-text.js";
import { numbered, rounded, storedFlaw } from "../pipeline/detail.js";
import { type Flaw, flawsOf } from "../pipeline/flaws.js";
import { flagsByItself, tracesPaths } from "../pipeline/plan.js";
import type { Codebase } from "../pipeline/project.js";
import type { Finding } from "../types.js";
import type { ExplainedFunction } from "./types.js";

/** A file's text, and where it lies. */
export interface Origin {
  readonly path: string;
  readonly real?: string;
  /** As its name gives it. */
  readonly language?: Language | "header";
  readonly text: string;
  readonly codebase?: Codebase;
}

const SEEDS = [1, 2, 3];
/** The fifteenth deletes statements, which may be the very ones that are flagged. */
const TRANSFORMS = Array.from({ length: 14 }, (_, at) => at + 1);

function flawsIn(model: NetworkModel, graph: FunctionGraph): Flaw[] {
  const subject = { graph, encoded: model.encoder.encode(graph) };
  const scores = lensExplainer.explain(model, subject).scores ?? new Float32Array(graph.nodes.length);
  return flawsOf(model, subject, scores, model.thresholds[graph.source.language], flagsByItself(model));
}

/** The best Dice coefficient between a flaw's statements and those of a flaw of the same CWE in a clone. */
function agreementWith(model: NetworkModel, flaw: Flaw, { graph, origins }: ClonedFunction): number {
  const own = new Set(flaw.steps.map(({ node }) => node));
  const alike = flawsIn(model, graph).filter(({ cwe }) => cwe === flaw.cwe);
  return Math.max(
    0,
    ...alike.map(({ steps }) => dice([...own], [...new Set(steps.map(({ node }) => origins[node]))]) ?? 1),
  );
}

type Verdict = Pick<ExplainedFunction, "score" | "flagged" | "findings">;

/** Gives a function that turns the network's own verdict on a function of the file into the one that `scan` has. */
export async function verdictsIn(
  origin: Origin,
  parsed: ParsedSource,
  model: NetworkModel,
): Promise<(graph: FunctionGraph, own: Omit<Verdict, "findings">) => Promise<Verdict>> {
  if (!model.encoder.readsFacts) return async (_, { score, flagged }) => ({ score, flagged, findings: [] });
  const { path, real, text, codebase, language = parsed.language } = origin;
  if (!tracesPaths({ codebase }, language)) {
    const findingsOf = trustedFindings(origin, parsed, model);
    return async (graph, { score, flagged }) => {
      const findings = flagged ? await findingsOf(graph) : [];
      return { score, flagged: findings.length > 0, findings };
    };
  }
  const file = await analyseText({ text, language, real }, { model, explainer: lensExplainer, codebase });
  const functions = "functions" in file ? file.functions : [];
  return async ({ source }, { score }) => {
    const traced = functions.find(
      ({ name, startLine, endLine }) =>
        name === source.name && (endLine === source.endLine || startLine === source.startLine),
    );
    const findings = traced?.detail?.findings.map((finding) => findingOf(path, finding)) ?? [];
    return { score: Math.max(score, traced?.score ?? 0), flagged: findings.length > 0, findings };
  };
}

/** Gives a function that makes the findings of a flagged function of the file. The file is rewritten at its first use. */
function trustedFindings(
  origin: Origin,
  parsed: ParsedSource,
  model: NetworkModel,
): (graph: FunctionGraph) => Promise<Finding[]> {
  let copies: (readonly ClonedFunction[])[] | undefined;
  async function rewritten(): Promise<(readonly ClonedFunction[])[]> {
    const { cloneSource } = await import("../../code/clones/clone.js");
    const all: (readonly ClonedFunction[])[] = [];
    for (const seed of SEEDS) {
      const { functions } = await cloneSource(origin.text, parsed.language, { transforms: TRANSFORMS, seed });
      origin.codebase?.place(
        functions.map(({ graph }) => graph.source),
        origin.real,
      );
      all.push(functions);
    }
    return all;
  }
  return async (graph) => {
    copies ??= await rewritten();
    const clones = copies.flatMap((functions) => functions[parsed.functions.indexOf(graph.source)] ?? []);
    // A function that no rewrite applies to would agree with itself for no good reason.
    const changed = clones.filter(({ sites }) => Object.values(sites).some((count) => count > 0));
    const repeats = new Map<string, number>();
    return flawsIn(model, graph).map((flaw) => {
      const finding = findingOf(origin.path, numbered(storedFlaw(graph, flaw, origin.real), repeats));
      const agreement = mean(changed.map((clone) => agreementWith(model, flaw, clone)));
      return { ...finding, trust: { ...finding.trust, cloneAgreement: agreement && rounded(agreement) } };
    });
  };
}
