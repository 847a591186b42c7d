import { UserError } from "../base/errors.js";
import { loadModel, type Model } from "../detectors/model.js";
import { parseSource } from "../source/parse.js";
import type { Language } from "../source/syntax.js";
import { analyseParsed } from "./analyse.js";
import { Collector } from "./collector.js";
import { discover } from "./discover.js";
import { analyseAll } from "./files.js";
import type { ScanOptions, ScanResult, Skipped, SourceScanOptions } from "./types.js";

const DEFAULT_MODEL = "lens";

/** Scans files and folders. Whatever cannot be scanned is listed in the result's `skipped`. */
export async function scan(paths: readonly string[], options: ScanOptions = {}): Promise<ScanResult> {
  checkOptions(options);
  const { files, skipped } = await discover(paths);
  if (files.length === 0) throw nothingScanned(paths, skipped);
  const model = await resolveModel(options.model ?? DEFAULT_MODEL);
  const collector = new Collector(model, options);
  for (const entry of skipped) collector.skip(entry);
  await analyseAll(files, model, options, (path, analysis) => collector.add(path, analysis));
  const result = collector.result();
  if (result.summary.files === 0) throw nothingScanned(paths, result.skipped);
  return result;
}

/** Every function's score, in no fixed order. */
export async function scoresByLanguage(
  paths: readonly string[],
  options: ScanOptions,
): Promise<Record<Language, number[]>> {
  const { files, skipped } = await discover(paths);
  if (files.length === 0) throw nothingScanned(paths, skipped);
  const scores: Record<Language, number[]> = { c: [], cpp: [], java: [] };
  await analyseAll(files, await resolveModel(options.model ?? DEFAULT_MODEL), options, (_, analysis) => {
    if ("functions" in analysis) for (const { language, score } of analysis.functions) scores[language].push(score);
  });
  return scores;
}

/** Scans text in memory. `path` is only the name that it is reported under. */
export async function scanSource(
  text: string,
  language: Language | "header",
  options: SourceScanOptions & { readonly path?: string } = {},
): Promise<ScanResult> {
  checkOptions(options);
  const model = await resolveModel(options.model ?? DEFAULT_MODEL);
  const collector = new Collector(model, options);
  collector.add(options.path ?? "<source>", analyseParsed(await parseSource(text, language), model));
  return collector.result();
}

async function resolveModel(choice: string | Model): Promise<Model> {
  return typeof choice === "string" ? loadModel(choice) : choice;
}

/** For the library's callers: a threshold that is not a number would pass every function in silence. */
function checkOptions({ top, jobs, threshold }: ScanOptions): void {
  for (const [name, value] of Object.entries({ top, jobs })) {
    if (value !== undefined && !(Number.isInteger(value) && value >= 1)) {
      throw new UserError(`${name} must be a whole number of 1 or more, not ${value}`);
    }
  }
  if (threshold !== undefined && !(threshold >= 0 && threshold <= 1)) {
    throw new UserError(`threshold must be a number from 0 to 1, not ${threshold}`);
  }
}

function nothingScanned(paths: readonly string[], skipped: readonly Skipped[]): UserError {
  const where = paths.length === 1 ? paths[0] : `the ${paths.length} paths given`;
  const others = skipped.length > 1 ? `; ${skipped.length - 1} more skipped` : "";
  const why = skipped.length > 0 ? `${skipped[0].path}: ${skipped[0].reason}${others}` : ".gitignore is honoured";
  return new UserError(`no C, C++ or Java source to scan in ${where} (${why})`);
}
