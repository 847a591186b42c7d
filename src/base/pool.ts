import { createRequire } from "node:module";
import { availableParallelism } from "node:os";
import { setImmediate as nextTurn } from "node:timers/promises";
import type { Piscina } from "piscina";
import { addressSpaceLimit } from "./address-space.js";
import { dealBySize, dealInRuns } from "./dealer.js";
import { messageOf, UserError } from "./errors.js";

/** Gives one result per item, in order. What it throws ends the job, so an item's own failure should be a result. */
export type Work<Item, Context, Result> = (items: readonly Item[], context: Context) => Promise<Result[]>;

/** Items, context and results are copied between threads, so they are plain data. */
export interface Job<Item, Context, Result> {
  readonly items: readonly Item[];
  readonly context: Context;
  /** What the calling thread runs. */
  readonly work: Work<Item, Context, Result>;
  /** The path of a built module whose default export is `serve` of the same work, or threads that are loading it. */
  readonly worker: string | Workers;
  /** The most threads to work on it, counting the calling one if it does. */
  readonly threads: number;
  /** The calling thread only hands out the work. While it is at a slow item itself, all workers run dry. */
  readonly delegatesAll?: boolean;
  /** An item's cost, in the unit of the next two. */
  readonly sizeOf: (item: Item) => number;
  /** How much to hand out at once. */
  readonly chunkSize: number;
  /** Items that are near in the list share work, so they go to one thread. */
  readonly keepsNeighbours?: boolean;
  /** The work is last called with no items, on one thread after another, to save what that thread has gathered. */
  readonly hasEnding?: boolean;
  /** How much work repays starting a thread. */
  readonly sizePerThread: number;
  /** Called once for each item that did not crash, in no fixed order. */
  readonly onResult: (item: Item, result: Result) => void;
  /** Called for an item that ended its worker even when run alone. */
  readonly onCrash: (item: Item, reason: string) => void;
}

export interface Request<Item, Context> {
  readonly items: readonly Item[];
  readonly context: Context;
}

/** Errors travel as replies, so that a rejected task always means a dead worker. */
export type Reply<Result> = { readonly results: Result[] } | { readonly error: string; readonly isUserError: boolean };

/** A worker holds its next chunk already, as the calling thread may be busy when it finishes one. */
const CHUNKS_PER_WORKER = 2;

/** What Node 20 and 22 give each thread. Node 24 gives four times as much, which every worker soon fills. */
const YOUNG_HEAP_MEGABYTES = 48;

/** The addresses that each thread reserves for compiled code. V8's own choice soon exhausts a `ulimit -v`. */
const CODE_MEGABYTES = 64;

/** What a thread needs of a limited address space. */
const BYTES_PER_THREAD = 2 ** 30;

/** Each thread has its own parsers and model, so memory, not cores, is what limits a large machine. */
export function defaultThreads(): number {
  return Math.min(availableParallelism(), 8, Math.max(1, Math.floor(addressSpaceLimit() / BYTES_PER_THREAD) - 2));
}

/**
 * Turns work into a worker module's default export. Await it at the top level, which makes the pool import the module
 * and not `require` it: under a loader such as tsx, `require` makes second copies of modules that hold state.
 */
export async function serve<Item, Context, Result>(
  work: Work<Item, Context, Result>,
): Promise<(request?: Request<Item, Context>) => Promise<Reply<Result>>> {
  let previous: Promise<unknown> = Promise.resolve();
  return async (request) => {
    // With no request, the caller only wanted the module loaded.
    if (!request) return { results: [] };
    const { items, context } = request;
    // One chunk at a time: the second only waits here.
    const reply = previous
      .then(() => work(items, context))
      .then(
        (results) => ({ results }),
        (error: unknown) => ({ error: messageOf(error), isUserError: error instanceof UserError }),
      );
    previous = reply;
    return reply;
  };
}

