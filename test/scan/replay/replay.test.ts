import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { Repository } from "../../../src/base/git.js";
import type { ListedFix } from "../../../src/data/mine/fix-list.js";
import { encodeModel, readModel } from "../../../src/learning/detectors/model-file.js";
import { replayFixes } from "../../../src/scan/replay/replay.js";
import { Replayer } from "../../../src/scan/replay/replayer.js";
import { expectError, runCli } from "../../support/cli.js";
import { makeTree } from "../../support/tree.js";
import { makeRepository } from "./support.js";

const twice = (name: string) => `void ${name}(char *p) {\n  drop(p);\n  drop(p);\n}\n`;
const once = (name: string) => `void ${name}(char *p) {\n  drop(p);\n}\n`;
const file = (...functions: string[]) => `#include "drop.h"\n${functions.join("")}`;

/** The flaws show only with a definition from another file. */
function makeHistory() {
  const { root, git, commit } = makeRepository();
  const first = commit("Start", {
    "drop.h": "void drop(void *p);\n",
    "drop.c": "#include <stdlib.h>\nvoid drop(void *p) { free(p); }\n",
    "a.c": file(twice("f"), twice("g")),
  });
  const caught = commit("Fix a double free in f", { "a.c": file(once("f"), twice("g")) });
  const renamed = commit("Fix a double free by moving", { "a.c": null, "b.c": file(once("f"), twice("g"), "\n") });
  const rose = commit("Fix a double free badly", { "b.c": file(twice("f"), twice("g"), "\n") });
  const fixes = [caught, renamed, rose].map((id): ListedFix => ({ commit: id, kind: "double-free" }));
  return { root, git, commit, first, caught, fixes };
}

test("the repository's library file holds for every fix, with or without a checkout", async () => {
  const { root, git, commit } = makeRepository();
  commit("Start", { "a.c": twice("f").replaceAll("drop", "recycle") });
  const fixed = commit("Fix", { "a.c": once("f").replaceAll("drop", "recycle") });
  const outcomeIn = async (path) =>
    (await replayFixes(path, { fixes: [{ commit: fixed, kind: "double-free" }] })).fixes[0].outcome;
  expect(await outcomeIn(root)).toBe("same");
  commit("Describe", { "vulnlens.library.json": '{ "version": 1, "c": { "calls": { "recycle": { "frees": 0 } } } }' });
  const bare = makeTree();
  git("clone", "--bare", ".", bare);
  expect([await outcomeIn(root), await outcomeIn(bare)]).toEqual(["caught", "caught"]);
});

test("each side is scanned in its whole tree, in a repository with no checkout", async () => {
  const { git, first, caught, fixes } = makeHistory();
  const bare = makeTree();
  git("clone", "--bare", ".", bare);
  const replay = await replayFixes(bare, {
    fixes: [
      ...fixes,
      { commit: caught, kind: "division" },
      { commit: "0123456789abcdef", kind: "leak" },
      { commit: first, kind: "leak" },
      { commit: caught, kind: "leak", files: { "drop.c": [2] } },
    ],
  });
  expect(replay.fixes).toMatchObject([
    { outcome: "caught", before: 2, after: 1, gone: [{ path: "a.c", line: 4, function: "f", cwe: 415 }] },
    { outcome: "same", before: 1, after: 1, gone: [] },
    { outcome: "rose", before: 1, after: 2 },
    { outcome: "same", before: 0, after: 0 },
    { outcome: "missing", problem: "the repository has no such commit" },
    { outcome: "missing", problem: "the repository has no commit before it" },
    { outcome: "missing", problem: "it does not modify drop.c" },
  ]);
  expect(replay).toMatchObject({ missing: 3, total: { fixes: 4, caught: { count: 1 }, rose: { count: 1 } } });
});

