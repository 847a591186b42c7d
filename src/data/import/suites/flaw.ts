import type { Declaration } from "./outline.js";
import { COMMENT, masked, STRING } from "./text.js";

const FLAW = /\bFLAW\b/;
const COMMENTS = new RegExp(`${STRING}|${COMMENT}`, "g");
/** What may stand between a comment and the statement that it is about. */
const LEAD_IN = /(?:\s+|\{|(?:try|else|do|finally)\b|#.*)*/y;

/**
 * The offset in `code` of its sink: the statement of the last FLAW comment, or the last call that leads to such a
 * comment in `used`. A comment on something missing, such as a `free`, has no statement, so an earlier one counts.
 */
export function findSink(code: string, used: readonly Declaration[]): number | undefined {
  const bare = masked(code);
  const offsets: number[] = [];
  let lastResort: number | undefined;
  for (const { 0: piece, index } of code.matchAll(COMMENTS)) {
    if (piece[0] !== "/" || !FLAW.test(piece)) continue;
    const lineStart = code.lastIndexOf("\n", index) + 1;
    const trailed = bare.slice(lineStart, index).search(/\w/);
    LEAD_IN.lastIndex = index;
    LEAD_IN.test(bare);
    if (trailed >= 0) offsets.push(lineStart + trailed);
    else if (/[^;}]/.test(bare[LEAD_IN.lastIndex] ?? "}")) offsets.push(LEAD_IN.lastIndex);
    else lastResort = bare.slice(0, index).search(/\w\W*$/);
  }
  const leads = leadingNames(used);
  for (const [, pointer, target] of bare.matchAll(/\(\*(\w+)\)\s*\([^)]*\)\s*=\s*(\w+)/g)) {
    if (leads.has(target)) leads.add(pointer);
  }
  if (leads.size > 0) for (const { 0: name, index } of bare.matchAll(/\w+/g)) if (leads.has(name)) offsets.push(index);
  return offsets.length > 0 ? Math.max(...offsets) : lastResort;
}

/** The words whose use runs a flawed statement. */
function leadingNames(used: readonly Declaration[]): Set<string> {
  const leads = new Set<string>();
  for (let before = -1; before < leads.size; ) {
    before = leads.size;
    for (const { kind, name, comment, text, names } of used) {
      const calls = kind === "function" && [...leads].some((lead) => names.has(lead));
      if (calls || FLAW.test(comment + text)) leads.add(name.startsWith("~") ? "delete" : name);
    }
  }
  return leads;
}
