import type { FileIndex } from "./file-index.js";
import { KEPT, type Kind, keyOf, MOST_BUCKETS } from "./keys.js";

/** A hash table from keys to files. Plain data, whose arrays threads share without a copy. */
export interface ProjectIndex {
  /** In the order of their paths. A file is known by its position here. */
  readonly files: readonly Omit<FileIndex, "keys">[];
  /** Where each bucket starts in `entries`, counted in pairs, and where the last one ends. */
  readonly buckets: Int32Array;
  /** Pairs of a key's low bits and a file. */
  readonly entries: Int32Array;
}

const KEYS_PER_BUCKET = 8;

function sharedArray(length: number): Int32Array {
  return new Int32Array(new SharedArrayBuffer(length * Int32Array.BYTES_PER_ELEMENT));
}

export function linkIndex(unordered: readonly FileIndex[]): ProjectIndex {
  const files = unordered.toSorted((a, b) => (a.path < b.path ? -1 : 1));
  const total = files.reduce((sum, { keys }) => sum + keys.length, 0);
  const mask = Math.min(MOST_BUCKETS, 2 ** Math.ceil(Math.log2(total / KEYS_PER_BUCKET + 1))) - 1;
  const buckets = sharedArray(mask + 2);
  const entries = sharedArray(2 * total);
  for (const { keys } of files) for (let at = 0; at < keys.length; at++) buckets[(keys[at] / KEPT) & mask]++;
  for (let bucket = 1; bucket < buckets.length; bucket++) buckets[bucket] += buckets[bucket - 1];
  for (let file = files.length - 1; file >= 0; file--) {
    const { keys } = files[file];
    for (let at = 0; at < keys.length; at++) {
      const slot = 2 * --buckets[(keys[at] / KEPT) & mask];
      entries[slot] = keys[at];
      entries[slot + 1] = file;
    }
  }
  const kept = files.map(({ path, dialect, outline, includes, stored, bases }) => ({
    path,
    dialect,
    outline,
    includes,
    stored,
    bases,
  }));
  return { files: kept, buckets, entries };
}

/** The files that may say this of a name, in order. */
export function filesWith({ buckets, entries }: ProjectIndex, kind: Kind, name: string): number[] {
  const key = keyOf(kind, name);
  const kept = key | 0;
  const bucket = (key / KEPT) & (buckets.length - 2);
  const files: number[] = [];
  for (let at = buckets[bucket]; at < buckets[bucket + 1]; at++)
    if (entries[2 * at] === kept) files.push(entries[2 * at + 1]);
  return files;
}
