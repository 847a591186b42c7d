import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, statSync, symlinkSync, utimesSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { writeAtomically } from "../../src/base/atomic.js";
import { DAY } from "../../src/base/cache-sweep.js";
import { withTemporary } from "../../src/base/temporary.js";
import { evaluate } from "../../src/learning/training/evaluate.js";
import { frozen } from "../formats/support.js";
import { makeTree } from "../support/tree.js";

const ours = basename(await withTemporary(".a-", async (path) => path));
const ended = ours.replace(`-${process.pid}-`, `-${spawnSync(process.execPath, ["-e", ""]).pid}-`);
const elsewhere = (name) => name.replace(/vulnlens-\w+/, "vulnlens-00000000");
const age = (path, days) => utimesSync(path, new Date(Date.now() - days * DAY), new Date(Date.now() - days * DAY));

test("removes its path, also when the work fails", async () => {
  const root = makeTree();
  const work = async (path) => {
    mkdirSync(path);
    writeFileSync(join(path, "rows"), "");
    throw new Error("disk full");
  };
  await expect(withTemporary(join(root, "a-"), work)).rejects.toThrow("disk full");
  expect(readdirSync(root)).toEqual([]);
});

test.each([
  ["an ended process's", ended, 0, false],
  ["a running process's, however old", ours, 400, true],
  ["another machine's, while it may be in use", elsewhere(ended), 6, true],
  ["another machine's, after a week's silence", elsewhere(ours), 8, false],
  ["a data set that was moved aside", `${ended}-old`, 400, true],
  ["a user's", "vulnlens-notes.tmp", 400, true],
])("judges a folder that is %s", async (_, name, days, stays) => {
  const root = makeTree({ [`${name}/rows`]: "" });
  age(join(root, name), days);
  await withTemporary(join(root, "b-"), async () => {});
  expect(existsSync(join(root, name))).toBe(stays);
});

test("follows no link", async () => {
  const root = makeTree({ "mine/rows": "" });
  symlinkSync(join(root, "mine"), join(root, ended), "junction");
  await withTemporary(join(root, "b-"), async () => {});
  expect(readdirSync(root, { recursive: true })).toEqual(["mine", join("mine", "rows")]);
});

test("long work keeps touching its path", async () => {
  vi.useFakeTimers();
  onTestFinished(() => vi.useRealTimers());
  await withTemporary(join(makeTree(), "a-"), async (path) => {
    mkdirSync(path);
    vi.advanceTimersByTime(30 * DAY);
    expect(Date.now() - statSync(path).mtimeMs).toBeLessThan(DAY);
  });
});

test("writing a file and building graphs each remove what a killed run left", async () => {
  const root = makeTree({ [`out/${ended}`]: "", [`tmp/${ended}/rows`]: "" });
  await writeAtomically(join(root, "out", "report"), "new");
  for (const name of ["TMPDIR", "TEMP"]) vi.stubEnv(name, join(root, "tmp"));
  onTestFinished(() => vi.unstubAllEnvs());
  await evaluate([frozen("data")], { model: frozen("models", "tokens-1.safetensors"), jobs: 1 });
  expect(readdirSync(root, { recursive: true }).sort()).toEqual(["out", join("out", "report"), "tmp"]);
});
