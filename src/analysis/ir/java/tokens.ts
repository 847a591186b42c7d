/** Java's tokens. A `\uXXXX` escape is read before all else, so it can end a comment or spell a name. */
import type { Token } from "../../../code/source/syntax.js";
import { type Lexed, lex } from "../../../code/source/tokens/lexer.js";
import { PackedRun } from "./packed-run.js";

const ESCAPE = /\\\\|\\u+([0-9a-fA-F]{4})/g;
const LINE_END = /\r\n?|\n/g;

const plainly: WeakMap<PackedRun, Pick<Lexed, "unclosed" | "gaps">> = new WeakMap();

function hasEscapes(text: string): boolean {
  return text.includes("\\u");
}

export function tokenListOf(text: string): Token[] {
  return hasEscapes(text) ? unescapedTokens(text) : lex(text, "java").tokens;
}

export function tokensOf(text: string): PackedRun {
  if (hasEscapes(text)) return new PackedRun(unescapedTokens(text));
  const lexed = lex(text, "java");
  const run = new PackedRun(lexed.tokens);
  plainly.set(run, { unclosed: lexed.unclosed, gaps: lexed.gaps });
  return run;
}

/** What the lexer made of the text of these tokens, unless they have been rewritten. The text is read only if needed. */
export function lexedFor(run: PackedRun, read: () => string): Lexed | undefined {
  const rest = plainly.get(run);
  return (
    rest && {
      ...rest,
      tokens: run.unpacked(),
      directives: [],
      get text() {
        return read();
      },
    }
  );
}

/** Each keeps the place that it has in the file as written. */
function unescapedTokens(text: string): Token[] {
  const shifts: { after: number; by: number }[] = [];
  let lost = 0;
  const plain = text.replace(ESCAPE, (whole: string, code: string | undefined, offset: number) => {
    if (code === undefined) return whole;
    const after = offset - lost;
    lost += whole.length - 1;
    shifts.push({ after, by: lost });
    return String.fromCharCode(Number.parseInt(code, 16));
  });
  const starts = [0];
  while (LINE_END.test(text)) starts.push(LINE_END.lastIndex);
  let [passed, line] = [0, 1];
  return lex(plain, "java").tokens.map((token) => {
    while (passed < shifts.length && shifts[passed].after < token.offset) passed++;
    if (passed === 0) return token;
    const offset = token.offset + shifts[passed - 1].by;
    while (line < starts.length && starts[line] <= offset) line++;
    const endLine = line + token.endLine - token.line;
    return { kind: token.kind, text: token.text, offset, line, endLine, column: offset - starts[line - 1] + 1 };
  });
}

const ESCAPED: Readonly<Record<string, string>> = { n: "\n", r: "\r", t: "\t", b: "\b", f: "\f", s: " ", "\n": "" };

/** What a string, a text block or a character stands for. */
export function textOf(literal: string): string {
  const inner = literal.startsWith('"""')
    ? literal.slice(3, -3).replace(/^\s*?\n|^[ \t]+/gm, "")
    : literal.slice(1, -1);
  if (!inner.includes("\\")) return inner;
  return inner.replace(/\\([0-3]?[0-7]{1,2}|.)/gs, (_, code: string) =>
    /^[0-7]/.test(code) ? String.fromCharCode(Number.parseInt(code, 8)) : (ESCAPED[code] ?? code),
  );
}

export function numberOf(literal: string): { value: number; type: string } {
  const digits = literal.replaceAll("_", "").toLowerCase();
  const isWhole = /^0x[^p]*$|^0b|^\d+l?$/.test(digits);
  if (!isWhole) return { value: Number.parseFloat(digits), type: digits.endsWith("f") ? "float" : "double" };
  const value = Number(digits.replace(/l$/, "").replace(/^0(?=\d)/, "0o"));
  return digits.endsWith("l") ? { value, type: "long" } : { value: value | 0, type: "int" };
}
