/** Where a file declares its macros, constants, variables and members. It takes only tokens, so it is a close guess. */
import type { Token } from "../../code/source/syntax.js";
import { words } from "../../code/source/tokens/keywords.js";
import type { Lexed } from "../../code/source/tokens/lexer.js";

export interface Declaration {
  readonly name: string;
  readonly first: number;
  readonly last: number;
  /** For a member: the line that opens its struct or class, and the names that this goes by. */
  readonly owner?: { readonly line: number; readonly names: string[] };
}

const RECORDS = words("struct union class interface record enum");
const AFTER_A_NAME = words("; , [ = : }");
const NO_DECLARATIONS = words("import package using friend extends implements throws");

interface Scope {
  readonly owner?: Declaration["owner"];
  readonly isEnum: boolean;
}

function macrosIn({ text, directives }: Lexed): Declaration[] {
  const lines = text.split(/\r\n?|\n/);
  return directives.flatMap(({ line, words: [keyword, name] }) => {
    let last = line;
    while (lines[last - 1]?.endsWith("\\")) last++;
    return keyword === "define" && name ? { name, first: line, last } : [];
  });
}

function scopeOpenedBy(head: readonly Token[], outer: Scope | undefined): Scope {
  const keyword = head.findLastIndex(({ text }) => RECORDS.has(text));
  if (keyword < 0) return { isEnum: false };
  const name = head[keyword + 1]?.kind === "identifier" ? [head[keyword + 1].text] : [];
  // The members of a nameless struct or union are reached as its holder's.
  const owner = name.length === 0 && outer?.owner ? outer.owner : { line: head[keyword].line, names: name };
  return { owner, isEnum: head.some(({ text }) => text === "enum") };
}

/** `tokens` are those outside functions. */
export function declarationsIn(lexed: Lexed, tokens: readonly Token[]): Declaration[] {
  const found = macrosIn(lexed);
  const scopes: Scope[] = [];
  let statement: Token[] = [];
  let names: string[] = [];
  let closed: Scope | undefined;
  // Inside brackets and after an equals sign, names are used and not declared.
  let [depth, isValue] = [0, false];

  function finish({ line: last }: Token): void {
    const scope = scopes.at(-1);
    const owner = scope?.isEnum ? undefined : scope?.owner;
    if (statement.length > 0 && !statement.some(({ text }) => NO_DECLARATIONS.has(text))) {
      const end = scope?.isEnum ? statement[statement.length - 1].line : last;
      closed?.owner?.names.push(...names);
      if (!closed) for (const name of names) found.push({ name, first: statement[0].line, last: end, owner });
    }
    [statement, names, closed, isValue] = [[], [], undefined, false];
  }

  for (const [at, token] of tokens.entries()) {
    const { text, kind } = token;
    const isNested = depth > 0 || isValue;
    if (text === "(" || text === "[" || (text === "{" && isNested)) depth++;
    else if (depth > 0 && (text === ")" || text === "]" || text === "}")) depth--;
    else if (text === "{") {
      scopes.push(scopeOpenedBy(statement, scopes.at(-1)));
      [statement, names] = [[], []];
      continue;
    } else if (depth === 0 && (text === ";" || text === "}" || (text === "," && scopes.at(-1)?.isEnum))) {
      finish(token);
      if (text === "}") closed = scopes.pop();
      continue;
    } else if (depth === 0 && (text === "=" || text === ",")) isValue = text === "=";
    else if (kind === "identifier" && !isNested && AFTER_A_NAME.has(tokens[at + 1]?.text)) {
      // A struct's own tag, as in `struct list;`, declares nothing that a step could rely on.
      if (!RECORDS.has(tokens[at - 1]?.text)) names.push(text);
    }
    // In Java nothing follows a class's brace, and in C++ nothing a namespace's.
    if (closed && kind === "keyword") closed = undefined;
    if (text !== ":" || !/^(public|private|protected)$/.test(statement.at(-1)?.text ?? "")) statement.push(token);
    else statement = [];
  }
  return found;
}
