import { keyOf } from "./entries.js";

/** What indexing learns of one file. */
export interface FileEntries {
  /** From the root, with forward slashes. */
  readonly path: string;
  readonly contentHash: number;
  readonly declared: Int32Array;
  readonly assigned: Int32Array;
}

/** Which of a project's files declare each name. It lies in shared memory, so every thread reads the one copy. */
export interface ProjectIndex {
  readonly root: string;
  /** The files' paths in order, as UTF-8, each followed by a NUL. */
  readonly paths: Uint8Array;
  readonly contentHashes: Float64Array;
  readonly pathHashes: Int32Array;
  /** Sorted. Each packs a key, a file's number and a flag. */
  readonly entries: Float64Array;
}

/** A file's number and a flag take the 21 bits that a double has left beside a key. */
export const KEY_STEP: number = 2 ** 21;
export const MOST_FILES: number = KEY_STEP / 2 - 1;
/** Stands for any file, in the entries that say only that a name is assigned somewhere. */
export const ANY_FILE: number = MOST_FILES;

function shared(bytes: number): SharedArrayBuffer {
  return new SharedArrayBuffer(bytes);
}

export function buildIndex(root: string, given: readonly FileEntries[]): ProjectIndex {
  const files = given.toSorted((a, b) => (a.path < b.path ? -1 : 1));
  const assigned = new Set<number>();
  for (const file of files) for (const key of file.assigned) assigned.add(key);
  const count = files.reduce((sum, { declared }) => sum + declared.length, assigned.size);
  const entries = new Float64Array(shared(8 * count));
  let at = 0;
  for (const [number, { declared }] of files.entries()) {
    for (const entry of declared) entries[at++] = (entry & ~1) * KEY_STEP + 2 * number + (entry & 1);
  }
  for (const key of assigned) entries[at++] = key * KEY_STEP + 2 * ANY_FILE;

  const text = Buffer.from(files.map(({ path }) => `${path}\0`).join(""));
  const index = {
    root,
    paths: new Uint8Array(shared(text.length)),
    contentHashes: new Float64Array(shared(8 * files.length)),
    pathHashes: new Int32Array(shared(4 * files.length)),
    entries: entries.sort(),
  };
  index.paths.set(text);
  index.contentHashes.set(files.map(({ contentHash }) => contentHash));
  index.pathHashes.set(files.map(({ path }) => keyOf("properties", path)));
  return index;
}

/** The first place whose entry is at least `entry`. */
export function placeOf({ entries }: ProjectIndex, entry: number): number {
  let low = 0;
  let high = entries.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (entries[middle] < entry) low = middle + 1;
    else high = middle;
  }
  return low;
}
