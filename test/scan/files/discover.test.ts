import { chmodSync, symlinkSync } from "node:fs";
import { join, relative } from "node:path";
import { expect, test } from "vitest";
import { discover } from "../../../src/scan/files/discover.js";
import { ignoresPermissions, makeTree } from "../../support/tree.js";

const empty = (...paths) => Object.fromEntries(paths.map((path) => [path, ""]));

async function found(root, ...paths) {
  const { files, skipped } = await discover(paths.map((path) => join(root, path)));
  return {
    files: files.map((file) => relative(root, file.path)).sort(),
    skipped: Object.fromEntries(skipped.map((entry) => [relative(root, entry.path), entry.reason])),
  };
}

test("finds source by extension, in hidden folders too, but not in .git", async () => {
  const root = makeTree(empty("a.c", "b/B.JAVA", ".hidden/c.hpp", "notes.txt", ".git/d.c", "e.c/f.h", ".../g.c"));
  expect(await found(root, ".")).toEqual({
    files: [".../g.c", ".hidden/c.hpp", "a.c", "b/B.JAVA", "e.c/f.h"],
    skipped: {},
  });
});

test("an inner .gitignore overrides an outer one, and is anchored to its folder", async () => {
  const root = makeTree({
    ".gitignore": "\uFEFF*.gen.c\r\nbuild/\r\n/top.c\r\nUPPER.c\r\n",
    "lib [v2]/.gitignore": "!keep.gen.c\n!build/\n/own.c\n",
    ...empty("top.c", "upper.c", "own.c", "x.gen.c", "build/a.c"),
    ...empty(...["top.c", "own.c", "keep.gen.c", "build/a.c", "build/b.gen.c"].map((name) => `lib [v2]/${name}`)),
  });
  expect((await found(root, ".")).files).toEqual([
    "lib [v2]/build/a.c",
    "lib [v2]/keep.gen.c",
    "lib [v2]/top.c",
    "own.c",
    "upper.c",
  ]);
});

test("parents' rules apply up to the repository's root and no further", async () => {
  const root = makeTree({
    ".gitignore": "outer.c",
    "repo/.gitignore": "src/deep/inner.c\nmodule.c",
    ...empty("repo/.git/HEAD", "repo/src/deep/inner.c", "repo/src/deep/outer.c", "plain/outer.c"),
    ...empty("repo/src/sub/.git", "repo/src/sub/module.c"),
  });
  expect((await found(root, "repo/src", "plain")).files).toEqual([
    "plain/outer.c",
    "repo/src/deep/outer.c",
    "repo/src/sub/module.c",
  ]);
});

test("an ignored file or folder is scanned when named", async () => {
  const root = makeTree({
    ".gitignore": "vendor/\n*.gen.c",
    ...empty(".git/HEAD", "a.gen.c", "vendor/z/b.c", "vendor/z/c.gen.c", "vendor/d.c"),
  });
  expect((await found(root, ".", "a.gen.c", "vendor/z")).files).toEqual(["a.gen.c", "vendor/z/b.c"]);
});

test("paths are names, not patterns, and overlapping ones count once", async () => {
  const root = makeTree(empty("[ab] *(x)/a.c", "a/b.c", "!{c,d}/ü 文.c"));
  expect((await found(root, "[ab] *(x)/a.c", "[ab] *(x)", "!{c,d}", "!{c,d}/")).files).toEqual([
    "!{c,d}/ü 文.c",
    "[ab] *(x)/a.c",
  ]);
});

test("links are followed only when named, and listed when that leaves source out", async () => {
  const root = makeTree(empty("src/a.c", "other/b.c"));
  const links = { loop: ".", "alias.c": "a.c", away: "../other", "self.c": "self.c" };
  for (const [name, target] of Object.entries(links)) symlinkSync(target, join(root, "src", name));
  expect(await found(root, "src")).toEqual({
    files: ["src/a.c"],
    skipped: { "src/away": expect.stringMatching(/only when named/), "src/self.c": expect.stringMatching(/broken/) },
  });
  expect((await found(root, "src/away")).files).toEqual(["src/away/b.c"]);
});

test.skipIf(ignoresPermissions)("an unreadable folder is listed", async () => {
  const root = makeTree(empty("a.c", "locked/b.c"));
  chmodSync(join(root, "locked"), 0);
  const result = await found(root, ".").finally(() => chmodSync(join(root, "locked"), 0o700));
  expect(result).toEqual({ files: ["a.c"], skipped: { locked: "cannot read the folder: permission denied" } });
});
