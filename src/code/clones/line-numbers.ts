import { lex } from "../source/tokens/lexer.js";
import type { Draft, Edit } from "./edits.js";
import type { FileFacts } from "./file.js";

/** `#line` directives that give each use of `__LINE__` the value that it had in the original. */
export function keepLineNumbers(draft: Draft, { original, language, macros, lineEnd }: FileFacts): Edit[] {
  if (language === "java" || draft.text === original || !original.includes("__LINE__")) return [];
  const before = lex(original, language);
  if (before.directives.some(({ words }) => words[0] === "line")) return [];
  const lines = new Map(before.tokens.map(({ offset, line }) => [offset, line]));
  const edits: Edit[] = [];
  let done = 0;
  const { tokens } = lex(draft.text, language);
  tokens.forEach(({ text, offset, line }, at) => {
    if (text !== "__LINE__" && !(macros.isDefined(text) && macros.expansion(text).has("__LINE__"))) return;
    const wanted = lines.get(draft.origins[offset]);
    if (wanted === undefined || line === done) return;
    done = line;
    let first = at;
    while (tokens[first - 1]?.line === line) first--;
    const start = tokens[first].offset;
    const indent = draft.text.slice(start - tokens[first].column + 1, start);
    const directive = `#line ${wanted}${lineEnd}`;
    const pieces = [/^\s*$/.test(indent) ? directive + indent : lineEnd + directive, { start, end: start + 1 }];
    edits.push({ start, end: start + 1, pieces });
  });
  return edits;
}
