import { describe, expect, it } from "vitest";
import { parseLoneFunction, parseSource } from "../../../../src/code/source/parse.js";
import type { Language } from "../../../../src/code/source/syntax.js";
import { TokenMasker } from "../../../../src/research/factors/detectors.js";
import { maskersOf, PathFinder, type PathLimits, type Reading } from "../../../../src/research/factors/syntax/paths.js";
import { type Element, elementsOf } from "../../../../src/research/factors/syntax/tree.js";

const parse = async (code: string, language: Language) => (await parseLoneFunction(code, language)) ?? expect.fail();

describe("the deck's Figure 6", () => {
  const CODE = `public void action(int data) throws Throwable {
    /* POTENTIAL FLAW: a comment */
    HashMap intHashMap = new LinkedHashMap(data);
  }`;
  const SPECIFIER = "public void specifier↑-type-name↓";
  const DECLARATION = "hashmap inthashmap name↑-type↑-decl-name↓";
  const CALL = "linkedhashmap data name↑-call-argument_list↓-argument↓-expr↓-name↓";
  const graphOf = async (limits: Partial<PathLimits> = {}) =>
    new PathFinder({ window: 10, longest: 8, words: 100, ...limits }).graphOf(await parse(CODE, "java"));
  async function shown(limits?: Partial<PathLimits>, masked?: string, reading: Reading = "branch") {
    const { words, from, to, routes } = await graphOf(limits);
    const all = routes.flatMap((route, at) =>
      maskersOf(route, reading).some((one) => one === masked)
        ? []
        : `${words[from[at]]} ${words[to[at]]} ${route.label}`,
    );
    return [SPECIFIER, DECLARATION, CALL].filter((path) => all.includes(path));
  }

  it("has its tokens and paths", async () => {
    expect((await graphOf()).words.join(" ")).toBe(
      "public void action int data throws throwable hashmap inthashmap new linkedhashmap",
    );
    expect(await shown()).toEqual([SPECIFIER, DECLARATION, CALL]);
  });

  it("loses the second path when decl is masked", async () => {
    expect(await shown({}, "decl")).toEqual([SPECIFIER, CALL]);
  });

  it("loses more when a construct counts anywhere on a path", async () => {
    expect(await shown({}, "type")).toEqual([DECLARATION, CALL]);
    expect(await shown({}, "type", "anywhere")).toEqual([CALL]);
  });

  it("keeps to the limits", async () => {
    expect(await shown({ longest: 6 })).toContain(CALL);
    expect(await shown({ longest: 5 })).toEqual([SPECIFIER, DECLARATION]);
    expect(await shown({ words: 3 })).toEqual([SPECIFIER]);
    const { from, to } = await graphOf({ window: 1, words: 5 });
    expect([...from].map((node, at) => Math.abs(node - to[at]))).toEqual(new Array(8).fill(1));
  });
});

it.each<[Language, string, string]>([
  ["c", "if (a) b(); else if (x) c();", "if_stmt elseif condition expr name"],
  ["c", "if (x) b(); else if (a) c();", "if_stmt if condition expr name"],
  ["java", "assert x > 0;", "assert expr name"],
  ["c", "if (a) b(); else x++;", "if_stmt else block block_content expr_stmt expr name"],
  ["c", "do a(); while (x);", "do condition expr name"],
  ["c", "for (int i = x; i; i--);", "for control init decl init expr name"],
  ["c", "for (;; x++);", "for control incr expr name"],
  ["c", "switch (a) { case x: break; }", "switch block block_content case expr name"],
  ["c", "char b[x];", "decl_stmt decl name index expr name"],
  ["c", "a->b[x].c = 0;", "expr_stmt expr name index expr name"],
  ["c", "return a ? 1 + x * 2 : 0;", "return expr ternary then expr name"],
  ["c", "return sizeof(x);", "return expr sizeof argument_list argument expr name"],
  ["c", "x: return;", "label name"],
  ["cpp", "std::x a;", "decl_stmt decl type name name"],
  ["cpp", "throw new x(1);", "throw expr new call name"],
  ["cpp", "a = [](int x) {};", "expr_stmt expr lambda parameter_list parameter decl name"],
  ["java", "final x a = 1;", "decl_stmt decl type name"],
  ["java", "for (String s : x) {}", "for control init decl range expr name"],
  ["java", "a(1).x();", "expr_stmt expr call name"],
  ["java", "a.x();", "expr_stmt expr call name name"],
  ["java", "try {} catch (A | x e) {}", "try catch parameter_list parameter decl type name"],
  ["java", "try {} finally { return x; }", "try finally block block_content return expr name"],
])("places x as srcML's elements in %s: %s", async (language, body, expected) => {
  const source = await parse(`void f() { ${body} }`, language);
  const tags: string[] = [];
  let at: Element | undefined = elementsOf(source)[source.tokens.findIndex(({ text }) => text === "x")];
  for (; at; at = at.parent) tags.unshift(at.tag);
  expect(tags.join(" ")).toBe(`function block block_content ${expected}`);
});

it("tells a static initialiser from a method", async () => {
  const { functions } = await parseSource("class A { static { x(); } static void f() {} }", "java");
  expect(functions.map((source) => elementsOf(source).at(-1)?.parent?.parent?.tag)).toEqual(["static", "function"]);
});

it("masks the names and literals under a construct, up to their own statement", async () => {
  const code = 'int f(int n) { if (n > 8) g("a" "b", n); return n; }';
  const masker = new TokenMasker(code, await parse(code, "c"));
  expect(masker.without(new Set(["if"]))).toBe('int f(int n) { if (masked9_ > masked11_) g("a" "b", n); return n; }');
  expect(masker.without(new Set(["argument"]))).toBe("int f(int n) { if (n > 8) g(masked15_ , masked18_); return n; }");
  expect(masker.without(new Set())).toBe(code);
  expect(masker.occurring).not.toContain("block");
});

it("reads a fragment whose first token is already in its body", async () => {
  const source = await parse("INDENT\nif (a) { x(); }", "c");
  expect(source.body.first).toBe(0);
  expect(new PathFinder({ window: 10, longest: 8, words: 100 }).graphOf(source).words).toContain("x");
});
