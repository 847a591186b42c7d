import { checkWritable } from "../base/atomic.js";
import { UserError } from "../base/errors.js";
import type { Workers } from "../base/pool.js";
import { checkShard } from "../base/shard.js";
import { loadModel } from "../detectors/model.js";
import { parseSource } from "../source/parse.js";
import type { Language } from "../source/syntax.js";
import { analyseParsed, type FileAnalysis } from "./analyse.js";
import { readBaseline, saveBaseline } from "./baseline.js";
import { changeSince, mergeBase } from "./change.js";
import { Collector } from "./collector.js";
import { analyseChange } from "./diff.js";
import { discover, type SourceFile } from "./discover.js";
import { analyseAll, scanWorkers, startEarly } from "./files.js";
import { readJson } from "./json-file.js";
import { flawsIn, type KnownFlaw } from "./known.js";
import { EXPLAIN_NONE, explainerFor, type Plan, readsFacts } from "./plan.js";
import { openSetting, readLibraries, Setting } from "./project.js";
import { commonFolder, projectFolder, repositoryOf } from "./root.js";
import { nothingScanned, scopeOf } from "./scope.js";
import { stampsOf } from "./shard-stamp.js";
import { suppressionsIn } from "./suppressions.js";
import type { ScanOptions, ScanResult, Selection, SourceScanOptions } from "./types.js";

const DEFAULT_MODEL = "lens";

/** Scans files and folders. Whatever cannot be scanned is listed in the result's `skipped`. */
export async function scan(paths: readonly string[], given: ScanOptions = {}): Promise<ScanResult> {
  const options = settle(paths, given);
  if (typeof options.baseline !== "string") return scanFiles(paths, options, () => []);
  const root = repositoryOf(commonFolder(paths)) ?? projectFolder(paths, options.root);
  const knownIn = readBaseline(options.baseline, root);
  return scanFiles(paths, options, ({ real }) => knownIn(real));
}

/** Records every finding in a baseline file, and returns the result that a scan with that file has. */
export async function writeBaseline(
  paths: readonly string[],
  output: string,
  given: Omit<ScanOptions, "baseline" | "diff" | "shard"> = {},
): Promise<ScanResult> {
  const options = settle(paths, { ...given, baseline: false, diff: undefined, shard: undefined });
  checkWritable(output);
  const baseline = new Map<string, KnownFlaw[]>();
  const result = await scanFiles(paths, options, ({ real }, analysis) => {
    const flaws = [...flawsIn(analysis).values()];
    if (flaws.length > 0) baseline.set(real, flaws);
    return flaws;
  });
  await saveBaseline(output, baseline, repositoryOf(commonFolder(paths)));
  return result;
}

type Baselined = (file: SourceFile, analysis: FileAnalysis) => readonly KnownFlaw[];

function scanFiles(paths: readonly string[], options: ScanOptions, baselined: Baselined): Promise<ScanResult> {
  const workers = scanWorkers();
  return scanWith(workers, paths, options, baselined).finally(() => workers.stop());
}

