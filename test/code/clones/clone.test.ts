import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { cloneFunction, cloneSource } from "../../../src/code/clones/clone.js";
import { parseTransforms } from "../../../src/code/clones/transforms.js";
import { codeOf } from "../../../src/code/graph/code.js";
import type { FunctionGraph } from "../../../src/code/graph/types.js";
import type { Language } from "../../../src/code/source/syntax.js";
import { LANGUAGES, PROGRAMS, upTo } from "./support.js";

async function rewritten(number: number, body: string, language: Language) {
  const head = "void f(int a, int b, int c) {";
  const { code } = await cloneFunction(`${head}\n${body}\n}`, language, {
    transforms: [number],
    seed: 1,
    everySite: true,
  });
  return code.slice(head.length, -1).replace(/\s+/g, " ").trim();
}

describe("each transformation", () => {
  test.for<[number, string, string, Language?]>([
    [2, "for (a = 0; a < b; a++) { g(a); }", "{ a = 0; while (a < b) { g(a); a++; } }"],
    [2, "for (;;) g();", "while (true) g();", "java"],
    [3, "while (a) g();", "for (; a; ) g();"],
    [4, "do { g(); } while (a);", "{ { g(); } while (a) { g(); } }"],
    [5, "if (a) g(); else { if (b) h(); }", "if (a) g(); else if (b) h();"],
    [6, "if (a) g(); else if (b) h();", "if (a) g(); else { if (b) h(); }"],
    [
      7,
      "switch (a) { default: k(); break; case 1: g(); case 2: h(); }",
      "{ if (a == 1) { g(); h(); } else if (a == 2) { h(); } else { k(); } }",
    ],
    [8, "g(a < b, (a) == b + 1);", "g(b > a, !(b + 1 != (a)));"],
    [9, "a++; --b; c = a++;", "a = a + 1; b = b - 1; c = a++;"],
    [10, "a -= b + c;", "a = a - (b + c);"],
    [10, "a += 1.5; a += b;", "a = (int) (a + (1.5)); a = a + (b);", "java"],
    [12, "char *p = g(), q;", "char *p; p = g(); char q;"],
    [14, "a = 1; b = 2;", "b = 2; a = 1;"],
    [15, 'printf("x"); if (a) puts("y"); g();', "if (a) {} g();"],
    [15, 'std::cout << "x" << std::endl; std::cout << a;', "std::cout << a;", "cpp"],
  ])("%i rewrites %s", async ([number, before, after, language = "c"]) => {
    expect(await rewritten(number, before, language)).toBe(after);
  });

  test.for<[number, string, Language?]>([
    [1, "g(container_of(x, struct s, a)); assert(b);\n#if 0\nc = 1;\n#endif"],
    [2, "for (a = 0; a < b; a++) { CHECK(a); }"],
    [4, "do { RETRY_OR_LEAVE; } while (a);"],
    [8, "g(x < y);", "cpp"],
    [9, "_Atomic int n; n++;"],
    [9, "field++;", "java"],
    [11, "g(0); NAME(3); while (1) {}"],
    [12, "char *p CLEANUP = 0;"],
    [15, 'printf(buffer); printf("%s"); printf("%d", a);'],
  ])("%i leaves %s", async ([number, body, language = "c"]) => {
    const code = `void f(int a, int b, int c) {\n${body}\n}`;
    const clone = await cloneFunction(code, language, { transforms: [number], seed: 1, everySite: true });
    expect(clone.graph.source.parse).toBe("full");
    expect(clone).toMatchObject({ code, sites: { [number]: 0 } });
  });

  test("11 keeps the value and the suffix", async () => {
    const [, sum, offset] = /^g\(\((\d+)UL - (\d+)UL\)\);$/.exec(await rewritten(11, "g(0x10UL);", "c")) ?? [];
    expect(Number(sum) - Number(offset)).toBe(16);
  });
});

