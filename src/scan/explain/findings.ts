import type { ClonedFunction } from "../../code/clones/clone.js";
import type { FunctionGraph } from "../../code/graph/types.js";
import type { SourceKind } from "../../code/source/files.js";
import type { ParsedSource } from "../../code/source/parse.js";
import type { NetworkModel } from "../../learning/detectors/model.js";
import { lensExplainer } from "../../learning/explainers/lens.js";
import { isSameFunction, nodesOn } from "../../learning/features/traced.js";
import { mean } from "../../learning/metrics/mean.js";
import { dice } from "../../learning/metrics/overlap.js";
import { findingOf } from "../findings/findings.js";
import type { FileAnalysis, FunctionAnalysis } from "../pipeline/analyse.js";
import { analyseText } from "../pipeline/analyse-text.js";
import { rounded, type StoredFinding } from "../pipeline/detail.js";
import type { Codebase } from "../pipeline/project.js";
import type { ExplainedFunction } from "./types.js";

/** A file's text, and where it lies. */
export interface Origin {
  readonly path: string;
  readonly real?: string;
  /** As its name gives it. */
  readonly language?: SourceKind;
  readonly text: string;
  readonly codebase?: Codebase;
}

const SEEDS = [1, 2, 3];
/** The fifteenth deletes statements, which may be the very ones that are flagged. */
const TRANSFORMS = Array.from({ length: 14 }, (_, at) => at + 1);

/** The file, rewritten and analysed again. */
interface Copy {
  readonly functions: readonly ClonedFunction[];
  readonly analysis: FileAnalysis;
}

type Verdict = Pick<ExplainedFunction, "score" | "flagged" | "findings">;

function analysisOf({ source }: FunctionGraph, file: FileAnalysis): FunctionAnalysis | undefined {
  return "functions" in file ? file.functions.find((each) => isSameFunction(each, source)) : undefined;
}

function statementsOf(graph: FunctionGraph, { steps }: StoredFinding): number[] {
  const nodes = steps.flatMap(({ path, line }) => (path === undefined ? nodesOn(graph, line) : []));
  return [...new Set(nodes.map(({ id }) => id))];
}

/** The mean, over the copies, of the best Dice coefficient between a finding's statements and one's of its CWE there. */
function agreementOf(
  graph: FunctionGraph,
  finding: StoredFinding,
  at: number,
  copies: readonly Copy[],
): number | undefined {
  const own = statementsOf(graph, finding);
  const agreements = copies.flatMap(({ functions, analysis }) => {
    const clone = functions[at];
    // A function that no rewrite applies to would agree with itself for no good reason.
    if (!clone || !Object.values(clone.sites).some((count) => count > 0)) return [];
    const alike = analysisOf(clone.graph, analysis)?.detail?.findings.filter(({ cwe }) => cwe === finding.cwe) ?? [];
    const origins = alike.map((other) => new Set(statementsOf(clone.graph, other).map((node) => clone.origins[node])));
    return Math.max(0, ...origins.map((theirs) => dice(own, [...theirs]) ?? 1));
  });
  const agreement = mean(agreements);
  return agreement && rounded(agreement);
}

/** Gives a function that turns the network's own verdict on a function of the file into the one that `scan` has. */
export async function verdictsIn(
  origin: Origin,
  parsed: ParsedSource,
  model: NetworkModel,
): Promise<(graph: FunctionGraph, own: Omit<Verdict, "findings">) => Promise<Verdict>> {
  if (!model.encoder.readsFacts) return async (_, { score, flagged }) => ({ score, flagged, findings: [] });
  const { path, real, text, codebase, language = parsed.language } = origin;
  const plan = { model, explainer: lensExplainer, codebase };
  const file = await analyseText({ text, language, real, parsed }, plan);
  async function rewritten(): Promise<Copy[]> {
    const { cloneSource } = await import("../../code/clones/clone.js");
    const all: Copy[] = [];
    for (const seed of SEEDS) {
      const { code, functions } = await cloneSource(text, parsed.language, { transforms: TRANSFORMS, seed });
      all.push({ functions, analysis: await analyseText({ text: code, language, real }, plan) });
    }
    return all;
  }
  let copies: Copy[] | undefined;
  return async (graph, { score }) => {
    const traced = analysisOf(graph, file);
    const stored = traced?.detail?.findings ?? [];
    if (stored.length > 0) copies ??= await rewritten();
    const findings = stored.map((each) => {
      const finding = findingOf(path, each);
      const cloneAgreement = agreementOf(graph, each, parsed.functions.indexOf(graph.source), copies ?? []);
      return { ...finding, trust: { ...finding.trust, cloneAgreement } };
    });
    return { score: Math.max(score, traced?.score ?? 0), flagged: findings.length > 0, findings };
  };
}
