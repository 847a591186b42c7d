import { messageOf, UserError } from "../../base/errors.js";
import { buildGraph } from "../../code/graph/build.js";
import type { FunctionGraph } from "../../code/graph/types.js";
import type { SourceKind } from "../../code/source/files.js";
import { LimitError } from "../../code/source/limits.js";
import { parseSource } from "../../code/source/parse.js";
import type { Language, SourceFunction } from "../../code/source/syntax.js";
import type { Assessment, Model } from "../../learning/detectors/model.js";
import { type Detail, numbered } from "./detail.js";
import { detailUnder, type Plan, thresholdFor } from "./plan.js";
import { type Suppression, suppressionsIn } from "./suppressions.js";

export interface FunctionAnalysis {
  readonly name: string;
  readonly language: Language;
  readonly startLine: number;
  readonly endLine: number;
  readonly parse: "full" | "partial";
  /** It has more paths than were followed. */
  readonly isCut?: boolean;
  readonly score: number;
  /** Where paths were analysed: the score of its surest hazard, if a default scan reports it, and the network's. */
  readonly parts?: { readonly traced: number; readonly network: number };
  /** Absent below the plan's floor. */
  readonly detail?: Detail;
}

interface SkippedFunction {
  readonly name: string;
  readonly line: number;
  readonly reason: string;
}

/** Plain data that depends on a file's text and language, the plan, and what the file uses of its project. */
export type FileAnalysis =
  | {
      readonly functions: readonly FunctionAnalysis[];
      readonly skipped: readonly SkippedFunction[];
      /** How many functions the macros rule out. */
      readonly inactive?: number;
      readonly suppressions?: readonly Suppression[];
    }
  | { readonly failure: string };

interface Parsed {
  readonly functions: readonly SourceFunction[];
  readonly skipped: readonly SkippedFunction[];
}

export interface Graphs {
  readonly graphs: readonly FunctionGraph[];
  readonly skipped: readonly SkippedFunction[];
  /** No function failed for a reason that may pass. */
  readonly isRepeatable: boolean;
}

export interface OpenText extends Graphs {
  readonly suppressions: readonly Suppression[];
}

/** For a model that works alone, with no analysis. */
export async function openText(text: string, kind: SourceKind): Promise<OpenText> {
  if (kind === "jsp") throw new UserError("a JSP page, which only a lens model scans");
  const parsed = await parseSource(text, kind);
  return { ...graphsOf(parsed), suppressions: suppressionsIn(text, parsed.language) };
}

export function graphsOf(parsed: Parsed): Graphs {
  const graphs: FunctionGraph[] = [];
  const skipped = [...parsed.skipped];
  let isRepeatable = true;
  for (const source of parsed.functions) {
    try {
      graphs.push(buildGraph(source));
    } catch (error) {
      skipped.push({ name: source.name, line: source.startLine, reason: messageOf(error) });
      isRepeatable &&= error instanceof UserError;
    }
  }
  return { graphs, skipped, isRepeatable };
}

/** A fault of the model, which ends the scan. */
export class ModelError extends UserError {}

/** Each graph's assessment, or why it has none. */
type Verdicts = ReadonlyMap<FunctionGraph, Assessment | string>;

export function assess(graphs: readonly FunctionGraph[], model: Model): Verdicts {
  let assessments: Assessment[];
  try {
    assessments = model.assess(graphs);
  } catch (error) {
    if (error instanceof LimitError && graphs.length === 1) return new Map([[graphs[0], error.message]]);
    // Any other UserError is about the model, and would be as true of every other function.
    if (error instanceof UserError && !(error instanceof LimitError)) throw new ModelError(error.message);
    if (graphs.length === 1) return new Map([[graphs[0], `the model failed on it: ${messageOf(error)}`]]);
    return new Map(graphs.flatMap((graph) => [...assess([graph], model)]));
  }
  if (!assessments.every(({ score, weights }) => Number.isFinite(score) && (weights?.every(Number.isFinite) ?? true))) {
    throw new ModelError(`the model ${model.name} gave a score that is not a number, so its weights are damaged`);
  }
  return new Map(graphs.map((graph, index) => [graph, assessments[index]]));
}

export function summarise(file: OpenText, verdicts: Verdicts, plan: Plan): Exclude<FileAnalysis, { failure: string }> {
  const functions: FunctionAnalysis[] = [];
  const skipped = [...file.skipped];
  const repeats = new Map<string, number>();
  function distinct(detail: Detail): Detail {
    return { ...detail, findings: detail.findings.map((finding) => numbered(finding, repeats)) };
  }
  for (const graph of file.graphs) {
    const { name, language, startLine, endLine, parse } = graph.source;
    const verdict = verdicts.get(graph) as Assessment | string;
    if (typeof verdict === "string") {
      skipped.push({ name, line: startLine, reason: verdict });
      continue;
    }
    const isWanted = verdict.score >= (plan.floor ?? thresholdFor(plan, graph));
    const detail = isWanted ? distinct(detailUnder(plan, graph, verdict)) : undefined;
    functions.push({ name, language, startLine, endLine, parse, score: verdict.score, detail });
  }
  return { functions, skipped, suppressions: file.suppressions };
}
