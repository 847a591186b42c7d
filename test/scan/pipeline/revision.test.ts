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
  "Main.java": `class Main {
  static final int SIZE = 8;
  static int zero() { return 0; }
  int divide(int a) { return a / zero(); }
  int fill(int i) { return i / SIZE + i / Near.OFFSET; }
  int remote(int a) { return a / Far.far(); }
  int later(int a) { return a / missing(); }
  void alone(int a) { use(a); }
}
`,
  "Far.java": "class Far {\nstatic int far() { return 1; }\nstatic int unused() { return 2; }\n}\n",
  "Near.java": "class Near {\nstatic final int OFFSET = 2;\nstatic final int OTHER = 3;\n}\n",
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
    const sorted = ({ java }) => java.map(({ network }) => network).sort();
    expect(sorted(scores)).toEqual(sorted(expected));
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

const EVERY_OTHER = ["alone", "divide", "fill", "later", "remote", "zero"];
const EDITS = [
  ["comments and layout", "Main.java", "int divide", "\n/* moved */\nint divide", []],
  ["one body", "Main.java", "use(a)", "use(a + 1)", ["alone"]],
  ["a body that another function followed", "Main.java", "return 0", "return 7", ["divide", "zero"]],
  ["a body that another file followed", "Far.java", "return 1", "return 0", ["far", "remote"]],
  ["a body that no one followed", "Far.java", "return 2", "return 3", ["unused"]],
  ["a new function", "Far.java", "static int unused", "int added() { return 5; }\nstatic int unused", ["added"]],
  ["a constant that no one uses", "Near.java", "OTHER = 3", "OTHER = 4", []],
  ["a constant of the file", "Main.java", "SIZE = 8", "SIZE = 0", EVERY_OTHER],
  ["a constant of another file", "Near.java", "OFFSET = 2", "OFFSET = 0", EVERY_OTHER],
  [
    "a definition for a name that had none",
    "Main.java",
    "int later",
    "static int missing() { return 0; }\nint later",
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

test("a function that was taken over still depends on what it read", async () => {
  const { edit } = await project();
  await edit("Main.java", "use(a)", "use(a + 1)");
  expect(await edit("Far.java", "return 1", "return 0")).toEqual(["far", "remote"]);
  expect(await edit("Near.java", "OFFSET = 2", "OFFSET = 30")).toEqual(EVERY_OTHER);
});

test("lines move with an edit above, for findings and for functions that were taken over", async () => {
  const flaw = 'void serve(HttpServletRequest r, Statement db) { db.execute(r.getParameter("q")); }\n}\n';
  const [root, cache] = [makeTree({ "A.java": `class A { int one() { return 1; }\n${flaw}${PADDING}` }), makeTree()];
  await scan([root], { root, cache, top: 5 });
  writeFileSync(join(root, "A.java"), `class A {\n\nint one() {\n return 1; }\n${flaw}${PADDING}`);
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
