import { existsSync, readFileSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { findRenames } from "../../../src/scan/changes/renames.js";
import { scan } from "../../../src/scan/scan.js";
import { gitIn, makeRepository, placesOf, QUERY, servlet } from "../../support/team.js";
import { makeTree } from "../../support/tree.js";

const CALLER = servlet("Page", "Store.load(db, id);");
const store = (body) =>
  `class Store {\n  static void load(Statement db, String id) throws Exception {\n    ${body}\n  }\n}\n`;

test("committed, uncommitted and untracked flaws are new, and older ones are counted", async () => {
  const { root, git, write, commit } = makeRepository({ "Old.java": servlet("Old"), "B.java": servlet("B", "log();") });
  git("switch", "-c", "topic");
  commit({ "A.java": servlet("A"), "Old.java": `// moved\n\n${servlet("Old")}` });
  write({ "B.java": servlet("B"), "sub dir/Ü.java": servlet("U") });
  const result = await scan([root], { diff: "main" });
  expect(placesOf(result)).toEqual(["A.java:4", "B.java:4", "Ü.java:4"]);
  expect(result.summary).toMatchObject({ flagged: 3, preexisting: 1 });
  const whole = await scan([root]);
  expect(result.functions).toEqual(whole.functions.filter(({ path }) => !path.endsWith("Old.java")));
});

test("the comparison is with the merge base, not with the other branch's tip", async () => {
  const { root, git, commit } = makeRepository({ "Old.java": servlet("Old") });
  git("branch", "topic");
  commit({ "Old.java": servlet("Old", "log();") });
  git("switch", "topic");
  commit({ "a.c": "int one(void) { return 1; }\n" });
  expect((await scan([root], { diff: "main" })).summary).toMatchObject({ flagged: 0, preexisting: 1 });
});

test("a change to a callee makes a finding in its unchanged caller, with or without the cache", async () => {
  const { root, write, commit } = makeRepository({ "app/Page.java": CALLER, "lib/Store.java": store("db.close();") });
  const cache = makeTree();
  expect(placesOf(await scan([root], { cache }))).toEqual([]);
  write({ "lib/Store.java": store(QUERY) });
  for (const options of [{}, { cache }, { cache }]) {
    expect(placesOf(await scan([join(root, "app")], { diff: "HEAD", ...options }))).toEqual(["Page.java:4"]);
  }
  commit();
  write({ "lib/Store.java": store(`log();\n${QUERY}`) });
  const later = await scan([join(root, "app")], { diff: "HEAD", cache });
  expect(later.summary).toMatchObject({ flagged: 0, preexisting: 1 });
});

test("a callee in a new file makes a finding in its unchanged caller", async () => {
  const { root, write } = makeRepository({ "Page.java": CALLER });
  write({ "Store.java": store(QUERY) });
  expect(placesOf(await scan([root], { diff: "HEAD" }))).toContain("Page.java:4");
});

test("a renamed file and class keep their old flaws, even untracked, but a copy does not", async () => {
  const { root, write } = makeRepository({ "Old.java": servlet("Old"), "Kept.java": servlet("Kept", "log();", QUERY) });
  rmSync(join(root, "Old.java"));
  write({ "moved/New.java": servlet("New") });
  expect((await scan([root], { diff: "HEAD" })).summary).toMatchObject({ flagged: 0, preexisting: 2 });
  write({ "Copy.java": servlet("Kept", "log();", QUERY) });
  expect(placesOf(await scan([root], { diff: "HEAD" }))).toEqual(["Copy.java:5"]);
});

test("each deleted file is renamed to at most one, and only to a similar one", () => {
  const deleted = new Map([["a/x.c", "1\n2\n3\n4\n"]]);
  expect([...findRenames(deleted, Object.entries({ "b/y.c": "1\n2\n3\n4\n", "b/x.c": " 1\r\n2\r\n3\r\n4" }))]).toEqual([
    ["b/x.c", "a/x.c"],
  ]);
  expect(findRenames(deleted, [["b/x.c", "1\n5\n6\n7\n"]]).size).toBe(0);
});

test("taking away a suppression makes its finding new", async () => {
  const { root, write } = makeRepository({ "A.java": servlet("A", `${QUERY} // vulnlens-ignore`) });
  write({ "A.java": servlet("A") });
  expect(placesOf(await scan([root], { diff: "HEAD" }))).toEqual(["A.java:4"]);
});

test("with no source changed nothing is scanned, whatever the line ends", async () => {
  const { root, write } = makeRepository({ "A.java": servlet("A"), "docs/a.md": "a" });
  write({ "docs/a.md": "b", "A.java": servlet("A").replaceAll("\n", "\r\n") });
  for (const path of [root, join(root, "docs")]) {
    expect((await scan([path], { diff: "HEAD" })).summary).toMatchObject({ files: 0, flagged: 0 });
  }
});

test("before the first commit, everything is new", async () => {
  const { root, write } = makeRepository();
  write({ "A.java": servlet("A") });
  expect(placesOf(await scan([root], { diff: "HEAD" }))).toEqual(["A.java:4"]);
});

test("a base that cannot be had is named with its cause", async () => {
  const { root, git, commit } = makeRepository({ "A.java": servlet("A") });
  git("switch", "-c", "topic");
  commit({ "b.c": "" });
  const clone = makeTree();
  gitIn(clone, "clone", "--depth=1", "--no-single-branch", pathToFileURL(root).href, ".");
  const failure = (folder, diff) => expect(scan([folder], { diff })).rejects;
  await failure(clone, "origin/main").toThrow(/shallow clone that lacks the merge base.*fetch-depth: 0/);
  await failure(clone, "main").toThrow('did you mean "origin/main"?');
  await failure(root, "--output=x").toThrow('there is no commit "--output=x"');
  await failure(makeTree({ "a.c": "" }), "main").toThrow("one git repository");
});

test("nothing that the repository configures is run, and its index is left alone", async () => {
  const { root, git, write } = makeRepository({
    "A.java": servlet("A", "log();"),
    ".gitattributes": "* filter=x diff=x",
  });
  const mark = join(makeTree(), "ran");
  for (const key of ["filter.x.clean", "filter.x.smudge", "diff.x.textconv", "diff.external", "core.fsmonitor"]) {
    git("config", key, `touch "${mark}"; false`);
  }
  write({ "A.java": servlet("A") });
  const index = () => [readFileSync(join(root, ".git/index")), statSync(join(root, ".git/index")).mtimeMs];
  const before = index();
  expect(placesOf(await scan([root], { diff: "HEAD" }))).toEqual(["A.java:4"]);
  expect([existsSync(mark), index()]).toEqual([false, before]);
  git("status");
  expect(existsSync(mark)).toBe(true);
});
