import { expect, test } from "vitest";
import { parseSource } from "../../../src/code/source/parse.js";
import { runCli } from "../../support/cli.js";
import { makeTree } from "../../support/tree.js";

const AFTER = "int after(int a) { return a; }";

test.each([
  ["c", "/* a note", "(comment)"],
  ["c", "#if 0", "(#if)"],
  ["c", "#ifdef A", "(#ifdef)"],
  ["header", "#ifndef A\n#elif 0", "(#ifndef)"],
  ["cpp", 'auto text = R"(a;', "(string)"],
  ["java", "/** a note", "(comment)"],
  ["java", 'String text = """', "(string)"],
] as const)("in %s, an unclosed %j is reported, and the code after it is read", async (language, opening, name) => {
  for (const lineEnd of ["\n", "\r\n", "\r"]) {
    const text = `int before() { return 0; }\n${opening}\n;\n${AFTER}\n`.replaceAll("\n", lineEnd);
    const { functions, skipped } = await parseSource(text, language);
    expect(functions.map((found) => found.name)).toEqual(["before", "after"]);
    expect(skipped).toEqual([{ name, line: 2, reason: expect.stringContaining("never closed") }]);
  }
});

test("what is closed is not reported, and stays hidden", async () => {
  const text = `#if 0\n${AFTER}\n#endif\n/* ${AFTER} */\nchar *a = "/*"; // /*\n/*\n#if\n*/`;
  expect(await parseSource(text, "c")).toMatchObject({ functions: [], skipped: [] });
});

test("a file full of unclosed comments gets a few reports", async () => {
  expect((await parseSource("/* a\n".repeat(100_000), "c")).skipped).toHaveLength(20);
});

test("an unclosed initialiser leaves the functions after it", async () => {
  const { functions } = await parseSource(`int a[] = {1, 2;\n${AFTER}`, "c");
  expect(functions.map(({ name }) => name)).toEqual(["after"]);
});

test("a strict scan fails on it, also from the cache", () => {
  const root = makeTree({ "a.c": `#if 0\n${AFTER}\n` });
  for (const _ of ["fresh", "cached"]) {
    const { status, stderr } = runCli(["scan", ".", "--strict"], root);
    expect(stderr).toMatch(/a\.c.*never closed/);
    expect(status).toBe(2);
  }
});
