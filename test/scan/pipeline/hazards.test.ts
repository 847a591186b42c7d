import { copyFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { CHECKERS } from "../../../src/analysis/checkers/index.js";
import { WEAKNESSES } from "../../../src/analysis/weaknesses.js";
import { shortHash } from "../../../src/base/digest.js";
import { packagePath } from "../../../src/base/package.js";
import { loadModel } from "../../../src/learning/detectors/model.js";
import { Workspace } from "../../../src/lsp/workspace.js";
import { explain } from "../../../src/scan/explain/explain.js";
import { mergeShards } from "../../../src/scan/findings/merge.js";
import { BYTES_PER_THREAD } from "../../../src/scan/pipeline/parallel.js";
import { scan, scanSource, writeBaseline } from "../../../src/scan/scan.js";
import { placesOf, SHELL } from "../../support/team.js";
import { makeTree } from "../../support/tree.js";

const QUIET = "int quiet(char *to, char *from, int n) {\n  memcpy(to, from, n * 4);\n  return to[n];\n}\n";
const LEAK = "int f(int n) {\n  char *p = malloc(8);\n  if (n) return 1;\n  free(p);\n  return 0;\n}\n";
const lines = (count, line) => Array.from({ length: count }, (_, at) => line(at)).join("\n");
const findingsOf = ({ functions }) => functions.flatMap(({ findings }) => findings);
const cwesOf = (result) => findingsOf(result).map(({ cwe }) => cwe);

test("every rule's CWE has a title, a severity and a fix", () => {
  expect(CHECKERS.flatMap(({ rules }) => rules).filter(({ cwe }) => !WEAKNESSES.has(cwe))).toEqual([]);
});

test("the network sees only the functions that are listed, and gives them the same score", async () => {
  const lens = await loadModel("lens");
  const assess = vi.fn(lens.assess);
  const { functions } = await scanSource(QUIET + SHELL, "c", { model: { ...lens, assess } });
  expect(assess.mock.calls.flat(2).map(({ source }) => source.name)).toEqual(["run"]);
  const ranked = await scanSource(QUIET + SHELL, "c", { top: 2 });
  expect(ranked.functions).toMatchObject([functions[0], { name: "quiet", flagged: false }]);
  expect(ranked.functions[1].statements).toHaveLength(2);
});

test("a flagged function comes before any that is not", async () => {
  const [leak, quiet] = (await scanSource(LEAK + QUIET, "c", { top: 2 })).functions;
  expect([leak.name, quiet.name]).toEqual(["f", "quiet"]);
  expect(leak.score).toBeGreaterThanOrEqual(leak.findings[0].score);
  expect(leak.statements[0].line).toBe(leak.findings[0].explanation.statements[0].line);
});

test.each([
  ["c", QUIET],
  ["java", "class A { int quiet(int[] to, int n) { return to[n]; } }"],
])("only a user's own model flags what no flaw was traced in: %s", async (language, text) => {
  const model = join(makeTree(), "own.safetensors");
  copyFileSync(packagePath("models", "lens.safetensors"), model);
  const untraced = async (options) => cwesOf(await scanSource(text, language, options)).filter((cwe) => !cwe);
  const [{ score }] = (await scanSource(text, language, { all: true })).functions;
  expect(await untraced({ threshold: score })).toEqual([]);
  expect(await untraced({ threshold: score, model })).toEqual([null]);
});

test("one flaw is one finding, however many callers reach it", async () => {
  const text = `static void fill(int s, char *c) { recv(s, c, 63, 0); }
    static void go(char *c) { system(c); }
    void first(int s) { char c[64] = ""; fill(s, c); go(c); }
    void second(int s) { char c[64] = ""; fill(s, c); go(c); }
    void third(int s) { char c[64] = ""; recv(s, c, 8, 0); go(c); }`;
  const { functions } = await scanSource(text, "c");
  const injected = functions.filter(({ findings }) => findings.some(({ cwe }) => cwe === "CWE-78"));
  expect(injected.map(({ name }) => name).sort()).toEqual(["first", "third"]);
});

test("many harmless calls do not hide a flaw behind a later one", async () => {
  const text = `static int add(int a, int b) { int t = a + b; t = t * 2; t = t ^ b; return t + 1; }
    static void run(char *c) { system(c); }
    void f(int s, int x) { char c[64];\n${lines(100, (at) => `x = add(x, ${at});`)}\nrecv(s, c, sizeof c, 0); run(c); }`;
  expect(cwesOf(await scanSource(text, "c"))).toContain("CWE-78");
});

test("many weak hazards do not crowd out a later one", async () => {
  const text = `int f(int s, int x) { char c[64];\n${lines(300, (at) => `x = x / g(${at});`)}
    recv(s, c, sizeof c, 0); system(c); return x; }`;
  expect(cwesOf(await scanSource(text, "c"))).toContain("CWE-78");
});

test.each([1, 3, 6])("in Java, input comes back through a chain of %i getters", async (depth) => {
  const getter = (at) =>
    `String g${at}(HttpServletRequest r) { return ${at ? `g${at - 1}(r)` : 'r.getParameter("a")'}; }`;
  const text = `class A {\n${lines(depth, getter)}
    void doGet(HttpServletRequest r, Statement db) { db.executeQuery("select " + g${depth - 1}(r)); } }`;
  expect(cwesOf(await scanSource(text, "java"))).toEqual(["CWE-89"]);
});

test("an internal error skips its function alone, which its caller takes as unknown code", async () => {
  const [checker] = CHECKERS;
  const { start } = checker;
  const spy = vi.spyOn(checker, "start").mockImplementation((run) => {
    if (run.name === "odd") throw new TypeError("broken");
    return start(run);
  });
  onTestFinished(() => spy.mockRestore());
  const result = await scanSource(`void odd(void) {}\n${SHELL.replace("  system", "  odd(); system")}`, "c");
  expect(result.skipped).toMatchObject([{ name: "odd", line: 1, reason: "the analysis failed on it: broken" }]);
  expect(cwesOf(result)).toEqual(["CWE-78"]);
});

test("functions that macros rule out are counted, and those past the configurations tried are skipped", async () => {
  const ruledOut = await scanSource(`#define OFF 0\n#if OFF\n${SHELL}#endif\n${QUIET}`, "c");
  expect(ruledOut).toMatchObject({ summary: { functions: 1, inactive: 1, flagged: 0 }, skipped: [] });
  const arms = lines(140, (at) => `#${at ? "elif" : "if"} KIND == ${at}\nvoid f${at}(void) {}`);
  const { summary, skipped } = await scanSource(`${arms}\n#endif\n`, "c");
  expect(skipped[0].reason).toMatch(/more configurations/);
  expect(summary.functions + skipped.length).toBe(140);
});

test("a header, and a file outside the root, are analysed within the project", async () => {
  const caller = SHELL.replace("system", "launch");
  const tree = makeTree({
    "root/launch.c": "void launch(char *c) { system(c); }",
    "root/inline.h": `static inline ${caller}`,
    "outside.c": caller.replace("run", "other"),
  });
  expect(placesOf(await scan([tree], { root: join(tree, "root") }))).toEqual(["inline.h:4", "outside.c:4"]);
});

const PROJECT = {
  "a/main.c": `#include "size.h"
void fill(void) { char b[SIZE]; b[5] = 0; keep(b); }
void twice(char *p) { release(p); free(p); }
int unchecked(void) { return find()->n; }
`,
  "a/size.h": "#define SIZE 8\nstruct item { int n; };\nstruct item *find(void);\n",
  "b/release.c": '#include "act.h"\nvoid release(char *p) { ACT(p); }\n',
  "b/act.h": "#define ACT(p) keep(p)\n",
  "c/users.c": '#include "size.h"\n',
};
const TESTED = lines(20, (at) => `int u${at}(void) { struct item *p = find(); if (!p) return 0; return p->n; }`);
const EDITS = [
  ["a header", "a/size.h", "SIZE 8", "SIZE 4", "fill"],
  ["a callee", "b/release.c", "ACT(p)", "free(p)", "twice"],
  ["a callee's macro", "b/act.h", "keep", "free", "twice"],
  ["a convention", "c/users.c", "\n", `\n${TESTED}`, "unchecked"],
];

test.each(EDITS)("an edit to %s renews a cached result", async (_, path, from, to, name) => {
  const [root, cache] = [makeTree(PROJECT), makeTree()];
  const flagged = async () => (await scan([root], { root, cache })).functions.map((listed) => listed.name);
  expect(await flagged()).toEqual([]);
  writeFileSync(join(root, path), PROJECT[path].replace(from, to));
  expect(await flagged()).toEqual([name]);
  writeFileSync(join(root, path), PROJECT[path]);
  expect(await flagged()).toEqual([]);
});

test("threads, a cache, shards, explain and the editor give what a plain scan does", async () => {
  const files = { ...PROJECT };
  for (const [, path, from, to] of EDITS) files[path] = files[path].replace(from, to);
  const padding = `/* ${"padding ".repeat(BYTES_PER_THREAD / 16)} */\n`;
  for (const path of Object.keys(files)) files[path] += padding;
  const [root, cache] = [makeTree(files), makeTree()];
  const plain = await scan([root], { root, jobs: 1 });
  expect(plain.summary.flagged).toBe(3);
  expect(await scan([root], { root, jobs: 3, cache })).toEqual(plain);
  expect(await scan([root], { root, cache, onStart: (bytes) => expect(bytes).toBe(0) })).toEqual(plain);

  const shards = [];
  for (const index of [1, 2]) {
    const report = JSON.stringify(await scan([root], { root, shard: { index, count: 2 } }));
    shards.push(join(makeTree({ "shard.json": report }), "shard.json"));
  }
  expect(mergeShards(shards)).toEqual(plain);

  const main = join(root, "a/main.c");
  const explained = (await explain(main, { root })).functions;
  for (const { name, score, findings } of plain.functions)
    expect(explained.find((each) => each.name === name)).toMatchObject({
      score,
      flagged: true,
      findings: findings.map(({ keys, ...finding }) => finding),
    });

  const gist = ({ functions }) => functions.map(({ name, score, findings }) => [name, score, findings[0].line]);
  writeFileSync(main, "");
  const editor = await Workspace.open(root, { root });
  expect(gist(await editor.check(main, files["a/main.c"], "c"))).toEqual(gist(plain));
});

test("an ignore comment at another step hides a flaw that may have moved, unless it has a finding of its own", async () => {
  const ignoring = async (text, code, comment) =>
    cwesOf(await scanSource(text.replace(code, `${code} // vulnlens-ignore ${comment}`), "c"));
  expect(await ignoring(LEAK, "malloc(8);", "CWE-401")).toEqual([]);
  expect(await ignoring(LEAK, "malloc(8);", "CWE-476")).toEqual(["CWE-401"]);
  expect(await ignoring(SHELL, "sizeof c, 0);", "CWE-78")).toContain("CWE-78");
  const thrice =
    "void f(char *p) {\nfree(p);\nputchar(*p);\n}\nvoid g(char *p, char *q) {\nfree(q);\nfree(q); free(p);\nfree(p);\n}";
  expect((await ignoring(thrice, "free(q); free(p);", "")).sort()).toEqual(["CWE-415", "CWE-416"]);
});

test("a baseline of version 1 hides a flaw that it has at another step, under a kindred CWE", async () => {
  const root = makeTree({ "a.c": "void f(void) {\n  char *p = malloc(8);\n}\n" });
  const baseline = join(root, "known.json");
  await writeBaseline([root], baseline);
  const stored = JSON.parse(readFileSync(baseline, "utf8"));
  const hidden = async (cwe, words) => {
    const { source, sink, ...flaw } = { ...stored.findings[0], cwe, statement: shortHash(words.split(" ")) };
    writeFileSync(baseline, JSON.stringify({ ...stored, schemaVersion: 1, findings: [flaw] }));
    return (await scan([root], { baseline })).summary.baselined;
  };
  expect(await hidden("CWE-775", "char * p = malloc ( 8 ) ;")).toBe(1);
  expect(await hidden("CWE-476", "char * p = malloc ( 8 ) ;")).toBe(0);
  expect(await hidden("CWE-401", "char * q = malloc ( 8 ) ;")).toBe(0);
});