test("for tuning, only the changed functions are analysed, and hazards under the threshold are kept", async () => {
  const { root, caught } = makeHistory();
  const replayer = new Replayer(await Repository.open(root), { changedOnly: true, threshold: 2 });
  expect(await replayer.replay({ commit: caught, kind: "double-free", files: { "a.c": [4] } })).toMatchObject({
    outcome: "same",
    functions: { before: [{ name: "f", hazards: [{ cwe: 415 }] }], after: [{ name: "f", hazards: [] }] },
  });
});

test("for tuning, a function that the fix renames keeps its hazards", async () => {
  const { root, commit } = makeHistory();
  const id = commit("Rename", { "b.c": file(twice("h"), twice("g"), "\n") });
  const replayer = new Replayer(await Repository.open(root), { changedOnly: true });
  const replayed = await replayer.replay({ commit: id, kind: "double-free", files: { "b.c": [2] } });
  expect(replayed).toMatchObject({ outcome: "same", before: 1, after: 1, gone: [] });
});

test("threads and the cache change no result", async () => {
  const { root, fixes: three } = makeHistory();
  const fixes = Array.from({ length: 18 }, (_, at) => ({ ...three[at % 3] }));
  const cache = makeTree();
  const plain = await replayFixes(root, { fixes, jobs: 1 });
  expect(plain.total.caught.count).toBe(6);
  expect(await replayFixes(root, { fixes, jobs: 2, cache })).toEqual(plain);
  expect(readdirSync(join(cache, "entries")).filter((name) => name.length === 64)).toHaveLength(3);
  expect(await replayFixes(root, { fixes, jobs: 1, cache })).toEqual(plain);
});

test("evaluate replays the list that data mine writes", () => {
  const { root, caught } = makeHistory();
  const folder = makeTree({ "other.jsonl": '{"commit":"0123456","kind":"leak"}' });
  expect(runCli(["data", "mine", root, "--fixes", "--output", "fixes.jsonl"], folder).stdout).toContain(
    "double-free 3",
  );
  const evaluate = (...words: string[]) => runCli(["evaluate", root, "--fixes", ...words], folder);
  const { status, stdout } = evaluate("fixes.jsonl");
  expect(status).toBe(0);
  expect(stdout).toContain(`${caught.slice(0, 12)}  double-free: caught, 2 before and 1 after\n  gone: a.c:4: CWE-415`);
  expect(stdout).toMatch(/^all +3 +1 \(33\.3%\)/m);
  expect(JSON.parse(evaluate("fixes.jsonl", "--format", "json").stdout).total.fixes).toBe(3);
  expectError(evaluate("fixes.jsonl", "--split", "test"), /no fix of the test split/);
  expectError(evaluate("fixes.jsonl", "--model", "lens"), /lens is a lens model, and not a judge/);
  expectError(evaluate("other.jsonl"), /no listed fix can be replayed.*0123456: the repository has no such commit/);
});

test("evaluate replays with the judge that --model names, and keeps each judge's results apart", () => {
  const { root, commit } = makeRepository();
  const leaky = "void f(int n) {\n  char *p = malloc(n);\n  if (!p) return;\n  if (n > 9) return;\n  free(p);\n}\n";
  commit("Start", { "a.c": leaky });
  const fixed = commit("Fix", { "a.c": leaky.replace("  if (n > 9) return;\n", "") });
  const { description, tensors } = readModel("judge");
  const folder = makeTree({ "fixes.json": JSON.stringify([{ commit: fixed, kind: "leak" }]) });
  const strict = { ...description, thresholds: { c: 1, cpp: 1, java: 1 } };
  writeFileSync(join(folder, "strict.safetensors"), encodeModel({ description: strict, tensors }));
  const replayWith = (model: string) =>
    JSON.parse(
      runCli(["evaluate", root, "--fixes", "fixes.json", "--model", model, "--format", "json"], folder).stdout,
    );
  expect(replayWith("judge")).toMatchObject({ threshold: description.thresholds.c, fixes: [{ outcome: "caught" }] });
  expect(replayWith("strict.safetensors")).toMatchObject({ threshold: 1, fixes: [{ outcome: "same" }] });
});
