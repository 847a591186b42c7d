import type { Cache } from "../base/cache.js";
import { messageOf, UserError } from "../base/errors.js";
import type { Assessment, Model } from "../detectors/model.js";
import type { Dependencies } from "../facts/project.js";
import type { ProjectView } from "../facts/project-view.js";
import { buildGraph } from "../graph/build.js";
import type { FunctionGraph } from "../graph/types.js";
import { readSource } from "../source/files.js";
import { LimitError } from "../source/limits.js";
import { parseSource, parseUnit } from "../source/parse.js";
import type { Language, SourceFunction } from "../source/syntax.js";
import { lex } from "../source/tokens/lexer.js";
import { SourceUnit } from "../source/unit.js";
import type { Detail } from "./detail.js";
import type { SourceFile } from "./discover.js";
import { fileKey, latestKey } from "./keys.js";
import { detailUnder, type Plan, thresholdFor } from "./plan.js";
import { type Legacy, Revision, SHORTEST_REVISED_FILE } from "./revision.js";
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
  readonly legacy?: Legacy;
}

export interface FreshAnalysis extends KeptAnalysis {
  /** Made from the text that was analysed. Absent when another try, with more memory perhaps, might do better. */
  readonly key?: string;
  /** With a `legacy`, where the file's next version will look for `key`. */
  readonly latest?: string;
}

/** The cache, and the key of the scan's settings in it. */
export interface Keeping {
  readonly cache: Cache;
  readonly scanKey: string;
}

interface Parsed {
  readonly functions: readonly SourceFunction[];
  readonly skipped: readonly SkippedFunction[];
}

interface Graphs {
  readonly graphs: readonly FunctionGraph[];
  readonly skipped: readonly SkippedFunction[];
  /** No function failed for a reason that may pass. */
  readonly isRepeatable: boolean;
}

interface OpenFile {
  readonly graphs: Graphs;
  readonly real: string;
  readonly suppressions: readonly Suppression[];
  readonly key?: string;
  readonly view?: ProjectView;
  readonly revision?: Revision;
  readonly latest?: string;
}

/** One analysis per file. The files go through the model together, and one that fails does not affect the others. */
export async function analyseFiles(
  sources: readonly SourceFile[],
  plan: Plan,
  keeping?: Keeping,
): Promise<FreshAnalysis[]> {
  const files: (OpenFile | { failure: string })[] = [];
  for (const source of sources) {
    files.push(await openFile(source, plan, keeping).catch((error) => ({ failure: messageOf(error) })));
  }
  const verdicts = assess(
    files.flatMap((file) => ("graphs" in file ? file.graphs.graphs : [])),
    plan.model,
  );
  return files.map((file) => {
    if ("failure" in file) return { analysis: file };
    const { graphs, real, suppressions, key, view, revision, latest } = file;
    const { results, skipped } = summarise(graphs, verdicts, plan, real);
    const { functions, legacy } = revision?.complete(results) ?? { functions: [...results.values()] };
    const analysis = { functions, skipped, suppressions };
    const isKept = graphs.isRepeatable && results.size === graphs.graphs.length;
    const dependencies = view?.dependencies(quotedBy(analysis));
    return { analysis, dependencies, legacy, key: isKept ? key : undefined, latest };
  });
}

async function openFile(file: SourceFile, { setting }: Plan, keeping?: Keeping): Promise<OpenFile> {
  const { real, language } = file;
  const text = file.text ?? (await readSource(file.path));
  const place = setting?.pathOf(real) ?? "";
  const key = keeping && fileKey(keeping.scanKey, language, text, place);
  const project = setting?.project;
  // A header's language depends on how all of it parses, and only the index knows what a file's other bodies assign.
  const isRevised =
    text.length >= SHORTEST_REVISED_FILE && language !== "header" && project?.numberOf(place) !== undefined;
  if (!isRevised || !keeping || !setting) {
    const parsed = await parseSource(text, language);
    const view = setting?.place(parsed.functions, real);
    return { graphs: graphsOf(parsed), real, suppressions: suppressionsIn(text, parsed.language), key, view };
  }
  const unit = new SourceUnit(lex(text, language), language);
  const view = setting.placeUnit(unit, real) as ProjectView;
  const revision = new Revision(unit, view);
  const latest = latestKey(keeping.scanKey, language, place);
  const earlierKey = keeping.cache.get<string>(latest);
  const { legacy, dependencies } = (earlierKey && keeping.cache.get<KeptAnalysis>(earlierKey)) || {};
  if (legacy && dependencies) revision.takeOver(legacy, dependencies, project);
  const parsed = await parseUnit(unit, (definition) => revision.needsAnalysis(definition));
  return { graphs: graphsOf(parsed), real, suppressions: suppressionsIn(text, language), key, view, revision, latest };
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
  const file = graphsOf(parsed);
  const { results, skipped } = summarise(file, assess(file.graphs, plan.model), plan, real);
  return { functions: [...results.values()], skipped, suppressions };
}

function graphsOf(parsed: Parsed): Graphs {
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

function summarise(
  file: Graphs,
  verdicts: Verdicts,
  plan: Plan,
  real: string | undefined,
): { results: Map<FunctionGraph, FunctionAnalysis>; skipped: SkippedFunction[] } {
  const results = new Map<FunctionGraph, FunctionAnalysis>();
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
    const detail = isWanted ? distinct(detailUnder(plan, graph, verdict, real)) : undefined;
    results.set(graph, { name, language, startLine, endLine, parse, score: verdict.score, detail });
  }
  return { results, skipped };
}
