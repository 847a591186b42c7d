import { chmodSync, existsSync } from "node:fs";
import { delimiter, join, relative } from "node:path";
import { afterEach, expect, test, vi } from "vitest";
import { Repository } from "../../src/base/git.js";
import { findProgram } from "../../src/base/programs.js";
import { makeTree } from "../support/tree.js";

afterEach(() => {
  vi.unstubAllEnvs();
  vi.restoreAllMocks();
});

function treeOfPrograms(...paths: string[]) {
  const root = makeTree(Object.fromEntries(paths.map((path) => [path, '#!/bin/sh\n: >"$0.ran"\n'])));
  for (const path of paths) chmodSync(join(root, path), 0o755);
  return root;
}

test("passes over relative entries, folders and files that cannot run", () => {
  const root = treeOfPrograms("near/git", "folder/git/x", "plain/git", "right/git");
  chmodSync(join(root, "plain/git"), 0o644);
  const absolute = ["missing", "folder", "plain", "right"].map((name) => join(root, name));
  vi.stubEnv("PATH", ["", ".", relative(".", join(root, "near")), ...absolute].join(delimiter));
  expect(findProgram("git")).toBe(join(root, "right/git"));
});

test("on Windows, takes an .exe, also from a quoted folder", () => {
  const root = treeOfPrograms("a/git", "a/git.cmd", "b/git.exe");
  vi.spyOn(process, "platform", "get").mockReturnValue("win32");
  vi.stubEnv("PATH", [join(root, "a"), `"${join(root, "b")}"`].join(delimiter));
  expect(findProgram("git")).toBe(join(root, "b/git.exe"));
});

test("a git that only a relative entry leads to is never run", async () => {
  const root = treeOfPrograms("git");
  vi.stubEnv("PATH", relative(".", root));
  await expect(Repository.open(root)).rejects.toThrow("git is not installed, or not on the PATH");
  expect(existsSync(join(root, "git.ran"))).toBe(false);
});
