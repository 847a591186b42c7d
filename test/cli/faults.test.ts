import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { describe, expect, test } from "vitest";
import { packagePath } from "../../src/base/package.js";
import { CLI, expectError, runCli } from "../support/cli.js";
import { makeTree } from "../support/tree.js";

const ROW = { before: "int f(int *a) { return a[9]; }", after: "int f(int *a) { return a[0]; }", split: "train" };

/** Sends Ctrl-C's signal once half of a file is on the disk. */
const INTERRUPT = `
  import fs from "node:fs/promises";
  import { syncBuiltinESMExports } from "node:module";
  const { open, writeFile } = fs;
  fs.open = async (path, ...rest) => {
    if (!path.includes(".part-")) return open(path, ...rest);
    await writeFile(path, "half");
    process.kill(process.pid, "SIGINT");
    await new Promise((done) => setTimeout(done, 60_000));
  };
  syncBuiltinESMExports();`;

describe.skipIf(process.platform === "win32").each([
  ["report", ["scan", packagePath("examples", "c"), "--no-cache", "--all", "--format", "json"]],
  ["model", ["train", "data.jsonl", "--from", "lens", "--epochs", "1", "--jobs", "1"]],
])("a good %s", (_, command) => {
  const args = [...command, "--output", "out"];
  const setUp = () => makeTree({ out: "good", "data.jsonl": JSON.stringify(ROW), "interrupt.mjs": INTERRUPT });

  test("survives running out of room", () => {
    const cwd = setUp();
    const limited = ["-c", 'ulimit -f 16; exec "$@"', "sh", process.execPath, CLI, ...args];
    const { status, stdout, stderr } = spawnSync("sh", limited, { cwd, encoding: "utf8" });
    expectError({ status, stdout, stderr: stderr.slice(stderr.lastIndexOf("vulnlens: ")) }, /cannot write out/);
    expect(readFileSync(join(cwd, "out"), "utf8")).toBe("good");
    expect(readdirSync(cwd).sort()).toEqual(["data.jsonl", "interrupt.mjs", "out"]);
  });

  test("survives Ctrl-C", () => {
    const cwd = setUp();
    expect(runCli(args, cwd, ["--import", pathToFileURL(join(cwd, "interrupt.mjs")).href]).status).toBeNull();
    expect(readFileSync(join(cwd, "out"), "utf8")).toBe("good");
  });
});
