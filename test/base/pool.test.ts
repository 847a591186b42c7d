import { join } from "node:path";
import { threadId } from "node:worker_threads";
import { buildSync } from "esbuild";
import fc from "fast-check";
import { expect, test } from "vitest";
import { chunksOf, dealInRuns } from "../../src/base/dealer.js";
import { UserError } from "../../src/base/errors.js";
import { packagePath } from "../../src/base/package.js";
import { runJob, Workers } from "../../src/base/pool.js";
import { makeTree } from "../support/tree.js";

const WORKER = `
  import { threadId } from "node:worker_threads";
  import { UserError } from "./errors.js";
  import { serve } from "./pool.js";
  export default serve(async (items, { crashOn, rejectOn }) => items.map((item) => {
    if (item === crashOn) process.exit(7);
    if (item === rejectOn) throw new UserError("bad item");
    return { square: item * item, threadId };
  }));`;

const ITEMS = Array.from({ length: 30 }, (_, index) => index + 1);
const squaresOf = (items) => new Map(items.map((item) => [item, item * item]));

async function squares({ context = {}, sizePerThread = 1, source = WORKER, early = 0, delegatesAll = false }) {
  const worker = join(makeTree(), "worker.mjs");
  const stdin = { contents: source, resolveDir: packagePath("src", "base") };
  buildSync({ stdin, outfile: worker, bundle: true, format: "esm", platform: "node", packages: "external" });
  const outcome = { results: new Map(), threads: new Set(), crashes: [] };
  const workers = new Workers(worker);
  if (early > 0) workers.start(early);
  await runJob({
    items: ITEMS,
    context,
    work: async (items) => items.map((item) => ({ square: item * item, threadId })),
    worker: early > 0 ? workers : worker,
    threads: 3,
    delegatesAll,
    sizeOf: (item) => item,
    chunkSize: 60,
    sizePerThread,
    onResult: (item, result) => {
      expect(outcome.results.has(item)).toBe(false);
      outcome.results.set(item, result.square);
      outcome.threads.add(result.threadId);
    },
    onCrash: (item, reason) => outcome.crashes.push([item, reason]),
  });
  return outcome;
}

test("the caller and the workers share the items", async () => {
  const { results, threads } = await squares({});
  expect(results).toEqual(squaresOf(ITEMS));
  expect(threads.size).toBe(3);
  expect(threads).toContain(threadId);
});

test("a caller that delegates all has as many workers as threads", async () => {
  const { results, threads } = await squares({ delegatesAll: true });
  expect(results).toEqual(squaresOf(ITEMS));
  expect(threads.size).toBe(3);
  expect(threads).not.toContain(threadId);
});

test.each([false, true])("a small job starts no worker, with delegatesAll %s", async (delegatesAll) => {
  const { results, threads } = await squares({ sizePerThread: 1000, delegatesAll });
  expect(results).toEqual(squaresOf(ITEMS));
  expect([...threads]).toEqual([threadId]);
});

test("a crash costs only the item that caused it", async () => {
  const { results, crashes } = await squares({ context: { crashOn: 29 } });
  expect(crashes).toEqual([[29, "worker exited with code: 7"]]);
  expect(results).toEqual(squaresOf(ITEMS.filter((item) => item !== 29)));
});

test("an error thrown in a worker ends the job as the same kind of error", async () => {
  const error = await squares({ context: { rejectOn: 30 } }).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(UserError);
  expect(error.message).toBe("bad item");
});

test("chunks hold every item, largest first, within the limit", () => {
  fc.assert(
    fc.property(fc.array(fc.nat(50)), fc.integer({ min: 1, max: 80 }), (sizes, limit) => {
      const chunks = chunksOf(sizes, (size) => size, limit);
      expect(chunks.flat()).toEqual(sizes.toSorted((a, b) => b - a));
      for (const chunk of chunks.filter((items) => items.length !== 1)) {
        expect(chunk.reduce((sum, size) => sum + size)).toBeLessThanOrEqual(limit);
      }
    }),
  );
});

test("runs deal out every item once, and a thread's items are mostly neighbours", () => {
  fc.assert(
    fc.property(fc.integer({ min: 1, max: 500 }), fc.infiniteStream(fc.nat(3)), (count, turns) => {
      const items = Array.from({ length: count }, (_, at) => at);
      const dealer = dealInRuns(items, () => 1, 1);
      const taken = [[], [], [], []];
      for (const thread of turns) {
        const chunk = dealer.take(thread);
        if (!chunk) break;
        taken[thread].push(...chunk);
      }
      expect(taken.flat().sort((a, b) => a - b)).toEqual(items);
      const jumps = taken.flatMap((own) => own.filter((item, at) => item !== own[at - 1] + 1));
      expect(jumps.length).toBeLessThanOrEqual(4 * (2 + Math.log2(count)));
    }),
  );
});

test("threads that started early serve the job, and more join if they are too few", async () => {
  for (const early of [1, 2]) {
    const { results, threads } = await squares({ early });
    expect(results).toEqual(squaresOf(ITEMS));
    expect(threads.size).toBe(3);
  }
});

test("a worker that cannot load costs only the items that it was given", async () => {
  const { results, crashes } = await squares({ source: 'throw new Error("damaged");', early: 2 });
  expect(crashes[0][1]).toBe("damaged");
  expect(results.size + crashes.length).toBe(ITEMS.length);
});
