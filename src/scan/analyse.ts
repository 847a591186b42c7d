import { messageOf, UserError } from "../base/errors.js";
import type { Assessment, Model } from "../detectors/model.js";
import type { Dependencies, ProjectView } from "../facts/project.js";
import { buildGraph } from "../graph/build.js";
import type { FunctionGraph } from "../graph/types.js";
import { readSource } from "../source/files.js";
import { LimitError } from "../source/limits.js";
import { parseSource } from "../source/parse.js";
import type { Language, SourceFunction } from "../source/syntax.js";
import type { Detail } from "./detail.js";
import type { SourceFile } from "./discover.js";
import { fileKey } from "./keys.js";
import { detailUnder, type Plan, thresholdFor } from "./plan.js";
import { type Suppression, suppressionsIn } from "./suppressions.js";

export interface FunctionAnalysis {
  readonly name: string;
  readonly language: Language;
  readonly startLine: number;
  readonly endLine: number;
  readonly parse: "full" | "partial";
  readonly score: number;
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
      readonly suppressions?: readonly Suppression[];
    }
  | { readonly failure: string };

/** What the cache keeps. */
export interface KeptAnalysis {
  readonly analysis: FileAnalysis;
  readonly dependencies?: Dependencies;
}

export interface FreshAnalysis extends KeptAnalysis {
  /** Made from the text that was analysed. Absent when another try, with more memory perhaps, might do better. */
  readonly key?: string;
}

interface Parsed {
  readonly functions: readonly SourceFunction[];
  readonly skipped: readonly SkippedFunction[];
}

interface Graphs {
  readonly graphs: readonly FunctionGraph[];
  readonly skipped: readonly SkippedFunction[];
  readonly key?: string;
  readonly real?: string;
  readonly view?: ProjectView;
  readonly suppressions?: readonly Suppression[];
}

/** One analysis per file. The files go through the model together, and one that fails does not affect the others. */
export async function analyseFiles(
  sources: readonly SourceFile[],
  plan: Plan,
  scanKey?: string,
): Promise<FreshAnalysis[]> {
  const files: (Graphs | { failure: string })[] = [];
  for (const { path, real, language, text: given } of sources) {
    try {
      const text = given ?? (await readSource(path));
      const parsed = await parseSource(text, language);
      const view = plan.setting?.place(parsed.functions, real);
      files.push({
        ...graphsOf(parsed, scanKey && fileKey(scanKey, language, text, plan.setting?.pathOf(real))),
        real,
        view,
        suppressions: suppressionsIn(text, parsed.language),
      });
    } catch (error) {
      files.push({ failure: messageOf(error) });
    }
  }
  const verdicts = assess(
    files.flatMap((file) => ("graphs" in file ? file.graphs : [])),
    plan.model,
  );
  return files.map((file) => {
    if ("failure" in file) return { analysis: file };
    const allAssessed = file.graphs.every((graph) => typeof verdicts.get(graph) !== "string");
    const analysis = summarise(file, verdicts, plan);
    return {
      analysis,
      dependencies: file.view?.dependencies(quotedBy(analysis)),
      key: allAssessed ? file.key : undefined,
    };
  });
}

function quotedBy(analysis: FileAnalysis): string[] {
  const findings = "functions" in analysis ? analysis.functions.flatMap(({ detail }) => detail?.findings ?? []) : [];
  return findings.flatMap(({ steps }) => steps.flatMap(({ path }) => path ?? []));
}

/** With `suppressions`, a collector hides the findings that they cover. */
export function analyseParsed(
  parsed: Parsed,
  plan: Plan,
  real?: string,
  suppressions?: readonly Suppression[],
): FileAnalysis {
  plan.setting?.place(parsed.functions, real);
  const file = { ...graphsOf(parsed), real, suppressions };
  return summarise(file, assess(file.graphs, plan.model), plan);
}

function graphsOf(parsed: Parsed, key?: string): Graphs {
  const graphs: FunctionGraph[] = [];
  const skipped = [...parsed.skipped];
  let repeatable = true;
  for (const source of parsed.functions) {
    try {
      graphs.push(buildGraph(source));
    } catch (error) {
      skipped.push({ name: source.name, line: source.startLine, reason: messageOf(error) });
      repeatable &&= error instanceof UserError;
    }
  }
  return { graphs, skipped, key: repeatable ? key : undefined };
}

/** Each graph's assessment, or why it has none. */
type Verdicts = ReadonlyMap<FunctionGraph, Assessment | string>;

function assess(graphs: readonly FunctionGraph[], model: Model): Verdicts {
  let assessments: Assessment[];
  try {
    assessments = model.assess(graphs);
  } catch (error) {
    if (error instanceof LimitError && graphs.length === 1) return new Map([[graphs[0], error.message]]);
    // Any other UserError is about the model, and would be as true of every other function.
    if (error instanceof UserError && !(error instanceof LimitError)) throw error;
    if (graphs.length === 1) return new Map([[graphs[0], `the model failed on it: ${messageOf(error)}`]]);
    return new Map(graphs.flatMap((graph) => [...assess([graph], model)]));
  }
  if (!assessments.every(({ score, weights }) => Number.isFinite(score) && (weights?.every(Number.isFinite) ?? true))) {
    throw new UserError(`the model ${model.name} gave a score that is not a number, so its weights are damaged`);
  }
  return new Map(graphs.map((graph, index) => [graph, assessments[index]]));
}

function summarise(file: Graphs, verdicts: Verdicts, plan: Plan): FileAnalysis {
  const functions: FunctionAnalysis[] = [];
  const skipped = [...file.skipped];
  const repeats = new Map<string, number>();
  function distinct(detail: Detail): Detail {
    // Overloads and the arms of an `#if` can share a name, and a function can repeat a statement.
    const findings = detail.findings.map((finding) => {
      const repeat = repeats.get(finding.anchor) ?? 0;
      repeats.set(finding.anchor, repeat + 1);
      return { ...finding, anchor: `${finding.anchor}:${repeat}` };
    });
    return { ...detail, findings };
  }
  for (const graph of file.graphs) {
    const { name, language, startLine, endLine, parse } = graph.source;
    const verdict = verdicts.get(graph) as Assessment | string;
    if (typeof verdict === "string") {
      skipped.push({ name, line: startLine, reason: verdict });
      continue;
    }
    const isWanted = verdict.score >= (plan.floor ?? thresholdFor(plan, graph));
    const detail = isWanted ? distinct(detailUnder(plan, graph, verdict, file.real)) : undefined;
    functions.push({ name, language, startLine, endLine, parse, score: verdict.score, detail });
  }
  return { functions, skipped, suppressions: file.suppressions };
}
