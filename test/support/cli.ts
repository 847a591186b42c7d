import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect } from "vitest";
import { packagePath } from "../../src/base/package.js";

/** The built command: run `npm run build` after changing the source. */
export const CLI = packagePath("dist", "cli.js");

// Every process that a test starts inherits this, so none touches the user's own cache.
const cache = mkdtempSync(join(tmpdir(), "vulnlens-cache-"));
process.env.VULNLENS_CACHE = cache;
afterAll(() => rmSync(cache, { recursive: true, force: true }));

export interface Run {
  status: number | null;
  stdout: string;
  stderr: string;
}

export function runCli(args: string[], cwd: string, nodeOptions: string[] = []): Run {
  const { status, stdout, stderr, error } = spawnSync(process.execPath, [...nodeOptions, CLI, ...args], {
    cwd,
    encoding: "utf8",
    maxBuffer: 2 ** 28,
    timeout: 100_000,
  });
  if (error) throw error;
  return { status, stdout, stderr };
}

/** Every error is exit code 2 and one line on standard error, with no result. */
export function expectError(run: Run, cause: RegExp): void {
  expect(run.stderr).toMatch(/^vulnlens: (?!internal error).*\n$/);
  expect(run.stderr).toMatch(cause);
  expect(run).toMatchObject({ status: 2, stdout: "" });
}
