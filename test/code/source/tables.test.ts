import { expect, test, vi } from "vitest";
import { parseSource } from "../../../src/code/source/parse.js";
import { lex } from "../../../src/code/source/tokens/lexer.js";

vi.mock("../../../src/code/source/limits.js", async (original) => ({
  ...(await original<object>()),
  MAX_TABLE_TOKENS: 2000,
}));

const AFTER = "int after(int a, int b) { return g(a, b); }";
const ROWS = 20_000;

test.each([
  ["c", "char a[] = {", "1,", "};"],
  ["c", "struct p a[] = {", '{ .a = -1, { "b", C } },', "};"],
  ["c", "int a[][2] = {{", "[1] = 'a',", "}};"],
  ["c", "", "0x1,", ";"],
  ["c", "", "ROW(a, 1)\n", ""],
  ["cpp", "namespace n { std::vector<P> a{", "P{1, 2},", "};"],
  ["java", "class A { int[] a = {", "1,", "};"],
  ["java", "class A { String a = ", '"a" +', '"";'],
] as const)("in %s, the table %s%s keeps few tokens, and the next function is whole", async (language, ...parts) => {
  const text = `${parts[0]}${parts[1].repeat(ROWS)}${parts[2]}\n${AFTER}`;
  expect(lex(text, language).tokens.length).toBeLessThan(3500);
  const { functions, skipped } = await parseSource(text, language);
  expect(skipped).toEqual([]);
  expect(functions).toMatchObject([{ name: "after", parse: "full", parameters: { length: 2 } }]);
});

test("a function is never analysed with part of its table", async () => {
  const holding = (name: string, rows: number) => `void ${name}() { char a[] = {${"1,".repeat(rows)}}; }\n`;
  const { functions, skipped } = await parseSource(holding("small", 1000) + holding("huge", ROWS) + AFTER, "c");
  expect(functions.map(({ name }) => name)).toEqual(["small", "after"]);
  expect(functions[0].tokens.filter(({ text }) => text === "1")).toHaveLength(1000);
  expect(skipped).toEqual([{ name: "huge", line: 2, reason: expect.stringContaining("table") }]);
});

test("an enum keeps every constant", () => {
  expect(lex(`enum E {${"A,".repeat(ROWS)}};`, "c").tokens).toHaveLength(2 * ROWS + 5);
});

test("a conditional inside a table still covers its own tokens", () => {
  const rows = "1,".repeat(ROWS);
  const { tokens, directives } = lex(`int a[] = {${rows} 2\n#if A\n, 3\n#endif\n,${rows}};`, "c");
  expect(tokens.slice(directives[0].position, directives[1].position).map(({ text }) => text)).toEqual([",", "3"]);
});