describe("origins", () => {
  test("follow statements that are moved, split and copied", async () => {
    const code =
      "void f(int n) {\nint s = 1, i;\nfor (i = 0; i < n; i++) g(i);\ndo h(); while (k());\nswitch (m()) { case 1: p(); break; }\n}";
    const { graph, original, origins, sites } = await cloneFunction(code, "c", {
      transforms: [2, 4, 7, 9, 12],
      seed: 1,
    });
    const pairs = graph.nodes
      .slice(1, -1)
      .map((node) => [
        codeOf(graph, node),
        original.nodes[origins[node.id]].kind,
        original.nodes[origins[node.id]].line,
      ]);
    expect(pairs).toEqual([
      ["int s;", "declaration", 2],
      ["s = 1;", "declaration", 2],
      ["int i;", "declaration", 2],
      ["i = 0;", "expression", 3],
      ["while (i < n)", "loop", 3],
      ["g(i);", "expression", 3],
      ["i = i + 1;", "expression", 3],
      ["h();", "expression", 4],
      ["while (k())", "loop", 4],
      ["h();", "expression", 4],
      [expect.stringContaining("__typeof__"), "switch", 5],
      [expect.stringMatching(/^if/), "case", 5],
      ["p();", "expression", 5],
    ]);
    expect(sites).toEqual({ 2: 1, 4: 1, 7: 1, 9: 1, 12: 1 });
  });

  test("survive any stack, and only junk has none", async () => {
    const code = `int f(int a, int b) { int x = 1, y = 2; t1(a);
      for (x = 0; x < a; x++) { t2(x); y += 2; } do { t3(y); } while (t4(--y));
      if (t5(a)) t6(); else if (a == b) t7(); else { if (t8(b)) y = 3; }
      switch (a) { case 1: t9(); case 2: t10(); break; default: t11(); } printf("x"); return t12(y); }`;
    const tags = (graph: FunctionGraph, id: number) => codeOf(graph, graph.nodes[id]).match(/\bt\d+\(/g);
    await fc.assert(
      fc.asyncProperty(
        fc.subarray(upTo(15)),
        fc.nat(),
        fc.constantFrom(...LANGUAGES),
        async (transforms, seed, language) => {
          const { graph, original, origins } = await cloneFunction(code, language, { transforms, seed });
          expect(graph.source.parse).toBe("full");
          expect(origins.includes(-1)).toBe(transforms.includes(13));
          origins.forEach((origin, id) => {
            expect(tags(graph, id)).toEqual(origin < 0 ? null : tags(original, origin));
          });
          for (const { id } of original.nodes) if (tags(original, id)) expect(origins).toContain(id);
        },
      ),
      { numRuns: 40, seed: 1 },
    );
  });
});

test.for(LANGUAGES)("renaming leaves the shape of every %s graph as it is", async (language) => {
  const shape = ({ nodes, edges }: FunctionGraph) => [
    nodes.map(({ kind }) => kind),
    edges.map(({ from, to, kind }) => [from, to, kind]),
  ];
  const { functions } = await cloneSource(PROGRAMS[language], language, { transforms: [1], seed: 3 });
  for (const { graph, original, origins } of functions) {
    expect(shape(graph)).toEqual(shape(original));
    expect([...origins]).toEqual(original.nodes.map(({ id }) => id));
  }
});

test("a seed fixes the clone, and a longer stack extends a shorter one", async () => {
  const code = "int f(int count) { int sum = 0; for (int i = 0; i < count; i++) sum += i * 2; return sum; }";
  const clone = (count: number, seed: number) => cloneFunction(code, "c", { transforms: upTo(count), seed });
  const all = await clone(15, 7);
  expect((await clone(15, 7)).code).toBe(all.code);
  expect((await clone(15, 8)).code).not.toBe(all.code);
  for (const count of [1, 5, 10]) {
    const shorter = await clone(count, 7);
    expect(all.sites).toMatchObject(shorter.sites);
    for (const name of shorter.code.match(/[a-z]+\d[a-z]*/g) ?? ["no new name"]) expect(all.code).toContain(name);
  }
});

test("a partly parsed function stays as it is, and text with none is refused", async () => {
  const code = "void f(int a) { a++; ) ] = = ( ; }";
  const clone = await cloneFunction(code, "c", { transforms: upTo(15), seed: 1 });
  expect([clone.graph.source.parse, clone.code]).toEqual(["partial", code]);
  await expect(cloneFunction("int x;", "c", { transforms: [1], seed: 1 })).rejects.toThrow("no function");
});

test("new lines end as the file's do", async () => {
  const options = { transforms: upTo(15), seed: 1 };
  const { code } = await cloneSource(PROGRAMS.c.replaceAll("\n", "\r\n"), "c", options);
  expect(code).toBe((await cloneSource(PROGRAMS.c, "c", options)).code.replaceAll("\n", "\r\n"));
});

test("lists of transformations", () => {
  expect(parseTransforms("7, 1,3,5-7")).toEqual([1, 3, 5, 6, 7]);
  for (const text of ["", "0", "16", "3-1", "1-999999999999", "a", "1,,2"])
    expect(() => parseTransforms(text)).toThrow();
});
