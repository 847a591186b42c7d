/** What is known of a string: its constant parts, with a mark for each part that is not known. */

export const UNSEEN = "\ue000";
/** An unseen path, which ends with no separator. */
export const UNSEEN_PATH = "\ue001";
/** Stands between the elements of a list. */
export const NEXT_ELEMENT = "\ue002";

const MARKED = /[\ue000-\ue002]/;
const [HEAD, TAIL, LONGEST_CONSTANT] = [100, 80, 2000];

export function isConstant(text: string | undefined): text is string {
  return text !== undefined && !MARKED.test(text);
}

/** The rules look at the two ends of a long text. */
export function concatenated(first: string, second: string): string {
  const text = first.endsWith(UNSEEN) && second.startsWith(UNSEEN) ? first + second.slice(1) : first + second;
  const isShort = text.length <= HEAD + TAIL + 1 || (text.length <= LONGEST_CONSTANT && isConstant(text));
  return isShort ? text : text.slice(0, HEAD) + UNSEEN + text.slice(-TAIL);
}

export function eitherText(a: string | undefined, b: string | undefined): string | undefined {
  if (a === b || a === undefined || b === undefined) return a === b ? a : undefined;
  let [start, end] = [0, 0];
  const shortest = Math.min(a.length, b.length);
  while (start < shortest && a[start] === b[start] && a[start] !== UNSEEN) start++;
  while (end < shortest - start && a.at(-end - 1) === b.at(-end - 1) && a.at(-end - 1) !== UNSEEN) end++;
  return start + end === 0 ? undefined : a.slice(0, start) + UNSEEN + a.slice(a.length - end);
}

/** The quote that is open at the end of a query, a page or a script. */
export function openQuoteOf(before: string): string | undefined {
  return /(?:^|[\s=(,>:+[\ue000])(['"])[^'"]*$/.exec(before.replace(/(?<=^|[\s=(,>:+[])('[^']*'|"[^"]*")/g, "0"))?.[1];
}

const TAGS = `a b blockquote body br button center dd div dt em fieldset font form h[1-6] hr html i iframe img input label
  li link meta nav ol option p pre script select small span strong sup td textarea th title tr ul`;
const MARKUP = new RegExp(`<(${TAGS.replace(/\s+/g, "|")})[\\s>/]|\\s(href|src|style|onclick)=["']`, "i");

/** Whether a text has the tags of a page, or an attribute that only they have. */
export function isMarkup(text: string): boolean {
  return (text.includes("<") || text.includes("=")) && MARKUP.test(text);
}

/** Whether what follows can no longer choose a URL's host. */
export function fixesHost(before: string): boolean {
  const rest = before.replace(/^\s*([a-z][a-z0-9+.:-]*|\ue000):\/\/|^\/\//i, "");
  return rest === before ? /^\/[^/\\]|[?#&]|=$|^[^/:]+\//.test(before) : /^[^/]+\/|[?#&]/.test(rest);
}

const contexts: Map<string, string> = new Map();
const MOST_CONTEXTS = 5000;

/** Texts of one context make what follows them equally dangerous. */
export function contextOf(before: string): string {
  let context = contexts.get(before);
  if (context === undefined) {
    if (contexts.size > MOST_CONTEXTS) contexts.clear();
    context =
      before === ""
        ? ""
        : `${openQuoteOf(before)} ${fixesHost(before)} ${before.includes(NEXT_ELEMENT)} ${isMarkup(before)}`;
    contexts.set(before, context);
  }
  return context;
}
