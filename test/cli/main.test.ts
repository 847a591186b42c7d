import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { packagePath } from "../../src/base/package.js";
import { describeBackend } from "../../src/learning/tensor/backends.js";
import { CLI, expectError, runCli } from "../support/cli.js";

test("--version prints the package's version and the back end in use", () => {
  const { version } = JSON.parse(readFileSync(packagePath("package.json"), "utf8"));
  const stdout = `${version} (${describeBackend()})\n`;
  for (const flag of ["--version", "-V"]) expect(runCli([flag], ".")).toEqual({ status: 0, stdout, stderr: "" });
});

test("the built command starts with a shebang", () => {
  expect(readFileSync(CLI, "utf8")).toMatch(/^#!\/usr\/bin\/env node\n/);
});

test("help is a result when asked for, and an error without a command", () => {
  expect(runCli(["--help"], ".")).toMatchObject({ status: 0, stdout: expect.stringContaining("scan") });
  expect(runCli([], ".")).toMatchObject({ status: 2, stdout: "", stderr: expect.stringContaining("Usage:") });
});

test("a misspelt command is named with the nearest one", () => {
  expectError(runCli(["scam"], "."), /unknown command 'scam'.*Did you mean scan/);
});
