import { writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { loadModel } from "../../../src/learning/detectors/model.js";
import { SHORTEST_REVISED_FILE } from "../../../src/scan/pipeline/revision.js";
import { scan, scoresByLanguage } from "../../../src/scan/scan.js";
import { makeTree } from "../../support/tree.js";

const PADDING = `/*${" ".repeat(SHORTEST_REVISED_FILE)}*/\n`;
const lens = await loadModel("lens");

const PROJECT = {
  "main.c": `#include "near.h"
#define SIZE 8
int limit = 4;
static int zero(void) { return 0; }
int divide(int a) { return a / zero(); }
void fill(int i) { char b[SIZE]; b[limit] = 0; b[OFFSET] = 1; }
void field(struct box *p) { p->data[5] = 0; }
int remote(int a) { return a / far(); }
int guarded(int a) { int b;
#ifdef A
  a++;
#endif
  b = 1;
  return b; }
int later(int a) { return a / missing(); }
void alone(int a) { use(a); }
`,
  "far.c": "int far(void) { return 1; }\nint unused(void) { return 2; }\n",
  "near.h": "#define OFFSET 2\n#define OTHER 3\nstruct box { char data[8]; int size; };\n",
  "other.h": "#define OFFSET 20\n",
};

/** A project with a cache. `edit` checks the next scan against one without, and names the functions it assessed. */
async function project(files = PROJECT) {
  const texts = { ...files };
  const [root, cache] = [makeTree({}), makeTree()];
  const write = (name) => writeFileSync(join(root, name), texts[name] + PADDING);
  async function rescan() {
    const names = [];
    const assess = (graphs) => names.push(...graphs.map(({ source }) => source.name)) >= 0 && lens.assess(graphs);
    const scores = await scoresByLanguage([root], { root, cache, model: { ...lens, assess } });
    const expected = await scoresByLanguage([root], { root, model: lens });
    for (const language of ["c", "cpp", "java"]) expect(scores[language].sort()).toEqual(expected[language].sort());
    return names.sort();
  }
  function edit(name, from, to) {
    texts[name] = texts[name].replace(from, to);
    write(name);
    return rescan();
  }
  Object.keys(texts).forEach(write);
  await rescan();
  return { edit, root, cache };
}

const EVERY_OTHER = ["alone", "divide", "field", "fill", "guarded", "later", "remote", "zero"];
const EDITS = [
  ["comments and layout", "main.c", "#define SIZE", "\n/* moved */\n#define SIZE", []],
  ["one body", "main.c", "use(a)", "use(a + 1)", ["alone"]],
  ["a body that another function followed", "main.c", "return 0", "return 7", ["divide", "zero"]],
  ["a body that another file followed", "far.c", "return 1", "return 0", ["far", "remote"]],
  ["a body that no one followed", "far.c", "return 2", "return 3", ["unused"]],
  ["a new function", "far.c", "int unused", "int added(void) { return 5; }\nint unused", ["added"]],
  ["a moved #endif", "main.c", "#endif\n  b = 1;", "  b = 1;\n#endif", ["guarded"]],
  ["a macro that no one uses", "near.h", "OTHER 3", "OTHER 4", []],
  ["a macro of the file", "main.c", "SIZE 8", "SIZE 2", EVERY_OTHER],
  ["a macro that gains parameters", "near.h", "OFFSET 2", "OFFSET(a) a", EVERY_OTHER],
  ["a field", "near.h", "data[8]", "data[2]", EVERY_OTHER],
  ["an include", "main.c", "near.h", "other.h", EVERY_OTHER],
  ["a first assignment to a global", "main.c", "int a) { use(", "int a) { limit = a; use(", EVERY_OTHER],
  [
    "a definition for a name that had none",
    "main.c",
    "int later",
    "static int missing(void) { return 0; }\nint later",
    [...EVERY_OTHER, "missing"].sort(),
  ],
];

test.each(EDITS)("what is analysed again after %s", async (_, name, from, to, expected) => {
  const { edit } = await project();
  expect(await edit(name, from, to)).toEqual(expected);
});

test("any run of edits, and their undoing, gives the scores of a scan with no cache", async () => {
  const steps = fc.array(fc.tuple(fc.constantFrom(...EDITS), fc.boolean()), { minLength: 4, maxLength: 8 });
  await fc.assert(
    fc.asyncProperty(steps, async (run) => {
      const { edit } = await project();
      for (const [[, name, from, to], isUndone] of run) {
        await edit(name, from, to);
        if (isUndone) await edit(name, to, `${from} `);
      }
    }),
    { numRuns: 8 },
  );
});

test("a space that turns a macro's parameters into its value reaches the callers in other files", async () => {
  const far = "#define x 99\n#define F(x)\nint far(void) { return F; }\n";
  const { edit } = await project({ ...PROJECT, "far.c": far });
  expect(await edit("far.c", "F(x)", "F (x)")).toContain("remote");
});

test("a function that was taken over still depends on what it read", async () => {
  const { edit } = await project();
  await edit("main.c", "use(a)", "use(a + 1)");
  expect(await edit("far.c", "return 1", "return 0")).toEqual(["far", "remote"]);
  expect(await edit("near.h", "OFFSET 2", "OFFSET 30")).toEqual(EVERY_OTHER);
});

test("lines move with an edit above, for findings and for functions that were taken over", async () => {
  const flaw = "void serve(int fd) { char line[64]; recv(fd, line, 63, 0); system(line); }\n";
  const [root, cache] = [makeTree({ "a.c": `int one(void) { return 1; }\n${flaw}${PADDING}` }), makeTree()];
  await scan([root], { root, cache, top: 5 });
  writeFileSync(join(root, "a.c"), `\n\nint one(void) {\n return 1; }\n${flaw}${PADDING}`);
  const report = await scan([root], { root, cache, top: 5 });
  expect(report).toEqual(await scan([root], { root, top: 5 }));
  expect(report.functions).toMatchObject([
    { name: "serve", findings: [{ line: 5 }] },
    { name: "one", startLine: 3, endLine: 4 },
  ]);
});

test("a method's facts do not depend on the methods before it", async () => {
  const texts = [
    "struct A { int f() { return use(helper); } };",
    "struct B { int g() { auto call = helper; return 1 / call(); } };",
  ];
  const scoreOfG = async (text) => {
    const root = makeTree({ "a.cpp": text, "b.cpp": "int B::helper() { return 0; }" });
    return (await scan([root], { root, all: true })).functions.find(({ name }) => name === "g").score;
  };
  expect(await scoreOfG(texts.join("\n"))).toBe(await scoreOfG(texts[1]));
});
