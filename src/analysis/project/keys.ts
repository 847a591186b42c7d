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

/** FNV-1a. Two names may share a key, so what is found by one is only a candidate. */
export function keyOf(kind: Kind, name: string): number {
  let hash = Math.imul(KINDS.indexOf(kind) + 1, 0x9e3779b1) ^ 0x811c9dc5;
  for (let at = 0; at < name.length; at++) hash = Math.imul(hash ^ name.charCodeAt(at), 0x01000193);
  return hash ^ (hash >>> 15);
}
