const WINDOW = 100;
const BASE = 37n;
const END_OF_FILE = "\uffff";

/**
 * Each line's `primaryLocationLineHash`, as GitHub defines it: a polynomial hash, in 64 bits, of the 100 characters
 * from the line's start that are not spaces or tabs, and then how often that hash has occurred so far.
 */
export function lineHashes(text: string): string[] {
  const bare = `${text.replace(/\r\n?/g, "\n").replace(/[ \t]/g, "")}${END_OF_FILE}`;
  const counts = new Map<bigint, number>();
  let start = 0;
  return bare.split("\n").map((line) => {
    let hash = 0n;
    for (let at = start; at < start + WINDOW; at++)
      hash = BigInt.asUintN(64, hash * BASE + BigInt(at < bare.length ? bare.charCodeAt(at) : 0));
    start += line.length + 1;
    counts.set(hash, (counts.get(hash) ?? 0) + 1);
    return `${hash.toString(16)}:${counts.get(hash)}`;
  });
}
