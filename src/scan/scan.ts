import { UserError } from "../base/errors.js";
import { loadModel } from "../detectors/model.js";
import { parseSource } from "../source/parse.js";
import type { Language } from "../source/syntax.js";
import { analyseParsed } from "./analyse.js";
import { Collector } from "./collector.js";
import { discover } from "./discover.js";
import { analyseAll } from "./files.js";
import { EXPLAIN_NONE, explainerFor, type Plan, readsFacts } from "./plan.js";
import { openSetting, readLibraries, Setting } from "./project.js";
import type { ScanOptions, ScanResult, Selection, Skipped, SourceScanOptions } from "./types.js";

const DEFAULT_MODEL = "lens";

/** Scans files and folders. Whatever cannot be scanned is listed in the result's `skipped`. */
export async function scan(paths: readonly string[], options: ScanOptions = {}): Promise<ScanResult> {
  checkOptions(options);
  const { files, skipped } = await discover(paths);
  if (files.length === 0) throw nothingScanned(paths, skipped);
  const result = await collect(
    options,
    () => openSetting(paths, files, options),
    async (plan, collector, only) => {
      for (const entry of skipped) collector.skip(entry);
      const chosen = only ? files.filter(({ path }) => only.has(path)) : files;
      const own = only ? { ...options, onProgress: undefined } : options;
      await analyseAll(chosen, plan, own, (path, analysis) => collector.add(path, analysis));
    },
  );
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
  await analyseAll(
    files,
    await resolvePlan(options, () => openSetting(paths, files, options), EXPLAIN_NONE),
    options,
    (_, analysis) => {
      if ("functions" in analysis) for (const { language, score } of analysis.functions) scores[language].push(score);
    },
  );
  return scores;
}

/** Scans text in memory. `path` is only the name that it is reported under. */
export async function scanSource(
  text: string,
  language: Language | "header",
  options: SourceScanOptions & { readonly path?: string } = {},
): Promise<ScanResult> {
  checkOptions(options);
  const parsed = await parseSource(text, language);
  const alone = async (): Promise<Setting> =>
    new Setting({ libraryFiles: await readLibraries(options.libraries ?? []) });
  return collect(options, alone, async (plan, collector) =>
    collector.add(options.path ?? "<source>", analyseParsed(parsed, plan)),
  );
}

/** Feeds a collector with the analysis of every file, or `only` of those with some paths. */
type Pass = (plan: Plan, collector: Collector, only?: ReadonlySet<string>) => Promise<void>;

/** The top N are known only once all are scored, so a second pass over their files explains them. */
async function collect(options: SourceScanOptions, surround: () => Promise<Setting>, pass: Pass): Promise<ScanResult> {
  const plan = await resolvePlan(options, surround, floorOf(options));
  const collector = new Collector(plan.model, options);
  await pass(plan, collector);
  const result = collector.result();
  const lowest = result.functions.at(-1);
  if (options.top === undefined || !lowest) return result;
  const explained = new Collector(plan.model, options);
  await pass({ ...plan, floor: lowest.score }, explained, new Set(result.functions.map(({ path }) => path)));
  return { ...result, functions: explained.result().functions };
}

function floorOf({ all, top }: Selection): number | undefined {
  if (top !== undefined) return EXPLAIN_NONE;
  return all ? 0 : undefined;
}

async function resolvePlan(
  options: SourceScanOptions,
  surround: () => Promise<Setting>,
  floor?: number,
): Promise<Plan> {
  const { model: choice = DEFAULT_MODEL, threshold } = options;
  const model = typeof choice === "string" ? await loadModel(choice) : choice;
  const explainer = await explainerFor(model, options.explainer);
  return { model, explainer, threshold, floor, setting: readsFacts(model) ? await surround() : undefined };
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
