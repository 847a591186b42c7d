import { readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { expect, test } from "vitest";
import { findConfig, marksText, mergeShards, readSource, scan, scanAsText, writeBaseline } from "../../../src/index.js";
import { joined } from "../../support/reports.js";
import { makeRepository, placesOf, SHELL } from "../../support/team.js";
import { makeTree } from "../../support/tree.js";

const FILE = "vulnlens.marks.json";
const named = (name) => SHELL.replace("run", name);
const THREE = { "a.c": named("a"), "b.c": named("b"), "lib/c.c": named("c") };

/** Gives each finding at a place that `marks` names its mark, as a report's export does. */
async function mark(root, marks, options = {}) {
  const result = await scan([root], options);
  const markings = result.functions.flatMap((listed) =>
    listed.findings.flatMap((finding) => {
      const [place] = placesOf({ functions: [{ ...listed, findings: [finding] }] });
      return place in marks ? [{ keys: finding.keys, mark: marks[place] }] : [];
    }),
  );
  expect(markings).toHaveLength(Object.keys(marks).length);
  writeFileSync(result.marks.path, marksText(result.marks, markings));
}

test("false and accepted findings are hidden and counted, and a real one keeps its note, when lines move too", async () => {
  const { root, write } = makeRepository(THREE);
  const real = { verdict: "real", note: "Ticket 7" };
  await mark(root, { "a.c:4": { verdict: "false" }, "b.c:4": real, "c.c:4": { verdict: "accepted" } });
  write({ "a.c": `\n\n${named("renamed")}`, "b.c": `\n${named("b").replace("{\n", "{ sync();\n")}` });
  const { functions, summary } = await scan([root]);
  expect(functions.flatMap(({ findings }) => findings)).toMatchObject([{ line: 5, mark: real }]);
  expect(summary).toMatchObject({ markedFalse: 1, accepted: 1, severities: { high: 1 } });
  expect(placesOf(await scan([join(root, "lib")]))).toEqual([]);
  const unmarked = await scan([root], { marks: false });
  expect([placesOf(unmarked).length, unmarked.marks.entries.length]).toEqual([3, 3]);
});

test("a later export keeps the marks of hidden findings, and replaces that of an edited one", async () => {
  const { root, write } = makeRepository(THREE);
  await mark(root, { "a.c:4": { verdict: "false" }, "b.c:4": { verdict: "real" }, "c.c:4": { verdict: "real" } });
  write({ "b.c": named("b").replace("system(c);", "system(c); sync();") });
  await mark(root, { "b.c:4": { verdict: "accepted" }, "c.c:4": undefined });
  const { marks } = JSON.parse(readFileSync(join(root, FILE), "utf8"));
  expect(marks.map(({ path, verdict }) => `${path} ${verdict}`)).toEqual(["a.c false", "b.c accepted"]);
});

test("a mark hides the one of two alike findings that it was given to", async () => {
  const root = makeTree({ "a.c": `#ifdef A\n${SHELL}#else\n${SHELL}#endif\n` });
  await mark(root, { "a.c:11": { verdict: "false" } });
  expect(placesOf(await scan([root]))).toEqual(["a.c:5"]);
});

test("one mark settles a flaw that callers in several files bring about, in shards too, but not a new caller's", async () => {
  const caller = (name) => `#include "io.h"\nvoid ${name}(int s) { char c[64]; get(s, c); put(c); }\n`;
  const { root, write } = makeRepository({
    "io.h": "void get(int s, char *c);\nvoid put(char *c);\n",
    "io.c": "void get(int s, char *c) { recv(s, c, 64, 0); }\nvoid put(char *c) { system(c); }\n",
    ...Object.fromEntries(["a", "b", "c"].map((name) => [`${name}.c`, caller(name)])),
  });
  const shards = [1, 2].map((index) => join(makeTree(), `${index}.json`));
  for (const [at, path] of shards.entries())
    writeFileSync(path, JSON.stringify(await scan([root], { shard: { index: at + 1, count: 2 } })));
  expect(mergeShards(shards)).toEqual(await scan([root]));
  await mark(root, { "a.c:2": { verdict: "accepted" } });
  expect(placesOf(await scan([root]))).toEqual([]);
  write({ "d.c": caller("d") });
  expect(placesOf(await scan([root]))).toEqual(["d.c:2"]);
});

test("the file is found beside the config, and a baseline leaves out what it hides", async () => {
  const root = makeTree({ ...THREE, "vulnlens.config.json": "{}" });
  const config = await findConfig([root]);
  expect(resolve((await scan([join(root, "lib")], { config })).marks.path)).toBe(join(root, FILE));
  await mark(root, { "a.c:4": { verdict: "false" } }, { config });
  const { summary } = await writeBaseline([root], join(root, "known.json"), { config });
  expect(summary).toMatchObject({ markedFalse: 1, baselined: 2 });
});

test("a change cannot hide its own finding by a mark, unless it is trusted", async () => {
  const { root, write, git, commit } = makeRepository({ "a.c": named("a") });
  write({ "b.c": named("b") });
  await mark(root, { "b.c:4": { verdict: "false" } });
  const untracked = await scan([root], { diff: "main" });
  expect(placesOf(untracked)).toEqual(["b.c:4"]);
  expect(untracked.diff.notices.map(({ path }) => resolve(path))).toEqual([join(root, FILE)]);
  git("add", "-A");
  expect(placesOf(await scan([root], { staged: true }))).toEqual(["b.c:4"]);
  expect(placesOf(await scan([root], { diff: "main", marks: join(root, FILE) }))).toEqual(["b.c:4"]);
  expect(placesOf(await scan([root], { diff: "main", trustChange: true }))).toEqual([]);
  // The base's own marks hold.
  git("rm", "--cached", "b.c");
  git("commit", "-m", "Mark");
  git("checkout", "-b", "work");
  commit();
  expect(await scan([root], { diff: "main" })).toMatchObject({ functions: [], summary: { markedFalse: 1 } });
});

test.each([
  ['"false"', '"flase"', /verdict of mark 1 is not one of real, false, accepted; did you mean "false"/],
  ['"sink"', '"snk"', /mark 1 lacks part of its finding's key/],
  ['"schemaVersion": 1', '"schemaVersion": 2', /needs a newer vulnlens/],
  ["vulnlens-marks", "vulnlens-baseline", /is not a marks file/],
])("a file with %s changed to %s is refused", async (from, to, cause) => {
  const root = makeTree({ "a.c": SHELL });
  await mark(root, { "a.c:4": { verdict: "false" } });
  writeFileSync(join(root, FILE), readFileSync(join(root, FILE), "utf8").replace(from, to));
  await expect(scan([root])).rejects.toThrow(cause);
});

test.each(["\n", "\r\n"])("a line of a marks file or baseline may be deleted or merged in, with %j", async (end) => {
  const root = makeTree(THREE);
  const baseline = join(root, "known.json");
  await writeBaseline([root], baseline);
  const hidden = { verdict: "false", note: "},\n] and }\n{" };
  await mark(root, { "a.c:4": hidden, "b.c:4": hidden, "c.c:4": hidden });
  for (const path of [baseline, join(root, FILE)]) {
    const lines = readFileSync(path, "utf8").split("\n");
    const edited = lines.filter((line) => !line.includes("lib/c.c"));
    writeFileSync(path, edited.map((line) => (line.includes('"a.c"') ? line.slice(0, -1) : line)).join(end));
  }
  const marked = await scan([root]);
  expect([placesOf(marked), marked.marks.entries]).toMatchObject([["c.c:4"], [hidden, hidden]]);
  expect(placesOf(await scan([root], { marks: false, baseline, shard: { index: 1, count: 1 } }))).toEqual(["c.c:4"]);
});

test("a Java finding says how many sources will follow it, and they do once it is marked", async () => {
  const callers = [..."abcde"].map((name) => `  void ${name}(HttpServletRequest r) { run(r.getParameter("q")); }\n`);
  const root = makeTree({
    "H.java": `class H {\n  static void run(String c) { Runtime.getRuntime().exec(c); }\n${callers.join("")}}\n`,
  });
  const unlisted = ({ functions }) => functions.flatMap(({ findings }) => findings.map((each) => each.unlisted));
  const first = await scan([root]);
  expect(unlisted(first)).toEqual([2, 2, 2]);
  expect(await joined(scanAsText(first, { readSource }))).toContain("\n  2 more sources reach the last line");
  await mark(root, Object.fromEntries(placesOf(first).map((place) => [place, { verdict: "false" }])));
  expect(unlisted(await scan([root]))).toEqual([undefined, undefined]);
});
