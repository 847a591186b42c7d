import type { Declaration } from "./outline.js";
import { COMMENT, masked, STRING } from "./text.js";

const FLAW = /\bFLAW\b/;
/** Such a comment is about some other weakness than the case's. */
const INCIDENTAL = /\bINCIDENTAL\b/;
const COMMENTS = new RegExp(`${STRING}|${COMMENT}`, "g");
/** What may stand between a comment and the statement that it is about, such as the declaration of a loop's counter. */
const LEAD_IN = /(?:\s+|\{|(?:try|else|do|finally)\b|#.*|(?:int|size_t) [hijk];)*/y;
/** The head of a loop, or of a test that calls nothing. The flawed access is in its body. */
const HEAD = /(?:for|while) ?\(.*\)\s*\{|if ?\([^()]*\)\s*\{/y;
/** A comment on reading from a socket stands where the socket is opened. */
const OPENS_SOCKET = /\w+ = socket\(/y;
const RECEIVES = /\w+ = recv\(/g;
const LEAVES_UNSET = /(?:not|n't) initialize (\w+)/;

function endOfMatch(pattern: RegExp, text: string, from: number): number | undefined {
  pattern.lastIndex = from;
  return pattern.test(text) ? pattern.lastIndex : undefined;
}

/** The statements that a comment at `index` is about, as offsets in the code without comments. */
function statementsOfComment(bare: string, comment: string, index: number): number[] {
  const lineStart = bare.lastIndexOf("\n", index) + 1;
  const trailed = bare.slice(lineStart, index).search(/\w/);
  if (trailed >= 0) return [lineStart + trailed];
  const offsets: number[] = [];
  for (let from: number | undefined = index; from !== undefined; ) {
    const start: number = endOfMatch(LEAD_IN, bare, from) ?? from;
    if (/[;}]/.test(bare[start] ?? "}")) break;
    RECEIVES.lastIndex = start;
    const isReading = /\bRead\b/.test(comment) && endOfMatch(OPENS_SOCKET, bare, start) !== undefined;
    offsets.push((isReading ? RECEIVES.exec(bare)?.index : undefined) ?? start);
    from = endOfMatch(HEAD, bare, start);
  }
  const unset = LEAVES_UNSET.exec(comment)?.[1];
  if (offsets.length > 0 || unset === undefined) return offsets;
  const mentions = [...bare.slice(0, index).matchAll(new RegExp(`\\b${unset}\\b`, "g"))];
  return mentions.slice(-1).map((mention) => mention.index);
}

/**
 * The offsets in `code` of its flawed statements, in order: those that its FLAW comments are about, and the calls that
 * lead to such a comment in `used`. The last does the harm. A comment on a missing `free` or the like has no statement.
 */
export function findFlaws(code: string, used: readonly Declaration[]): number[] {
  const bare = masked(code);
  const offsets: number[] = [];
  const lastResort: number[] = [];
  for (const { 0: piece, index } of code.matchAll(COMMENTS)) {
    if (piece[0] !== "/" || !FLAW.test(piece)) continue;
    const found = statementsOfComment(bare, piece, index);
    if (!INCIDENTAL.test(piece)) offsets.push(...found);
    lastResort.push(found[0] ?? bare.slice(0, index).search(/\w\W*$/));
  }
  const leads = leadingNames(used);
  const pointers = [...bare.matchAll(/\(\*(\w+)\)\s*\([^)]*\)\s*=\s*(\w+)/g)].filter((match) => leads.has(match[2]));
  for (const [, pointer] of pointers) leads.add(pointer);
  for (const { 0: name, index } of bare.matchAll(/\w+/g)) {
    const declaresPointer = pointers.some((match) => index >= match.index && index < match.index + match[0].length);
    if (leads.has(name) && !declaresPointer) offsets.push(index);
  }
  return offsets.length > 0 ? offsets.sort((a, b) => a - b) : lastResort.slice(-1);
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
