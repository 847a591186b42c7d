import fc from "fast-check";
import { expect, test } from "vitest";
import { lex } from "../../../src/code/source/tokens/lexer.js";
import { cleanRow, tidy } from "../../../src/data/import/clean.js";
import { findFlawLines } from "../../../src/data/import/linevul.js";

const MESSY =
  '/* FLAW */\r\n  int  f ( char*p )\r\n{\r\n\r\n // fix\r\n        g( "a  // b" ,p -> q [0] ) ; /* x\r\n*/ }';

test("comments, blank lines and spacing go, and literals stay", () => {
  expect(tidy(MESSY).text).toBe('int f(char * p)\n{\n\tg("a  // b", p->q[0]);\n}');
});

test("flaw lines move with their code, and those without code go", () => {
  const row = { code: MESSY, flawLines: [6, 5, 99] };
  expect(cleanRow(row, {}).row).toMatchObject({ flawLines: [3] });
  expect(cleanRow(row, { keepComments: true }).row).toMatchObject({ code: MESSY.replaceAll("\r", ""), flawLines: [6] });
});

test("directives keep their meaning", () => {
  const code = "#define A (x) /* c\n */ + 1\n #define B(x) \\\n  x##y // c\n#include <a/b.h>\nint a;";
  expect(tidy(code).text).toBe("#define A (x) \\\n+ 1\n#define B(x) \\\nx##y\n#include <a/b.h>\nint a;");
});

test("context is cleaned and tells rows apart, and imports stay on request", () => {
  const row = {
    code: "void f() {}",
    context: "int  n; // bad",
    imports: "import a.B; // c",
    language: "java" as const,
  };
  expect(cleanRow(row, {}).row).toMatchObject({ context: "int n;", imports: undefined });
  expect(cleanRow(row, { keepImports: true }).row.imports).toBe("import a.B;");
  expect(cleanRow(row, {}).bodies).not.toEqual(cleanRow({ ...row, context: "long n;" }, {}).bodies);
});

const word = fc.constantFrom(
  ...'a L R u8 if 1 .5 1e . ... -> :: * - > < / ( ) [ ] { } , ; "s" \'c\' R"(\n)"'.split(" "),
);
const gap = fc.constantFrom(" ", "\t ", " /* c */ ");
const lineEnd = fc.constantFrom("\n", "\r\n\r\n", " // c\n", " /*\n*/");

test("tidied code has the same tokens, and no trace of the layout", () => {
  const lines = fc.array(fc.array(word, { minLength: 1, maxLength: 8 }), { maxLength: 5 });
  fc.assert(
    fc.property(lines, gap, lineEnd, (words, space, end) => {
      const { text } = tidy(words.map((line) => space + line.join(space) + end).join(""));
      expect(lex(text, "cpp").tokens.map((token) => token.text)).toEqual(words.flat());
      expect(tidy(words.map((line) => line.join(" ")).join("\n")).text).toBe(text);
      expect(tidy(text).text).toBe(text);
    }),
    { seed: 1, numRuns: 500 },
  );
});

test.each([
  ["a wrong index", "  b();", "0", [3]],
  ["an index that picks among equal lines", "a();", "3", [4]],
  ["the line before", "b();/~/a();", "", [3, 4]],
  ["the line after", "a();/~/b();", "", [2, 3]],
  ["nothing to choose by", "a();", "9", [2, 4]],
  ["a line that is not there", "c();/~/", "1", []],
])("LineVul's flaw lines, with %s", (_, text, index, lines) => {
  expect(findFlawLines("{\n a();\n b();\n a();\n}", text, index)).toEqual(lines);
});
