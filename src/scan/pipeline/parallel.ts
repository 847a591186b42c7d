import { availableParallelism } from "node:os";
import { dirname } from "node:path";
import { Cache } from "../../base/cache.js";
import { packagePath } from "../../base/package.js";
import { defaultThreads, runJob, Workers } from "../../base/pool.js";
import { readSource } from "../../code/source/files.js";
import { ownDetector } from "../../learning/detectors/registry.js";
import type { SourceFile } from "../files/discover.js";
import { compareText } from "../files/order.js";
import type { ScanOptions } from "../types.js";
import type { FileAnalysis } from "./analyse.js";
import { analyseFiles, type CachedAnalysis, type FreshAnalysis, type ScanCache } from "./analyse-files.js";
import { fileKey, scanKey } from "./keys.js";
import type { Plan } from "./plan.js";
import type { SharedCodebase } from "./project.js";
import type { Lookups } from "./traced-project.js";

/** About 1,000 lines: enough for a batch of the model's, and little enough for the threads to finish together. */
const BYTES_PER_CHUNK = 32 * 1024;
/** Less than this is scanned before a new thread has loaded its parser and model. */
export const BYTES_PER_THREAD: number = 256 * 1024;
/** Up to this much source, V8 is still compiling a thread's code, and keeps a second core busy with that. */
const BYTES_WHILE_COMPILING = 6 * 2 ** 20;

/** What a worker is told of its scan. */
export interface ScanContext {
  /** A bundled model's name or a model file. */
  readonly model: string;
  readonly explainer?: string;
  readonly floor?: number;
  readonly ranksAll?: boolean;
  readonly threshold?: number;
  readonly woken?: readonly string[];
  readonly codebase?: SharedCodebase;
  /** The cache's folder. */
  readonly cache?: string;
}

export function scanWorkers(): Workers {
  return new Workers(packagePath("dist", "scan.worker.js"));
}

/** A loaded model or the caller's own explainer cannot cross threads. */
export function threadsFor(bytes: number, { model, explainer, jobs }: ScanOptions): number {
  if (typeof model === "object" || typeof explainer === "object") return 1;
  const spare = bytes > BYTES_WHILE_COMPILING ? Infinity : Math.ceil(availableParallelism() / 2);
  return Math.min(jobs ?? Math.min(defaultThreads(), spare), Math.max(1, Math.ceil(bytes / BYTES_PER_THREAD)));
}

/** In a smaller scan, the calling thread's head start and the tokens that it kept from indexing count for more. */
function delegatesAll(bytes: number): boolean {
  return bytes > BYTES_WHILE_COMPILING;
}

/** Starts the workers that this much source will need. */
export function startEarly(workers: Workers, bytes: number, options: ScanOptions): void {
  const threads = threadsFor(bytes, options);
  if (threads > 1) workers.start(delegatesAll(bytes) ? threads : threads - 1);
}

/** Gives each file's analysis to `onFile`, in no fixed order: from the cache, or else from one of the threads. */
export async function analyseAll(
  files: readonly SourceFile[],
  plan: Plan,
  options: ScanOptions,
  onFile: (file: SourceFile, analysis: FileAnalysis, dependencies?: Lookups) => void,
  workers: Workers = scanWorkers(),
): Promise<void> {
  // The caller's own code has no hash to key its results by, and lives on this thread alone.
  const hasOwnCode = typeof options.explainer === "object" || ownDetector(plan.model.name) !== undefined;
  const cache = options.cache === undefined || hasOwnCode ? undefined : Cache.open(options.cache);
  const scanCache = cache && { cache, scanKey: scanKey(plan) };
  const model = typeof options.model === "string" ? options.model : plan.model.name;
  let done = 0;
  function record(file: SourceFile, { analysis, dependencies }: CachedAnalysis): void {
    onFile(file, analysis, dependencies);
    options.onProgress?.(++done, files.length);
  }

  const missed: SourceFile[] = [];
  for (const file of files) {
    const cached = scanCache && (await lookUp(scanCache, file, plan));
    if (cached) record(file, cached);
    else missed.push(file);
  }
  const bytes = missed.reduce((sum, file) => sum + file.bytes, 0);
  options.onStart?.(bytes);
  const threads = hasOwnCode ? 1 : threadsFor(bytes, options);
  await runJob<SourceFile, ScanContext, FreshAnalysis>({
    // Each thread summarises for itself the callees that it needs, and a folder's files need much the same.
    items: missed.sort((a, b) => compareText(dirname(a.real), dirname(b.real)) || compareText(a.real, b.real)),
    keepsNeighbours: true,
    hasEnding: true,
    context: {
      model,
      explainer: plan.explainer?.name,
      floor: plan.floor,
      ranksAll: plan.ranksAll,
      threshold: plan.threshold,
      woken: plan.woken,
      codebase: threads > 1 ? plan.codebase?.share() : undefined,
      cache: cache && options.cache,
    },
    work: (chunk) => analyseFiles(chunk, plan, scanCache),
    worker: workers,
    threads,
    delegatesAll: delegatesAll(bytes),
    sizeOf: (file) => file.bytes,
    chunkSize: BYTES_PER_CHUNK,
    sizePerThread: BYTES_PER_THREAD,
    onResult: (file, fresh) => {
      const { key, ...kept } = fresh;
      if (key) cache?.set(key, kept);
      record(file, kept);
    },
    onCrash: (file, reason) => record(file, { analysis: { failure: `its worker crashed: ${reason}` } }),
  }).finally(() => cache?.close());
}

/** A file that cannot be read is a miss, and its analysis gives the reason. */
async function lookUp(
  { cache, scanKey: scan }: ScanCache,
  file: SourceFile,
  { codebase }: Plan,
): Promise<CachedAnalysis | undefined> {
  const text = file.text ?? (await readSource(file.path).catch(() => undefined));
  const kept =
    text === undefined
      ? text
      : cache.get<CachedAnalysis>(fileKey(scan, file.language, text, codebase?.pathOf(file.real)));
  const used = kept?.dependencies;
  return !used || codebase?.satisfies(file.language, used) ? kept : undefined;
}
