import { truncateSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { languageOfPath, parseFile } from "../../../src/code/source/files.js";
import { MAX_FILE_BYTES } from "../../../src/code/source/limits.js";
import { parseLoneFunction, parseSource } from "../../../src/code/source/parse.js";
import { makeTree } from "../../support/tree.js";
import { LANGUAGES } from "./snippets.js";
import { headOf, headsIn, nodesOf, show } from "./support.js";

describe("lone functions", () => {
  test.each([
    ["header", "read_all(struct file *f, size_t n)\n{ return n; }", "read_all(f, n)"],
    ["header", "*find(char *key) { return key; }", "find(key)"],
    ["header", "Reader::read(int n) const { return n; }", "Reader::read(n)"],
    ["header", "Reader(int n) : n_(n) { }", "Reader(n)"],
    ["header", "int f(int a) override { delete p; }", "f(a)"],
    ["header", "#endif\nint f(int a) {\n#ifdef X\nreturn a; }", "f(a)"],
    ["java", "@Override public int size(List<T> all) { return new S() { int n() { return 1; } }.n(); }", "size(all)"],
    ["java", "size(int n) throws E { return n; }", "size(n)"],
  ] as const)("%s: %j", async (language, text, head) => {
    const found = await parseLoneFunction(text, language);
    expect(found && headOf(found)).toBe(head);
  });

  test.each(["", "int f(int a);", "/* int f() {} */"])("%j holds none", async (text) => {
    expect(await parseLoneFunction(text, "header")).toBeUndefined();
  });
});

test.each([
  ["int f(int new, int class) { return new + class; }", "c"],
  ["struct s { int private; }; int f(struct s *this) { return this->private; }", "c"],
  ["class A { int f() { return 1; } };", "cpp"],
  ["template <typename T> T f(T t) { return t; }", "cpp"],
  ["int f(int *p) { for (int n : {1, 2}) *p += n; }", "cpp"],
])("the header %j is %s", async (text, language) => {
  expect(await parseSource(text, "header")).toMatchObject({ language, functions: [{ parse: "full" }] });
});

describe("damage", () => {
  test.each(LANGUAGES)("%s: marks one function as partial, and keeps its other statements", async (language) => {
    const { functions } = await parseSource("int f(int a) { g(a); a = = ] a; h(a); }\nint k() {}", language);
    expect(functions.map(headOf)).toEqual(["f(a) partial", "k()"]);
    expect(show(functions[0].body)).toMatch(/^\{\(call g a\) .+ \(call h a\)\}$/);
  });

  test("a body that is never closed costs no later function", async () => {
    expect(await headsIn("int f(int a) { if (a) { g(); }\nint k(int b) { h(); }", "c")).toEqual([
      "f(a) partial",
      "k(b)",
    ]);
  });

  test("code under a head that is not recognised is kept", async () => {
    expect(await headsIn("SCANNER { if (a) return 1; }", "c")).toEqual(["SCANNER() partial"]);
  });
});

test("names resolve to the nearest declaration, with its type", async () => {
  const [found] = (await parseSource("void f(const char *s) { { int s[2]; s; } s; }", "c")).functions;
  expect(nodesOf(found.body).flatMap((node) => (node.kind === "name" ? [node.variable] : []))).toMatchObject([
    { storage: "local", type: { base: "int", dimensions: 1 } },
    { storage: "parameter", type: { base: "char", pointers: 1, constant: true } },
  ]);
});

test("an initialiser block's brace is its signature", async () => {
  const [found] = (await parseSource("class A {\n{ f(); } }", "java")).functions;
  expect(found).toMatchObject({ startLine: 2, signature: { first: 0, last: 0 } });
});

describe("limits", () => {
  test.each(LANGUAGES)("%s: a chain of 1,400 `else if` arms parses", async (language) => {
    expect(await headsIn(`void f() { ${"if (a) g(); else ".repeat(1400)} h(); }`, language)).toEqual(["f()"]);
  });

  test.each(LANGUAGES)("%s: code just within the depth limit does not exhaust the stack", async (language) => {
    const bodies = [`${"for (;;) ".repeat(490)} g();`, `x = a${" + a".repeat(1470)};`, `a${".f()".repeat(730)};`];
    for (const body of bodies) expect(await headsIn(`void f() { ${body} }`, language)).toEqual(["f()"]);
  });

  test.each([
    ["nested more than 500 levels deep", `${"{".repeat(2000)}${"}".repeat(2000)}`],
    ["nested more than 500 levels deep", `g(${"(".repeat(20_000)}1${")".repeat(20_000)});`],
    ["longer than 1000000 tokens", ";".repeat(1_000_000)],
  ])("skips only the function that is %s", async (reason, body) => {
    const { functions, skipped } = await parseSource(`void g() {}\nvoid f() { ${body} }`, "c");
    expect(functions.map(headOf)).toEqual(["g()"]);
    expect(skipped).toEqual([{ name: "f", line: 2, reason }]);
  });

  test.each([
    ["c", "#if A\n"],
    ["cpp", "namespace a {"],
    ["java", "class A {"],
  ] as const)("%s: refuses a file that nests %j too deeply", async (language, opening) => {
    await expect(parseSource(opening.repeat(300), language)).rejects.toThrow("nested more than 200 levels deep");
  });
});

describe("files", () => {
  test("the extension gives the language, in either case", () => {
    const names = ["a.c", "a.H", "a.C", "a.CPP", "A.java", "a.py"];
    expect(names.map(languageOfPath)).toEqual(["c", "header", "header", "cpp", "java", undefined]);
  });

  test.each([
    ["UTF-8 with a BOM", Buffer.from("\ufeff#if A\nint f() {}\n#endif")],
    ["UTF-16", Buffer.from("\ufeff// é\r\nint f() {}", "utf16le")],
    ["Latin-1", Buffer.from("// é\rint f() {}", "latin1")],
  ])("reads %s", async (_, bytes) => {
    const { functions } = await parseFile(join(makeTree({ "a.c": bytes }), "a.c"));
    expect(functions).toMatchObject([{ name: "f", startLine: 2, parse: "full" }]);
  });

  test.each([
    ["binary.c", "binary file"],
    ["huge.c", "larger than 32 MB"],
    ["folder.c", "not a regular file"],
    ["missing.c", "cannot be read"],
  ])("refuses %s", async (name, reason) => {
    const root = makeTree({ "binary.c": "a\0b", "huge.c": "", "folder.c/a": "" });
    truncateSync(join(root, "huge.c"), MAX_FILE_BYTES + 1);
    await expect(parseFile(join(root, name))).rejects.toThrow(reason);
  });
});
