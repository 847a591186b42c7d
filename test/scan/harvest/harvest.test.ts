import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, expect, test, vi } from "vitest";
import { readHazards } from "../../../src/data/hazards.js";
import { harvest } from "../../../src/scan/harvest/harvest.js";
import { expectError, runCli } from "../../support/cli.js";
import { makeTree } from "../../support/tree.js";
import { makeRepository } from "../replay/support.js";

afterEach(() => vi.unstubAllEnvs());

const twice = (name) => `void ${name}(char *p) {\n  drop(p);\n  drop(p);\n}\n`;
const once = (name) => `void ${name}(char *p) {\n  drop(p);\n}\n`;
const file = (...functions) => `#include "drop.h"\n${functions.join("")}`;

function makeHistory(lastYear = 2020) {
  const { root, commit } = makeRepository();
  const commitIn = (year, files) => {
    vi.stubEnv("GIT_COMMITTER_DATE", `${year}-06-01T00:00:00Z`);
    return commit("Work", files);
  };
  const first = commitIn(2010, {
    "drop.h": "void drop(void *p);\n",
    "drop.c": "#include <stdlib.h>\n\nvoid drop(void *p) {\n  free(p);\n}\n",
    "a.c": file(twice("fixed"), twice("stays"), twice("goes")),
    "other.c": file(twice("elsewhere")),
  });
  const fix = commitIn(2011, { "a.c": file(once("fixed"), twice("stays"), twice("goes")) });
  commitIn(lastYear, { "a.c": null, "src/a.c": file("\n\n", twice("stays"), once("fixed"), once("goes")) });
  return { root, first, fixes: [{ commit: fix, kind: "double-free", files: { "a.c": [4] } }] };
}

const labelsOf = (rows) => rows.map(({ label, excerpts }) => `${label} ${/void (\w+)/.exec(excerpts[0].code)[1]}`);

test("a hazard is fixed if its fix removes it, and lasting if it stays for years in the same file", async () => {
  const { root, fixes } = makeHistory();
  const { rows, problems } = await harvest(root, { fixes });
  expect(problems).toEqual([]);
  expect(labelsOf(rows)).toEqual(["fixed fixed", "lasting stays"]);
  expect(rows[0]).toMatchObject({ fixLines: [4], hazard: { rule: "double-free", line: 4 } });
  expect(rows[0].excerpts.map(({ path, startLine }) => `${path}:${startLine}`)).toEqual(["a.c:2", "drop.c:3"]);
});

test("a young hazard, and one that a fix of another kind removes, get no label", async () => {
  const { root, fixes } = makeHistory(2012);
  expect(labelsOf((await harvest(root, { fixes })).rows)).toEqual(["fixed fixed"]);
  expect((await harvest(root, { fixes: [{ ...fixes[0], kind: "leak" }] })).rows).toEqual([]);
});

test("a verdict labels the hazard that was read, and a missing commit is named", async () => {
  const { root, first } = makeHistory();
  const read = { commit: first, path: "other.c", line: 4, rule: "double-free", verdict: "false" };
  const verdicts = [read, { ...read, rule: "memory-leak" }, { ...read, commit: "0".repeat(40) }];
  const { rows, problems } = await harvest(root, { verdicts });
  expect(labelsOf(rows)).toEqual(["false elsewhere"]);
  expect(problems).toEqual([{ commit: "0".repeat(40), problem: "the repository has no such commit" }]);
});

test("the command writes what the reader opens, again from its cache, and never over its list", async () => {
  const { root, fixes } = makeHistory();
  const folder = makeTree({ "fixes.jsonl": `${JSON.stringify(fixes[0])}\n` });
  const run = (output) => runCli(["data", "harvest", root, "--fixes", "fixes.jsonl", "--output", output], folder);
  expect(run("one.jsonl").stderr).toContain("1 fixed and 1 lasting");
  run("two.jsonl");
  expect(await readHazards(join(folder, "two.jsonl"))).toEqual(await readHazards(join(folder, "one.jsonl")));
  expectError(run("fixes.jsonl"), /it is the list of fixes/);

  const saved = `\ufeff\r\n${readFileSync(join(folder, "one.jsonl"), "utf8").replaceAll("\n", "\r\n\r\n")}`;
  writeFileSync(join(folder, "saved.jsonl"), saved);
  expect(labelsOf(await readHazards(join(folder, "saved.jsonl")))).toEqual(["fixed fixed", "lasting stays"]);
});

test.each([
  ["{", /:1: not valid JSON/],
  ['{"schemaVersion":2}', /format version 2; upgrade vulnlens/],
  ['{"code":"int f();","label":1}', /:1: not a hazard from "data harvest"/],
  ["\n", /holds no hazard/],
])("%j is refused as a file of hazards", async (text, cause) => {
  await expect(readHazards(join(makeTree({ "a.jsonl": text }), "a.jsonl"))).rejects.toThrow(cause);
});
