import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { openDataset } from "../../src/data/dataset.js";
import { compareVersions } from "../../src/data/mine/changes.js";
import { type MineOptions, mineRepository } from "../../src/data/mine/mine.js";
import type { Row } from "../../src/data/rows.js";
import { makeTree } from "../support/tree.js";

const OTHERS = "int size(void) { return 8; }\nvoid tick(void) { count++; }\nvoid tock(void) { count--; }\n";
const FLAWED = `${OTHERS}int get(int *a, int i) { return a[i]; }\n`;
const FIXED = `${OTHERS}int get(int *a, int i) { return i < 8 ? a[i] : 0; }\n`;

function makeRepository() {
  const root = makeTree();
  const identity = ["-c", "user.name=T", "-c", "user.email=t@example.org", "-c", "commit.gpgsign=false"];
  const git = (...words: string[]) =>
    execFileSync("git", [...identity, ...words], { cwd: root, encoding: "utf8", stdio: "pipe" }).trim();
  git("init", "-b", "main");
  const commit = (message: string, files: Record<string, string>) => {
    for (const [path, text] of Object.entries(files)) {
      mkdirSync(dirname(join(root, path)), { recursive: true });
      writeFileSync(join(root, path), text);
    }
    git("add", "-A");
    git("commit", "-m", message);
    return git("rev-parse", "HEAD");
  };
  return { root, git, commit };
}

async function mined(root: string, options: Partial<MineOptions>) {
  const output = join(makeTree(), "set");
  const report = await mineRepository(root, { output, ...options });
  const rows: Row[] = [];
  for await (const row of (await openDataset(output)).rows()) rows.push(row);
  return { report, rows, pairs: rows.filter((row) => row.role === "pair") };
}

test("mines a fix through a rename and an odd name, without its tests or the first commit", async () => {
  const { root, git, commit } = makeRepository();
  const name = process.platform === "win32" ? "-a é.c" : '-a "é"\n$(b).c';
  commit("Start, with an overflow", { [name]: FLAWED, "test/t.c": "void t(void) { a(); }" });
  git("mv", "--", name, "new.c");
  const id = commit("Fix OVERFLOW\n\nCVE-2020-1234, CWE-125", { "new.c": FIXED, "test/t.c": "void t(void) { b(); }" });
  const { rows, pairs, report } = await mined(root, { grep: "overflow|leak", project: "demo" });
  expect(pairs).toMatchObject([{ commit: id, path: name, cve: "CVE-2020-1234", cwe: ["CWE-125"], project: "demo" }]);
  expect([pairs[0].before, pairs[0].after].map((code) => code.includes("i < 8"))).toEqual([false, true]);
  expect(rows.filter(({ role }) => role === "neighbour")).toHaveLength(3);
  expect(new Set(rows.map(({ split }) => split)).size).toBe(1);
  expect(Object.keys(report.skipped)).toEqual([expect.stringContaining("first commit")]);
});

test("takes a merge only when it is listed, and reports commits that are missing", async () => {
  const { root, git, commit } = makeRepository();
  commit("Start", { "a.c": FLAWED });
  git("checkout", "-b", "side");
  const fix = commit("Fix it", { "a.c": FIXED });
  git("checkout", "main");
  git("merge", "--no-ff", "-m", "Merge the fix", "side");
  expect(await mined(root, { grep: "fix" })).toMatchObject({
    pairs: [{ commit: fix }],
    report: { skipped: { "a merge": 1 } },
  });

  const merge = git("rev-parse", "HEAD");
  const text = `\ufeffcve;commit\r\n\r\nCVE-2021-1000001;https://example.org/commit/${merge}\r\n;${"f".repeat(40)}\r\n`;
  const list = join(makeTree({ "list.csv": text }), "list.csv");
  const { pairs, report } = await mined(root, { list, commits: ["--output=x"] });
  expect(pairs).toMatchObject([{ commit: merge, cve: "CVE-2021-1000001" }]);
  expect(report.badRows.map(({ at }) => at)).toEqual([`${list}:4`, "--commits"]);
});

test("reads a list saved with colours, and reports a line whose id is lost", async () => {
  const { root, git, commit } = makeRepository();
  commit("Start", { "a.c": FLAWED });
  const fix = commit("Fix it", { "a.c": FIXED });
  const text = `Fixes\n${git("log", "-1", "--oneline", "--color")}\n,,\n# later\n1.23E+45,CVE-2021-1000\n`;
  const list = join(makeTree({ "list.txt": text }), "list.txt");
  expect(await mined(root, { list })).toMatchObject({
    pairs: [{ commit: fix }],
    report: { badRows: [{ at: `${list}:5`, problem: "this line has no commit's id" }] },
  });
});

test("names the cause when there is nothing to mine", async () => {
  const { root, git, commit } = makeRepository();
  commit("Start", { "src/a.c": FLAWED });
  commit("Fix", { "src/a.c": FIXED.replace("++", " += 2") });
  const shallow = join(makeTree(), "clone");
  git("clone", "--bare", "--depth=1", pathToFileURL(root).href, shallow);
  await expect(mined(shallow, { grep: "fix" })).rejects.toThrow(/shallow clone/);
  await expect(mined(root, { grep: "fix", maxFunctions: 1 })).rejects.toThrow(/more than 1 functions/);
  await expect(mined(root, { grep: "absent" })).rejects.toThrow(/no commit's message matches/);
  await expect(mined(root, {})).rejects.toThrow(/--grep/);
  await expect(mined(join(root, "src"), { grep: "fix" })).rejects.toThrow(/top folder/);
  await expect(mined(makeTree(), { grep: "fix" })).rejects.toThrow(/not a git repository/);
});

test("runs nothing that the repository configures", async () => {
  const { root, git, commit } = makeRepository();
  commit("Start", { "a.c": FLAWED, ".gitattributes": "*.c diff=x filter=x" });
  commit("Fix", { "a.c": FIXED });
  const mark = join(makeTree(), "ran");
  for (const key of ["diff.external", "diff.x.textconv", "filter.x.smudge", "core.fsmonitor", "core.pager"]) {
    git("config", key, `touch '${mark}'; true`);
  }
  expect((await mined(root, { commits: ["HEAD"] })).pairs).toHaveLength(1);
  expect(existsSync(mark)).toBe(false);
  git("show");
  expect(existsSync(mark)).toBe(true);
});

test("matches overloads by signature, and a nested method with the one around it", async () => {
  const nested = (value: number) => `void run() { go(new Job() { int get() { return ${value}; } }); }`;
  const { changed, untouched } = await compareVersions(
    `class A { void f(int a) { x(); } void f(long a) { y(); } ${nested(1)} void gone() { } }`,
    `class A { void f(long a) { z(); } void f(int a) { /* same */ x(); } ${nested(2)} }`,
    "java",
  );
  expect(changed.map(({ after }) => after.code)).toEqual(["void f(long a) { z(); }", nested(2)]);
  expect(untouched.map(({ code }) => code)).toEqual(["void f(int a) { x(); }"]);
});
