import { messageOf, UserError } from "../base/errors.js";
import type { Assessment, Model } from "../detectors/model.js";
import { buildGraph } from "../graph/build.js";
import type { FunctionGraph } from "../graph/types.js";
import { readSource } from "../source/files.js";
import { parseSource } from "../source/parse.js";
import type { Language, SourceFunction } from "../source/syntax.js";
import { type Detail, detailOf } from "./detail.js";
import type { SourceFile } from "./discover.js";
import { fileKey } from "./keys.js";
import { explainUnder, type Plan } from "./plan.js";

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

/** Plain data that depends only on a file's text and language and on the plan, not on its path. */
export type FileAnalysis =
  | { readonly functions: readonly FunctionAnalysis[]; readonly skipped: readonly SkippedFunction[] }
  | { readonly failure: string };

export interface FreshAnalysis {
  readonly analysis: FileAnalysis;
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
}

/** One analysis per file. The files go through the model together, and one that fails does not affect the others. */
export async function analyseFiles(
  sources: readonly SourceFile[],
  plan: Plan,
  scanKey?: string,
): Promise<FreshAnalysis[]> {
  const files: (Graphs | { failure: string })[] = [];
  for (const { path, language } of sources) {
    try {
      const text = await readSource(path);
      files.push(graphsOf(await parseSource(text, language), scanKey && fileKey(scanKey, language, text)));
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
    return { analysis: summarise(file, verdicts, plan), key: allAssessed ? file.key : undefined };
  });
}

export function analyseParsed(parsed: Parsed, plan: Plan): FileAnalysis {
  const file = graphsOf(parsed);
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
    // A UserError is about the model, and would be as true of every other function.
    if (error instanceof UserError) throw error;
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
    // Overloads and the arms of an `#if` can share both a name and a top statement.
    const repeat = repeats.get(detail.anchor) ?? 0;
    repeats.set(detail.anchor, repeat + 1);
    return { ...detail, anchor: `${detail.anchor}:${repeat}` };
  }
  for (const graph of file.graphs) {
    const { name, language, startLine, endLine, parse } = graph.source;
    const verdict = verdicts.get(graph) as Assessment | string;
    if (typeof verdict === "string") {
      skipped.push({ name, line: startLine, reason: verdict });
      continue;
    }
    const isWanted = verdict.score >= (plan.floor ?? plan.model.thresholds[language]);
    const detail = isWanted ? distinct(detailOf(graph, explainUnder(plan, graph, verdict))) : undefined;
    functions.push({ name, language, startLine, endLine, parse, score: verdict.score, detail });
  }
  return { functions, skipped };
}
