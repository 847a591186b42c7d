import fc from "fast-check";
import { expect, test } from "vitest";
import type { Sample } from "../../../../src/research/factors/samples.js";
import { lineWith, textOf, tokensOf, typeOf } from "../../../../src/research/factors/text/tokens.js";

const sample = (code: string, more: Partial<Sample> = {}): Sample => ({
  id: "a",
  group: "a",
  split: "train",
  label: 0,
  language: "c",
  code,
  ...more,
});
const ofType = (one: Sample, type: string) =>
  tokensOf(one)
    .filter((token) => typeOf(token) === type)
    .map(textOf)
    .join(" ");

test("gives each token its type, and splits names into words", () => {
  const java = sample('readXMLFile(max_len2 >= 1, "http://a;"); // FIX: it', {
    language: "java",
    imports: "import a.B;\n",
    context: "int c;",
  });
  expect(ofType(java, "imports")).toBe("import a . b ;");
  expect(ofType(java, "code")).toBe('read xml file max len 2 >= 1 " http : / / a ; " int c');
  expect(ofType(java, "separators")).toBe("( , ) ; ;");
  expect(ofType(java, "comments")).toBe("/ / fix : it");
  expect(typeOf(tokensOf(java)[0])).toBe("imports");
});

test("reads preprocessor lines as code, but for includes and their comments", () => {
  const c = sample('#include <a.h> /* why */\n#define URL "x://y"\n#if B\n');
  expect(ofType(c, "imports")).toBe("# include < a . h >");
  expect(ofType(c, "comments")).toBe("/ * why * /");
  expect(ofType(c, "code")).toBe('# define url " x : / / y " # if b');
});

test("leaves no trace of comments, blank lines or the kind of line end in the other tokens", () => {
  const lines = fc.array(
    fc.tuple(fc.constantFrom("a = b;", "if (c) {", "}", "#endif"), fc.constantFrom("", "// x", "/* y;\n z */")),
  );
  const property = fc.property(lines, fc.constantFrom("\n", "\r\n"), (parts, end) => {
    const commented = parts.map(([code, comment]) => `${comment}${end}${code} ${comment}${end}`).join("");
    const plain = parts.map(([code]) => `${code}\n`).join("");
    expect(tokensOf(sample(commented)).filter((token) => typeOf(token) !== "comments")).toEqual(
      tokensOf(sample(plain)),
    );
  });
  fc.assert(property, { seed: 1 });
});

test("finds the line of a token of the right type", () => {
  expect(lineWith(sample("fix();\n  /* FIX: check */ a();\nb();"), "comments fix")).toBe("/* FIX: check */ a();");
});
