const SLOTS = 2 ** 15;
/** Longer tokens are literals that seldom come twice. */
const LONGEST_SHARED = 80;

/** By hash, the latest spelling that was seen. What it holds affects only time and memory. */
const recent: string[] = new Array(SLOTS).fill("");

/**
 * The text from `start` up to `end`. Equal tokens get one string, which maps and `===` then know by its address, and
 * which does not keep its file's whole text alive as a slice would.
 */
export function spellingOf(text: string, start: number, end: number): string {
  const length = end - start;
  if (length === 1) return text[start];
  if (length > LONGEST_SHARED) return text.slice(start, end);
  let hash = 0;
  for (let at = start; at < end; at++) hash = (hash * 33 + text.charCodeAt(at)) & (SLOTS - 1);
  const known = recent[hash];
  let same = 0;
  if (known.length === length) while (same < length && known.charCodeAt(same) === text.charCodeAt(start + same)) same++;
  // V8 keeps one copy of each property's name.
  if (same < length) recent[hash] = Object.keys({ __proto__: null, [text.slice(start, end)]: 0 })[0];
  return recent[hash];
}
