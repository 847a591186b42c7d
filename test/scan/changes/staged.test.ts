import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { packagePath } from "../../../src/base/package.js";
import { scan } from "../../../src/scan/scan.js";
import { CLI, runCli } from "../../support/cli.js";
import { makeRepository, placesOf, SHELL } from "../../support/team.js";
import { makeTree } from "../../support/tree.js";

const SAFE = SHELL.replace("system(c)", "putchar(c[0])");
const staged = async (root, options = {}) => placesOf(await scan([root], { staged: true, ...options }));

/** Installs the command of the published hook as one of git's own. */
function installHook(root, name) {
  const words = /entry: vulnlens (scan \. .*)/.exec(readFileSync(packagePath(".pre-commit-hooks.yaml"), "utf8"))?.[1];
  writeFileSync(join(root, ".git/hooks", name), `#!/bin/sh\nexec "${process.execPath}" "${CLI}" ${words}\n`, {
    mode: 0o755,
  });
}

test("what is staged is judged and quoted, whatever the work tree holds", async () => {
  const { root, git, write } = makeRepository({ "a.c": SAFE, "b.c": SAFE, "old.c": SHELL });
  write({ "a.c": SHELL, "gone.c": SHELL });
  git("add", "-A");
  write({ "a.c": SAFE, "b.c": SHELL, "untracked.c": SHELL, "old.c": SAFE });
  rmSync(join(root, "gone.c"));
  expect(await staged(root)).toEqual(["a.c:4", "gone.c:4"]);
  expect(runCli(["scan", "a.c", "--staged"], root).stdout).toContain("system(c);");
});

test("callees are read as they are staged, with or without the cache", async () => {
  const launch = (call) => `void launch(char *c) {\n  ${call}(c);\n}\n`;
  const { root, git, write } = makeRepository({ "a.c": SHELL.replace("system", "launch"), "b.c": launch("puts") });
  const cache = makeTree();
  write({ "b.c": launch("system") });
  git("add", "-A");
  write({ "b.c": launch("puts") });
  expect(placesOf(await scan([root], { cache }))).toEqual([]);
  for (const options of [{}, { cache }]) expect(await staged(root, options)).toEqual(["a.c:4"]);
  git("commit", "-m", "Launch");
  write({ "c.c": SAFE });
  git("add", "c.c");
  expect(await staged(root)).toEqual([]);
});

test("the hook sees what `commit -a` and `commit FILE` are about to commit", () => {
  const { root, git, write } = makeRepository({ "a.c": SAFE, "b.c": SAFE });
  installHook(root, "pre-commit");
  write({ "a.c": SHELL, "b.c": `\n${SAFE}` });
  expect(() => git("commit", "-am", "All")).toThrow("CWE-78");
  git("add", "a.c");
  git("commit", "-m", "One", "b.c");
  expect(git("show", "--format=", "--name-only")).toBe("b.c");
});

function diverged(ours, theirs) {
  const repository = makeRepository({ "a.c": SAFE });
  repository.git("switch", "-c", "other");
  repository.commit(theirs);
  repository.git("switch", "main");
  repository.commit(ours);
  return repository;
}

test("a merge answers only for the flaws that neither parent has", async () => {
  const theirs = { "a.c": `// theirs\n${SAFE}`, "theirs.c": SHELL, "vendor/v.c": SHELL, ".vulnlensignore": "vendor" };
  const { root, git, write } = diverged({ "a.c": `// ours\n${SAFE}`, "ours.c": SHELL }, theirs);
  expect(() => git("merge", "other")).toThrow();
  await expect(staged(root)).rejects.toThrow("a.c has a merge conflict");
  write({ "a.c": SHELL });
  git("add", "a.c");
  expect(await staged(root)).toEqual(["a.c:4"]);
  expect(await staged(root, { diff: "other" })).toEqual(["a.c:4", "ours.c:4"]);
});

test("as a pre-merge-commit hook it passes the other branch's old flaw", () => {
  const { root, git } = diverged({ "ours.c": SAFE }, { "theirs.c": SHELL });
  installHook(root, "pre-merge-commit");
  git("merge", "--no-edit", "other");
  expect(git("log", "-1", "--format=%p").split(" ")).toHaveLength(2);
});
