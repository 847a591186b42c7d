import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { listFixes } from "../../../src/data/mine/list-fixes.js";
import { replayFixes } from "../../../src/scan/replay/replay.js";
import { expectError, runCli } from "../../support/cli.js";
import { QUERY, servlet } from "../../support/team.js";
import { makeTree } from "../../support/tree.js";
import { makeRepository } from "./support.js";

const fill = (index) => `#include <size.h>\nvoid fill(void) {\n  char b[SIZE];\n  b[${index}] = 0;\n  keep(b);\n}\n`;

/** The flaw shows only where SIZE is small, which by default it is not. */
function makeHistory() {
  const { root, git, commit } = makeRepository();
  commit("Start", {
    "src/a.c": fill(5),
    "src/size.h": "#ifndef SIZE\n#define SIZE 8\n#endif\n",
    "small/size.h": "#define SIZE 4\n",
  });
  const fixes = [{ commit: commit("Fix", { "src/a.c": fill(3) }), kind: "bounds" }];
  const outcomeIn = async (path, options = {}) => (await replayFixes(path, { fixes, ...options })).fixes[0].outcome;
  const cloned = () => {
    const bare = makeTree();
    git("clone", "--bare", ".", bare);
    return bare;
  };
  return { root, commit, fixes, outcomeIn, cloned };
}

test("macros and include paths hold for every fix, also from a folder that git lacks", async () => {
  const { root, outcomeIn, cloned } = makeHistory();
  const cache = makeTree();
  expect(await outcomeIn(root, { cache })).toBe("same");
  expect(await outcomeIn(root, { cache, defines: ["SIZE=4"] })).toBe("caught");
  mkdirSync(join(root, "made"));
  writeFileSync(join(root, "made/size.h"), "#define SIZE 4\n");
  for (const folder of ["small", "made"])
    expect(await outcomeIn(root, { cache, includePaths: [join(root, folder)] })).toBe("caught");
  const bare = cloned();
  expect(await outcomeIn(bare, { includePaths: ["small"] })).toBe("caught");
  await expect(outcomeIn(bare, { includePaths: ["made"] })).rejects.toThrow(/made: HEAD has no such folder/);
});

test.each([
  [{ defines: ["SIZE=4"] }, "caught"],
  [{ includePaths: ["small"] }, "caught"],
  [{ defines: ["SIZE=4"], exclude: ["src"] }, "same"],
  [{ defines: ["SIZE=4"], threshold: 1 }, "same"],
])("the config %j holds, with or without a checkout", async (config, outcome) => {
  const { root, commit, outcomeIn, cloned } = makeHistory();
  commit("Configure", { "vulnlens.config.json": JSON.stringify(config) });
  expect([await outcomeIn(root), await outcomeIn(cloned())]).toEqual([outcome, outcome]);
  expect(await outcomeIn(root, { config: false })).toBe("same");
});

test("the command takes scan's options, and only for a replay", () => {
  const { root, fixes } = makeHistory();
  const list = join(makeTree({ "fixes.json": JSON.stringify(fixes) }), "fixes.json");
  expect(runCli(["evaluate", ".", "--fixes", list, "-I", "small"], root).stdout).toContain("bounds: caught");
  expectError(runCli(["evaluate", ".", "-DSIZE=4"], root), /--define needs --fixes/);
});

test("a Java fix is listed, and caught though its finding stands in another file", async () => {
  const store = (body) => `class Store { static void load(Statement db, String id) throws Exception {\n${body}\n} }\n`;
  const { root, commit } = makeRepository();
  commit("Start", {
    "Page.java": servlet("Page", "Store.load(db, id);"),
    "Other.java": servlet("Other"),
    "Store.java": store(QUERY),
  });
  const id = commit("Fix an SQL injection", { "Store.java": store(QUERY.replace("+ id", "+ Integer.parseInt(id)")) });
  const { fixes } = await listFixes(root);
  expect(fixes).toMatchObject([{ commit: id, kind: "sql-injection", files: { "Store.java": [2] } }]);
  const list = join(makeTree({ "fixes.csv": `commit,kind\n${id},CWE-89\n` }), "fixes.csv");
  for (const given of [fixes, list]) {
    expect((await replayFixes(root, { fixes: given })).fixes).toMatchObject([
      { outcome: "caught", before: 1, after: 0, gone: [{ path: "Page.java", line: 4, cwe: 89 }] },
    ]);
  }
});