export async function runJob<Item, Context, Result>(job: Job<Item, Context, Result>): Promise<void> {
  const dealer = (job.keepsNeighbours ? dealInRuns : dealBySize)(job.items, job.sizeOf, job.chunkSize);
  const size = job.items.reduce((sum, item) => sum + job.sizeOf(item), 0);
  const threads = Math.min(job.threads, dealer.chunks, Math.ceil(size / job.sizePerThread));
  const own = job.delegatesAll && threads > 1 ? 0 : 1;
  const count = threads - own;
  const workers = typeof job.worker === "string" ? new Workers(job.worker) : job.worker;
  const suspects: Item[] = [];

  function deliver(items: readonly Item[], results: readonly Result[]): void {
    for (const [index, item] of items.entries()) job.onResult(item, results[index]);
  }

  async function workHere(): Promise<void> {
    for (let items = dealer.take(0); items; items = dealer.take(0)) {
      deliver(items, await job.work(items, job.context));
      await nextTurn();
    }
    if (job.hasEnding) await job.work([], job.context);
  }

  /** Returns the reason if the worker died. */
  async function send(pool: Piscina, items: readonly Item[]): Promise<string | undefined> {
    let reply: Reply<Result>;
    try {
      reply = await pool.run({ items, context: job.context }, { filename: workers.filename });
    } catch (error) {
      return messageOf(error);
    }
    if ("error" in reply) throw reply.isUserError ? new UserError(reply.error) : new Error(reply.error);
    deliver(items, reply.results);
    return undefined;
  }

  async function feed(pool: Piscina, thread: number): Promise<void> {
    for (let items = dealer.take(thread); items; items = dealer.take(thread)) {
      if ((await send(pool, items)) !== undefined) suspects.push(...items);
    }
  }

  try {
    if (count < 1) return await workHere();
    const pools = workers.atLeast(count);
    const lanes = Array.from({ length: Math.min(count * CHUNKS_PER_WORKER, dealer.chunks - own) }, (_, at) =>
      feed(pools[at % count], 1 + (at % count)),
    );
    await Promise.all(own > 0 ? [...lanes, workHere()] : lanes);
    // A crash takes the worker's other items with it. Running them one by one blames only the cause.
    for (const item of suspects) {
      const reason = await send(pools[0], [item]);
      if (reason !== undefined) job.onCrash(item, reason);
    }
    if (job.hasEnding) for (const pool of pools.slice(0, count)) await send(pool, []);
  } finally {
    dealer.stop();
    await workers.stop();
  }
}

/** Threads for one job. They can start before it is known, and load their module while the caller prepares it. */
export class Workers {
  /** One for each thread, since a pool does not say which of its threads gets a task. */
  private readonly pools: Piscina[] = [];

  constructor(readonly filename: string) {}

  start(count: number): void {
    // The pool's own way to load a module ahead leaves later tasks waiting for ever if the module fails to load.
    for (const pool of this.atLeast(count)) pool.run(undefined, { filename: this.filename }).catch(() => {});
  }

  atLeast(count: number): readonly Piscina[] {
    // An `import()` would not finish while the calling thread is busy.
    const { Piscina }: typeof import("piscina") = createRequire(import.meta.url)("piscina");
    while (this.pools.length < count) {
      const pool = new Piscina({
        minThreads: 1,
        maxThreads: 1,
        concurrentTasksPerWorker: CHUNKS_PER_WORKER,
        recordTiming: false,
        resourceLimits: { maxYoungGenerationSizeMb: YOUNG_HEAP_MEGABYTES, codeRangeSizeMb: CODE_MEGABYTES },
      });
      // A worker that dies while idle is replaced, and has lost nothing.
      this.pools.push(pool.on("error", () => {}));
    }
    return this.pools;
  }

  async stop(): Promise<void> {
    await Promise.all(this.pools.splice(0).map((pool) => pool.destroy()));
  }
}
