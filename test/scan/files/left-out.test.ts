import { join, relative } from "node:path";
import fc from "fast-check";
import { afterEach, expect, test, vi } from "vitest";
import { Workspace } from "../../../src/lsp/workspace.js";
import { summaryLine } from "../../../src/report/scan/text.js";
import { discover } from "../../../src/scan/files/discover.js";
import { scan } from "../../../src/scan/scan.js";
import { makeRepository, placesOf, SHELL } from "../../support/team.js";
import { makeTree } from "../../support/tree.js";

afterEach(() => vi.unstubAllEnvs());

const foundIn = async (root) => (await discover([root])).files.map(({ real }) => relative(root, real)).sort();

test("a tracked file is scanned whatever .gitignore says, and what is ignored is counted", async () => {
  const { root, write } = makeRepository({ "src/deep/a.c": SHELL });
  write({ ".gitignore": "/*\n", "src/.gitignore": "!*.c", "src/made.c": SHELL, "top.c": SHELL, "build/b.c": SHELL });
  const result = await scan([root]);
  expect(placesOf(result)).toEqual(["a.c:4"]);
  expect(summaryLine(result)).toContain("Left out 2 files and 1 folder that git ignores.");
  expect((await scan([root, join(root, "top.c")])).summary.ignoredFiles).toBe(1);
  const editor = await Workspace.open(root, {});
  expect((await editor.check(join(root, "src/deep/a.c"), SHELL, "c")).functions).toHaveLength(1);
  expect((await editor.check(join(root, "src/made.c"), SHELL, "c")).functions).toHaveLength(0);
});

test("info/exclude and the user's own patterns apply, also in a linked work tree", async () => {
  const { root, git, write } = makeRepository({ "a.c": "" });
  const home = makeTree({ "git/ignore": "usual.c", patterns: "named.c" });
  vi.stubEnv("XDG_CONFIG_HOME", home);
  git("worktree", "add", "linked");
  write({ ".git/info/exclude": "info.c", "linked/info.c": "", "linked/usual.c": "", "linked/named.c": "" });
  expect(await foundIn(join(root, "linked"))).toEqual(["a.c", "named.c"]);
  git("config", "core.excludesFile", join(home, "patterns"));
  expect(await foundIn(join(root, "linked"))).toEqual(["a.c", "usual.c"]);
});

test("the files found are those that git lists", async () => {
  const paths = ["a.c", "b.c", "d/a.c", "d/b.c", "d/e/a.c", "e/b.c"];
  const pattern = fc.constantFrom("*", "/*", "a.c", "/b.c", "d/", "e", "d/*", "*.c", "!a.c", "!d/", "!e/", "!*.c");
  const patterns = fc.array(pattern, { maxLength: 3 }).map((lines) => lines.join("\n"));
  const { root, git, write } = makeRepository();
  write(Object.fromEntries(paths.map((path) => [path, ""])));
  await fc.assert(
    fc.asyncProperty(patterns, patterns, patterns, fc.subarray(paths), async (top, inner, info, tracked) => {
      write({ ".gitignore": top, "d/.gitignore": inner, ".git/info/exclude": info });
      git("read-tree", "--empty");
      git("update-index", "--add", ...tracked);
      const listed = git("ls-files", "--cached", "--others", "--exclude-standard", "*.c").split("\n");
      expect(await foundIn(root)).toEqual(listed.filter(Boolean).sort());
    }),
    { numRuns: 40, seed: 1 },
  );
});

test("without git a scan works, and says when it may have left tracked files out", async () => {
  const { root, write } = makeRepository({ "a.c": SHELL, "b.c": SHELL });
  vi.stubEnv("PATH", makeTree());
  expect(await scan([root])).toMatchObject({ summary: { flagged: 2 }, skipped: [] });
  write({ ".gitignore": "b.c" });
  expect(await scan([root])).toMatchObject({
    summary: { flagged: 1, ignoredFiles: 1 },
    skipped: [{ reason: expect.stringMatching(/git may track \(git is not installed/) }],
  });
});

test("C and C++ under their rarer extensions are scanned, and related source is counted", async () => {
  const names = ["a.cppm", "a.cu", "a.inc", "a.ino", "a.ixx", "a.txx", "b.CUH"];
  const related = { "b.KT": "", "a.kt": "", "c.c.in": "", "Makefile.in": "", "old/d.kt": "", "notes.txt": "" };
  const root = makeTree({ ...Object.fromEntries(names.map((name) => [name, SHELL])), ...related });
  const result = await scan([root], { exclude: ["old/"] });
  expect(placesOf(result)).toEqual(names.map((name) => `${name}:4`));
  expect(summaryLine(result)).toContain("not scanned: 1 .c.in file, 2 .kt files.");
  await expect(scan([join(root, "old")])).rejects.toThrow(".kt files are not supported");
});

test("a file that is named inside an ignored folder is scanned with its own headers and callees", async () => {
  const { root, write } = makeRepository({ ".gitignore": "deps/\nout/\n" });
  write({
    "deps/lib/include/sizes.h": "#define ROOM 4\n",
    "deps/lib/src/drop.c": "void drop(char *p) { free(p); }\n",
    "deps/lib/src/use.c": `#include "sizes.h"
void fill(void) { char row[ROOM]; row[4] = 0; puts(row); }
void twice(char *p) { drop(p); free(p); }\n`,
    "out/drop.c": "void drop(char *p) {}\n",
  });
  expect(placesOf(await scan([join(root, "deps/lib/src/use.c")]))).toEqual(["use.c:2", "use.c:3"]);
});