async function scanWith(
  workers: Workers,
  paths: readonly string[],
  options: ScanOptions,
  baselined: Baselined,
): Promise<ScanResult> {
  const { diff, shard, all, top } = options;
  const base = diff === undefined ? undefined : await mergeBase(diff, repositoryOf(commonFolder(paths)));
  const scope = await scopeOf(paths, options);
  const { files, found } = scope;
  // Files that need indexing are likely to need analysis, so the workers load while this thread indexes.
  function onStart(bytes: number): void {
    options.onStart?.(bytes);
    const scanned = files.reduce((sum, file) => sum + file.bytes, 0);
    if (!base) startEarly(workers, Math.min(bytes, scanned), options);
  }
  const plan = await resolvePlan(options, () => openSetting(paths, found, { ...options, onStart }), floorOf(options));
  const change =
    base && (await changeSince(base, [...found.map(({ real }) => real), ...(plan.setting?.files() ?? [])]));

  const collector = new Collector(plan.model, options);
  // With no source changed, nothing can be new.
  const isIdle = change?.before.size === 0 && change.added.size === 0 && !all && top === undefined;
  if (!isIdle) for (const entry of scope.skipped) collector.skip(entry);
  collector.leaveOut(scope.leftOut);
  const add = (file: SourceFile, analysis: FileAnalysis, preexisting?: readonly KnownFlaw[]): void =>
    collector.add(file.path, analysis, { baselined: baselined(file, analysis), preexisting });
  if (!change) await analyseAll(files, plan, options, (file, analysis) => add(file, analysis), workers);
  else if (!isIdle) await analyseChange(files, plan, change, options, add);

  const result = await explainTop(collector.result(), plan, options, (deeper, again, listed) => {
    const chosen = files.filter(({ path }) => listed.has(path));
    const quietly = { ...options, onProgress: undefined };
    return analyseAll(chosen, deeper, quietly, ({ path }, analysis) => again.add(path, analysis));
  });
  if (shard) {
    const known = typeof options.baseline === "string" ? readJson(options.baseline) : undefined;
    const stamps = stampsOf(scope, plan, [options.threshold, Boolean(all), top, base?.commit, known]);
    return { ...result, shard: { index: shard.index, count: shard.count, ...stamps, top } };
  }
  if (result.summary.files === 0 && files.length > 0 && !base) throw nothingScanned(paths, result.skipped);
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
  const suppressions = suppressionsIn(text, parsed.language);
  const pass = async (plan: Plan, collector: Collector): Promise<void> =>
    collector.add(options.path ?? "<source>", analyseParsed(parsed, plan, undefined, suppressions));
  const plan = await resolvePlan(options, alone, floorOf(options));
  const collector = new Collector(plan.model, options);
  await pass(plan, collector);
  return explainTop(collector.result(), plan, options, pass);
}

/** The top N are known only once all are scored, so a second pass over their files explains those not flagged. */
async function explainTop(
  result: ScanResult,
  plan: Plan,
  selection: Selection,
  pass: (plan: Plan, collector: Collector, paths: ReadonlySet<string>) => Promise<void>,
): Promise<ScanResult> {
  const { functions } = result;
  if (selection.top === undefined || functions.every(({ flagged }) => flagged)) return result;
  const collector = new Collector(plan.model, selection);
  await pass({ ...plan, floor: functions.at(-1)?.score }, collector, new Set(functions.map(({ path }) => path)));
  // The order is the same, since hiding a finding changes no score.
  const explained = collector.result().functions;
  return {
    ...result,
    functions: functions.map((first, at) => ({
      ...explained[at],
      ...first,
      statements: explained[at]?.statements ?? [],
    })),
  };
}

function floorOf({ all, top }: Selection): number | undefined {
  return all && top === undefined ? 0 : undefined;
}

/** The options, with the config's where they leave a choice. */
function settle(paths: readonly string[], options: ScanOptions): ScanOptions {
  if (paths.length === 0) throw new UserError("there are no paths to scan");
  checkOptions(options);
  const { config } = options;
  return {
    ...options,
    model: options.model ?? config?.model,
    explainer: options.explainer ?? config?.explainer,
    threshold: options.threshold ?? config?.threshold,
    baseline: options.baseline ?? config?.baseline,
    libraries: [...(config?.libraries ?? []), ...(options.libraries ?? [])],
  };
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
function checkOptions({ top, jobs, threshold, shard }: ScanOptions): void {
  if (shard) checkShard(shard);
  for (const [name, value] of Object.entries({ top, jobs })) {
    if (value !== undefined && !(Number.isInteger(value) && value >= 1)) {
      throw new UserError(`${name} must be a whole number of 1 or more, not ${value}`);
    }
  }
  if (threshold !== undefined && !(threshold >= 0 && threshold <= 1)) {
    throw new UserError(`threshold must be a number from 0 to 1, not ${threshold}`);
  }
}
