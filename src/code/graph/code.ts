import type { Token } from "../source/syntax.js";
import type { FunctionGraph, GraphNode } from "./types.js";

const TIGHT_BEFORE = new Set([")", "]", "[", ",", ";", ".", "::"]);
const TIGHT_AFTER = new Set(["(", "[", ".", "::", "!", "~", "@"]);
const SIGNS = new Set(["*", "&", "-", "+", "++", "--"]);
const SPACED_KEYWORDS = new Set("if for while switch catch goto return throw case yield synchronized".split(" "));
const TYPE_WORDS = new Set("void char short int long float double signed unsigned bool const auto".split(" "));

/** A node's own tokens. */
export function tokensOf(graph: FunctionGraph, node: GraphNode): Token[] {
  const tokens: Token[] = [];
  for (const { first, last } of node.spans) {
    for (let index = first; index <= last; index++) tokens.push(graph.source.tokens[index]);
  }
  return tokens;
}

/** A node's text on one line. Its spacing comes from the tokens alone, not from the file's layout. */
export function codeOf(graph: FunctionGraph, node: GraphNode): string {
  const tokens = tokensOf(graph, node);
  const java = graph.source.language === "java";
  const declared = new Set(
    node.expressions.map((part) => part.kind === "declarator" && graph.source.tokens[part.variable.token]),
  );
  let code = "";
  for (let index = 0; index < tokens.length; index++) {
    const labelEnd = node.kind === "case" && tokens[index].text === ":";
    const pointerName = declared.has(tokens[index]) && SIGNS.has(tokens[index - 1]?.text);
    if (index > 0 && !labelEnd && !pointerName && isSpaced(tokens, index, java)) code += " ";
    code += tokens[index].text;
  }
  return code.replace(/\s*[\r\n]\s*/g, " ");
}

function isSpaced(tokens: readonly Token[], index: number, java: boolean): boolean {
  const [before, { text }] = [tokens[index - 1], tokens[index]];
  if (TIGHT_BEFORE.has(text) || TIGHT_AFTER.has(before.text)) return false;
  if (text === "->" || before.text === "->") return java;
  if (SIGNS.has(before.text) && !endsOperand(tokens[index - 2])) return before.text === text && text !== "*";
  if (text === "(" || text === "++" || text === "--") return !endsOperand(before) && before.text !== "sizeof";
  return true;
}

function endsOperand(token: Token | undefined): boolean {
  if (!token) return false;
  if (token.kind === "punctuation") return [")", "]", "++", "--"].includes(token.text);
  return !SPACED_KEYWORDS.has(token.text) && !TYPE_WORDS.has(token.text);
}
