import type { Token } from "../../code/source/syntax.js";

const HEADS = new Set(["if", "while", "for", "switch", "catch", "synchronized"]);
const ALONE = new Set(["else", "do"]);
/** What stands before the brace of an initialiser. */
const BEFORE_VALUES = new Set(["=", "return", "(", ","]);

/** Java's `new int[] {` starts values, and C++'s `[&] {` a lambda. */
function startsValues(tokens: readonly Token[], at: number): boolean {
  return BEFORE_VALUES.has(tokens[at - 1]?.text) || (tokens[at - 1]?.text === "]" && tokens[at - 4]?.text === "new");
}

/** The first and last lines of each statement that has several. The head of an `if` or a loop is one by itself. */
export function wrappedStatements(tokens: readonly Token[]): [number, number][] {
  const spans: [number, number][] = [];
  /** How many brackets were open at each block around this one, as at a lambda among arguments. */
  const outer: number[] = [];
  let [start, depth] = [0, 0];
  function endAt(last: number): void {
    if (start <= last && tokens[start].line < tokens[last].endLine)
      spans.push([tokens[start].line, tokens[last].endLine]);
    start = last + 1;
  }
  for (const [at, { text, line }] of tokens.entries()) {
    const next = tokens[at + 1];
    if (text === "(" || text === "[" || (text === "{" && startsValues(tokens, at))) depth++;
    else if (text === "{" && depth > 0 && tokens[at - 1].text === "{") depth++;
    else if (text === "{" || (text === "}" && depth === 0)) {
      endAt(at - 1);
      start = at + 1;
      if (text === "{") outer.push(depth);
      depth = text === "{" ? 0 : (outer.pop() ?? 0);
    } else if (text === ")" || text === "]" || text === "}") {
      depth = Math.max(0, depth - 1);
      // A macro may be called with no semicolon.
      const isLast = next?.line > line && (next.kind === "identifier" || next.kind === "keyword");
      if (depth === 0 && text === ")" && (HEADS.has(tokens[start].text) || isLast)) endAt(at);
    } else if (text === ";" && (depth === 0 || tokens[start].text !== "for")) {
      // The arms of an `#if` may each open a bracket.
      depth = 0;
      endAt(at);
    } else if (
      depth === 0 &&
      (ALONE.has(text) || (text === ":" && (at === start + 1 || tokens[start].text === "case")))
    )
      endAt(at);
  }
  return spans;
}
