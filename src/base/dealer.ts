/** Hands a job's items out to threads, in chunks. Thread 0 is the calling one. */
export interface Dealer<Item> {
  readonly chunks: number;
  take(thread: number): Item[] | undefined;
  /** Hands out no more. */
  stop(): void;
}

/** Keeps the items' order. Only a chunk of one item exceeds `limit`. */
function runsOf<Item>(items: readonly Item[], sizeOf: (item: Item) => number, limit: number): Item[][] {
  const chunks: Item[][] = [];
  let filled = Number.POSITIVE_INFINITY;
  for (const item of items) {
    if (filled + sizeOf(item) > limit) {
      chunks.push([]);
      filled = 0;
    }
    chunks[chunks.length - 1].push(item);
    filled += sizeOf(item);
  }
  return chunks;
}

/** Largest items first. Only a chunk of one item exceeds `limit`. */
export function chunksOf<Item>(items: readonly Item[], sizeOf: (item: Item) => number, limit: number): Item[][] {
  return runsOf(
    items.toSorted((a, b) => sizeOf(b) - sizeOf(a)),
    sizeOf,
    limit,
  );
}

/**
 * Workers take chunks from the largest item down. The calling thread takes them from the smallest up, so that it is
 * useful while they start, soon free to feed them, and the least likely to meet an item that exhausts memory.
 */
export function dealBySize<Item>(items: readonly Item[], sizeOf: (item: Item) => number, limit: number): Dealer<Item> {
  const queue = chunksOf(items, sizeOf, limit);
  return {
    chunks: queue.length,
    take: (thread) => (thread === 0 ? queue.pop() : queue.shift()),
    stop: () => void queue.splice(0),
  };
}

/** An item of this many chunks' size would keep the other threads waiting, if it came last. */
const CHUNKS_PER_GIANT = 16;

/**
 * Each thread works through a run of neighbours. One that has none left takes the far half of the longest run. Workers
 * start with the largest items, which might exhaust the calling thread's memory.
 */
export function dealInRuns<Item>(items: readonly Item[], sizeOf: (item: Item) => number, limit: number): Dealer<Item> {
  const largest = items.reduce((best, item) => (sizeOf(item) > sizeOf(best) ? item : best), items[0]);
  const isGiant = (item: Item): boolean => item === largest || sizeOf(item) > CHUNKS_PER_GIANT * limit;
  const giants = dealBySize(items.filter(isGiant), sizeOf, limit);
  const chunks = runsOf(
    items.filter((item) => !isGiant(item)),
    sizeOf,
    limit,
  );
  const runs = new Map<number, Item[][]>([[0, chunks]]);
  function neighbour(thread: number): Item[] | undefined {
    if (!runs.get(thread)?.length) {
      const longest = [...runs.values()].reduce((best, run) => (run.length > best.length ? run : best), []);
      runs.set(thread, longest.splice(Math.floor(longest.length / 2)));
    }
    return runs.get(thread)?.shift();
  }
  return {
    chunks: giants.chunks + chunks.length,
    take: (thread) => (thread === 0 ? (neighbour(0) ?? giants.take(0)) : (giants.take(thread) ?? neighbour(thread))),
    stop: () => {
      giants.stop();
      runs.clear();
    },
  };
}
