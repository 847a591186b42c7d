import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { packagePath } from "../../src/base/package.js";
import { SOURCE_EXTENSIONS } from "../../src/code/source/files.js";
import { fails } from "../../src/scan/findings/verdict.js";
import { expectError, runCli } from "../support/cli.js";
import { makeRepository, servlet } from "../support/team.js";
import { makeTree } from "../support/tree.js";

const read = (root, path) => readFileSync(join(root, path), "utf8");

test("a run fails from the chosen severity up", () => {
  const medium = { high: 0, medium: 1, low: 0 };
  const levels = [undefined, "low", "medium", "high", "none"] as const;
  expect(levels.map((level) => fails(medium, level))).toEqual([true, true, true, false, false]);
});

test("the config's baseline is written once, and hides its findings from another folder", () => {
  const config = JSON.stringify({ baseline: "known.json" });
  const { root } = makeRepository({ "src/A.java": servlet("A"), "vulnlens.config.json": config });
  expect(runCli(["scan", ".", "--write-baseline", "known.json"], root).status).toBe(0);
  const run = runCli(["scan", "A.java"], join(root, "src"));
  expect(run).toMatchObject({ status: 0, stdout: expect.stringContaining("Hid 1 finding: 1 in the baseline.") });
  expect(runCli(["scan", ".", "--no-baseline"], root).status).toBe(1);
  expectError(runCli(["scan", ".", "--output", "known.json"], root), /this run reads it/);
});

test("options come before the config, and a strict scan reports before it fails", () => {
  const config = JSON.stringify({ failOn: "none", strict: true });
  const root = makeTree({ "A.java": servlet("A"), "blob.c": "\0", "vulnlens.config.json": config });
  const strict = runCli(["scan", "."], root);
  expect(strict).toMatchObject({ status: 2, stderr: expect.stringContaining("skipped blob.c") });
  expect(strict.stdout).toContain("CWE-89");
  expect(runCli(["scan", ".", "--no-strict"], root).status).toBe(0);
  expect(runCli(["scan", "A.java", "--fail-on", "high", "--top", "1"], root).status).toBe(1);
});

test("an empty shard exits 0, and merge writes the whole scan's reports", () => {
  const root = makeTree({ "A.java": servlet("A") });
  const statuses = [1, 2].map(
    (at) => runCli(["scan", ".", "--shard", `${at}/2`, "--json-output", `${at}.json`], root).status,
  );
  expect(statuses).toEqual([1, 0]);
  const merged = runCli(["merge", "2.json", "1.json", "--json-output", "merged.json"], root);
  expect(merged).toEqual(runCli(["scan", ".", "--json-output", "whole.json"], root));
  expect(read(root, "merged.json")).toBe(read(root, "whole.json"));
});

test.each([
  [["scan", ".", "--basline", "x"], /Did you mean --baseline\?/],
  [["scan", ".", "--fail-on", "hihg"], /did you mean "high"\?/],
  [["train", "a.jsonl", "--config", "c.json", "--output", "m"], /"epohcs"; did you mean "epochs"\?/],
  [["scan", ".", "--write-baseline", "x", "--diff", "main"], /cannot be used with/],
  [["scan", ".", "--output", "x", "--json-output", "./x"], /two outputs/],
])("%j is an error", (args, cause) => {
  expectError(runCli(args, makeTree({ "a.c": "", "c.json": '{ "epohcs": 1 }' })), cause);
});

test.skipIf(process.platform === "win32")("the action hands on its inputs as words, never as shell text", () => {
  const action = read(packagePath(), "action.yml");
  const script = action.split("run: |\n")[1];
  expect(script).not.toContain("${{");
  const folder = "-my code $(touch ran)";
  const root = makeTree({ [`${folder}/A.java`]: servlet("A"), [`${folder}/B.java`]: servlet("B") });
  const inputs = {
    SCAN_PATHS: `${folder}\n`,
    SCAN_ARGS: "--exclude=B.*\n",
    SCAN_FAIL_ON: "high",
    SCAN_SARIF_FILE: "a b.sarif",
  };
  const env = { ...process.env, ...inputs, GITHUB_ACTION_PATH: packagePath() };
  expect(spawnSync("bash", ["-eo", "pipefail", "-c", script], { cwd: root, env }).status).toBe(1);
  expect(JSON.parse(read(root, "a b.sarif")).runs[0].results).toHaveLength(1);
  expect(existsSync(join(root, "ran"))).toBe(false);
});

test("the pre-commit hooks take every source extension", () => {
  const listed = /\\\.\((.*)\)\$/
    .exec(read(packagePath(), ".pre-commit-hooks.yaml"))?.[1]
    .replaceAll("\\", "")
    .split("|");
  expect(listed?.map((name) => `.${name}`)).toEqual(SOURCE_EXTENSIONS);
});
