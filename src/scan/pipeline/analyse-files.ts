import type { Cache } from "../../base/cache.js";
import { messageOf } from "../../base/errors.js";
import { readSource } from "../../code/source/files.js";
import { parseTokens, parseUnit } from "../../code/source/parse.js";
import type { Language } from "../../code/source/syntax.js";
import { type Lexed, lex } from "../../code/source/tokens/lexer.js";
import { SourceUnit } from "../../code/source/unit.js";
import type { ProjectView } from "../../facts/project-view.js";
import type { SourceFile } from "../files/discover.js";
import { assess, type FileAnalysis, type Graphs, graphsOf, ModelError, summarise } from "./analyse.js";
import { analyseC } from "./analyse-c.js";
import { fileKey, latestKey } from "./keys.js";
import { type Plan, tracesPaths } from "./plan.js";
import type { Used } from "./project.js";
import { type ReusableScores, Revision, SHORTEST_REVISED_FILE } from "./revision.js";
import { type Suppression, suppressionsIn } from "./suppressions.js";

/** What the cache keeps. */
export interface CachedAnalysis {
  readonly analysis: FileAnalysis;
  readonly dependencies?: Used;
  readonly legacy?: ReusableScores;
}

export interface FreshAnalysis extends CachedAnalysis {
  /** Made from the text that was analysed. Absent when another try, with more memory perhaps, might do better. */
  readonly key?: string;
  /** With a `legacy`, where the file's next version will look for `key`. */
  readonly latest?: string;
}

/** The cache, and the key of the scan's settings in it. */
export interface ScanCache {
  readonly cache: Cache;
  readonly scanKey: string;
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
  scanCache?: ScanCache,
): Promise<FreshAnalysis[]> {
  const files: (OpenFile | FreshAnalysis)[] = [];
  for (const source of sources) {
    const opening = tracesPaths(plan, source.language)
      ? traceFile(source, plan, scanCache)
      : openFile(source, plan, scanCache);
    files.push(await opening.catch(failureOf));
  }
  const verdicts = assess(
    files.flatMap((file) => ("graphs" in file ? file.graphs.graphs : [])),
    plan.model,
  );
  return files.map((file) => {
    if ("analysis" in file) return file;
    const { graphs, real, suppressions, key, view, revision, latest } = file;
    const { results, skipped } = summarise(graphs, verdicts, plan, real);
    const { functions, legacy } = revision?.complete(results) ?? { functions: [...results.values()] };
    const analysis = { functions, skipped, suppressions };
    const isKept = graphs.isRepeatable && results.size === graphs.graphs.length;
    const dependencies = view?.dependencies(quotedBy(analysis));
    return { analysis, dependencies, legacy, key: isKept ? key : undefined, latest };
  });
}

function failureOf(error: unknown): FreshAnalysis {
  if (error instanceof ModelError) throw error;
  return { analysis: { failure: messageOf(error) } };
}

async function traceFile(file: SourceFile, plan: Plan, scanCache?: ScanCache): Promise<FreshAnalysis> {
  const { real, language } = file;
  const text = file.text ?? (await readSource(file.path));
  const { isRepeatable, ...kept } = await analyseC({ text, language, real }, plan);
  const isKept = scanCache && isRepeatable;
  return { ...kept, key: isKept ? fileKey(scanCache.scanKey, language, text, plan.codebase?.pathOf(real)) : undefined };
}

async function openFile(file: SourceFile, { codebase }: Plan, scanCache?: ScanCache): Promise<OpenFile> {
  const { real, language } = file;
  const text = file.text ?? (await readSource(file.path));
  const place = codebase?.pathOf(real) ?? "";
  const key = scanCache && fileKey(scanCache.scanKey, language, text, place);
  const project = codebase?.java?.project;
  const lexAs = (chosen: Language): Lexed => project?.shelf.lex(place, text, chosen) ?? lex(text, chosen);
  // Only the index knows what a file's other bodies assign.
  const isRevised =
    text.length >= SHORTEST_REVISED_FILE && language === "java" && project?.numberOf(place) !== undefined;
  if (!isRevised || !scanCache || !codebase) {
    const parsed = await parseTokens(lexAs, language);
    const view = codebase?.place(parsed.functions, real);
    return { graphs: graphsOf(parsed), real, suppressions: suppressionsIn(text, parsed.language), key, view };
  }
  const unit = new SourceUnit(lexAs(language), language);
  const view = codebase.placeUnit(unit, real) as ProjectView;
  const revision = new Revision(unit, view);
  const latest = latestKey(scanCache.scanKey, language, place);
  const earlierKey = scanCache.cache.get<string>(latest);
  const { legacy, dependencies } = (earlierKey && scanCache.cache.get<CachedAnalysis>(earlierKey)) || {};
  if (legacy && dependencies && "keys" in dependencies) revision.takeOver(legacy, dependencies, project);
  const parsed = await parseUnit(unit, (definition) => revision.needsAnalysis(definition));
  return { graphs: graphsOf(parsed), real, suppressions: suppressionsIn(text, language), key, view, revision, latest };
}

function quotedBy(analysis: FileAnalysis): string[] {
  const findings = "functions" in analysis ? analysis.functions.flatMap(({ detail }) => detail?.findings ?? []) : [];
  return findings.flatMap(({ steps }) => steps.flatMap(({ path }) => path ?? []));
}
