import { join } from "node:path";
import { expect, test } from "vitest";
import { readFixList } from "../../../src/data/mine/fix-list.js";
import { KIND_HINTS, kindNamedIn } from "../../../src/data/mine/kinds.js";
import { listFixes } from "../../../src/data/mine/list-fixes.js";
import { makeTree } from "../../support/tree.js";
import { makeRepository } from "./support.js";

const read = (text: string, name = "fixes.jsonl") => readFixList(join(makeTree({ [name]: text }), name));

test.each([
  ["Fix memory leak in parse()", "leak"],
  ["ssl: fix a memleak", "leak"],
  ["Fix heap-buffer-overflow", "bounds"],
  ["Avoid an off-by-one", "bounds"],
  ["fix OOB read", "bounds"],
  ["Fix use of uninitialized value", "uninitialised"],
  ["Fix NULL pointer dereference", "null"],
  ["Prevent integer overflow", "integer"],
  ["Fix double free on error", "double-free"],
  ["fix use-after-free", "use-after-free"],
  ["Avoid division by zero", "division"],
  ["Fix an information leak", undefined],
  ["Fix a leak and a double free", undefined],
  ["Look up the bleak table", undefined],
])("the subject %j names %s", (subject, kind) => {
  expect(kindNamedIn(subject)).toBe(kind);
  if (kind) expect(subject).toMatch(new RegExp(KIND_HINTS, "i"));
});

test("a history gives its small fixes, oldest first, and counts what it leaves out", async () => {
  const { root, commit } = makeRepository();
  commit("Start", { "a.c": "a\nb\nc\n", "tests/t.c": "t\n" });
  const leak = commit("Fix a leak", { "a.c": "a\nb\nfree\nc\n", "tests/t.c": "u\n" });
  const division = commit("Avoid division by zero", { "a.c": "A\nb\nfree\nc\n" });
  commit("Tidy\n\nThis once had a leak.", { "a.c": "A\nB\nfree\nc\n" });
  commit("Fix a leak in a test", { "tests/t.c": "v\n" });
  commit('Revert "Fix a leak"', { "a.c": "A\nB\nc\n" });
  const large = commit("Fix a double free", { "a.c": "x\n".repeat(40) });
  expect(await listFixes(root)).toEqual({
    fixes: [
      { commit: leak, kind: "leak", files: { "a.c": [2, 3] } },
      { commit: division, kind: "division", files: { "a.c": [1] } },
    ],
    leftOut: {
      "its subject does not name one kind of bug": 1,
      "it changes no source file outside tests": 1,
      "a revert": 1,
      "it changes more than 30 lines": 1,
    },
    problems: [],
  });
  const named = await listFixes(root, { commits: [large, "nothing"] });
  expect(named.fixes).toMatchObject([{ commit: large, kind: "double-free" }]);
  expect(named.problems).toEqual([{ at: "--commits", problem: "the repository has no commit nothing" }]);
});

test.each([
  ["fixes.jsonl", '{"commit":"abc1234","kind":"double-free","files":{"src/a.c":[3]}}\n'.repeat(2)],
  ["fixes.jsonl", '\uFEFF\r\n{"Commit":" abc1234","Kind":"Double Free","Files":{"src\\\\a.c":["3"]}}\r\n\r\n'],
  ["fixes.json", '[\n {"commit": "abc1234", "kind": "double_free", "files": {"./src/a.c": [3]}}\n]'],
  ["fixes.csv", 'Our fixes\nCommit;Kind;Files\nabc1234;double-free;"{""src/a.c"": [3]}"\n'],
])("%s is read as people save it: %j", async (name, text) => {
  expect(await read(text, name)).toEqual([{ commit: "abc1234", kind: "double-free", files: { "src/a.c": [3] } }]);
});

test.each([
  ['{"commit":"a","kind":"leak"}\n{"commit":', /:2: not valid JSON/],
  ['{"kind":"leak"}', /:1: the row has no "commit"/],
  ['{"commit":1234567,"kind":"leak"}', /"commit" must be text/],
  ['{"commit":"a","kind":"race"}', /"race" is no kind of bug; use one of leak, /],
  ['{"commit":"a","kind":"leak","files":{"a.c":"all"}}', /"files" must give each path/],
  ["\n", /lists no fix/],
])("the list %j is refused", async (text, cause) => {
  await expect(read(text)).rejects.toThrow(cause);
});
