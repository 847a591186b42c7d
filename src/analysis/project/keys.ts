/** What an index can say of a name in a file. */
const KINDS = [
  "defined",
  "undefined",
  /** A macro only passes on to the name. */
  "aliased",
  "declared",
  /** A function with a body that other files can call, by its name and by `owner::name`. */
  "exported",
  "initialised",
  "assigned",
  /** A field in which a name is stored. */
  "stored",
  /** A field in which a local variable or a call's result is stored. */
  "overwritten",
  "derived",
  /** The base name of an included file that is no header. */
  "included",
  /** These four stand once for each call. */
  "tested",
  "untested",
  "released",
  "unreleased",
] as const;

export type Kind = (typeof KINDS)[number];

/** The low 32 bits of a key are kept in the index, and those above choose its bucket. */
export const KEPT: number = 2 ** 32;
export const MOST_BUCKETS: number = 2 ** 21;

/**
 * 53 bits, of two hashes like FNV-1a. With 32, one lookup in 500 would make a scan of Linux read a file in vain. Two
 * names may still share a key, so what is found by one is only a candidate.
 */
export function keyOf(kind: Kind, name: string): number {
  let low = Math.imul(KINDS.indexOf(kind) + 1, 0x9e3779b1) ^ 0x811c9dc5;
  let high = low;
  for (let at = 0; at < name.length; at++) {
    const code = name.charCodeAt(at);
    low = Math.imul(low ^ code, 0x01000193);
    high = Math.imul(high ^ (high >>> 13) ^ code, 0x5bd1e995);
  }
  return ((high ^ (high >>> 15)) & (MOST_BUCKETS - 1)) * KEPT + (low >>> 0);
}
