import { statSync } from "node:fs";
import { join } from "node:path";
import { Cache, cacheKey } from "../../base/cache.js";
import { UserError } from "../../base/errors.js";
import { packagePath } from "../../base/package.js";
import { defaultThreads, runJob } from "../../base/pool.js";
import { buildStamps } from "../../base/stamps.js";
import type { ProjectOptions } from "../types.js";

/** All that an entry depends on, apart from its file. */
export interface IndexContext {
  readonly family: "c" | "java";
  readonly root: string;
}

export interface Indexer<Entry> {
  readonly context: IndexContext;
  /** A longer file gets no entry. */
  readonly mostBytes: number;
  /** What the calling thread runs. `bytes` is the size of all that is to be indexed. */
  index(paths: readonly string[], bytes: number): Entry[];
}

const BYTES_PER_CHUNK = 512 * 1024;
const BYTES_PER_THREAD = 4 * 2 ** 20;

/** Each file's entry: from the cache if the file's state on disk is the same, or else from one of the threads. */
export async function indexAll<Entry extends { readonly path: string }>(
  paths: readonly string[],
  { context, mostBytes, index }: Indexer<Entry>,
  options: ProjectOptions,
): Promise<Entry[]> {
  const cache = options.cache === undefined ? undefined : Cache.open(options.cache);
  const key = cacheKey("project index", buildStamps().whole, JSON.stringify(context));
  const stored = new Map(cache?.get<[path: string, [state: string, entry: object]][]>(key));
  const states = new Map<string, string>();
  const entries: Entry[] = [];
  const missed: { path: string; bytes: number }[] = [];
  for (const path of paths) {
    const state = stateOf(join(context.root, path));
    if (!state || state.bytes > mostBytes) continue;
    states.set(path, state.stamp);
    const kept = stored.get(path);
    if (kept?.[0] === state.stamp) entries.push(unpacked(kept[1]) as Entry);
    else missed.push({ path, bytes: state.bytes });
  }
  if (missed.length === 0) return entries;

  const size = missed.reduce((sum, { bytes }) => sum + bytes, 0);
  options.onStart?.(size);
  await runJob<(typeof missed)[number], IndexContext, Entry>({
    items: missed,
    context,
    work: async (files) =>
      index(
        files.map(({ path }) => path),
        size,
      ),
    worker: packagePath("dist", "index.worker.js"),
    threads: options.jobs ?? defaultThreads(),
    sizeOf: ({ bytes }) => bytes,
    chunkSize: BYTES_PER_CHUNK,
    sizePerThread: BYTES_PER_THREAD,
    onResult: (_, file) => {
      entries.push(file);
      options.onIndex?.(entries.length, states.size);
    },
    // Without its declarations, other files would get wrong findings.
    onCrash: ({ path }, reason) => {
      throw new UserError(`${path} could not be indexed: ${reason}. Scan with --jobs 1, or have .gitignore name it.`);
    },
  });
  cache?.set(
    key,
    entries.map((entry) => [entry.path, [states.get(entry.path), packed(entry)]]),
  );
  return entries;
}

/** The time of the last change cannot be set back, so an edit always changes this. */
function stateOf(path: string): { stamp: string; bytes: number } | undefined {
  try {
    const stats = statSync(path);
    return stats.isFile()
      ? { stamp: `${stats.size} ${stats.mtimeMs} ${stats.ctimeMs} ${stats.ino}`, bytes: stats.size }
      : undefined;
  } catch {
    return undefined;
  }
}

function mapValues(entry: object, change: (value: unknown) => unknown): object {
  return Object.fromEntries(Object.entries(entry).map(([key, value]) => [key, change(value)]));
}

/** For JSON: each array of keys becomes a list of its one text in base64. */
function packed(entry: object): object {
  return mapValues(entry, (value) =>
    value instanceof Float64Array
      ? [Buffer.from(value.buffer, value.byteOffset, value.byteLength).toString("base64")]
      : value,
  );
}

function unpacked(entry: object): object {
  return mapValues(entry, (value) =>
    Array.isArray(value) ? new Float64Array(new Uint8Array(Buffer.from(value[0], "base64")).buffer) : value,
  );
}
