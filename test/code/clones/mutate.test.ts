import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { expectError, runCli } from "../../support/cli.js";

const folder = mkdtempSync(join(tmpdir(), "vulnlens-mutate-"));
afterAll(() => rmSync(folder, { recursive: true, force: true }));
writeFileSync(join(folder, "a.c"), "// kept\nvoid f(int n) {\n  int a = 1;\n  n++;\n}\nvoid g() { ) ] = = ( ; }\n");

test("prints the rewritten file, and writes the origins", () => {
  const run = runCli(["mutate", "a.c", "--transforms", "9,12", "--origins", "origins.json"], folder);
  expect(run).toEqual({
    status: 0,
    stdout: "// kept\nvoid f(int n) {\n  int a;\n  a = 1;\n  n = n + 1;\n}\nvoid g() { ) ] = = ( ; }\n",
    stderr: "vulnlens: a.c:6: left g as it is: only partly parsed\n",
  });
  const { sites, functions } = JSON.parse(readFileSync(join(folder, "origins.json"), "utf8"));
  expect(sites).toEqual({ 9: 1, 12: 1 });
  expect(functions[0].statements).toMatchObject([
    { line: 3, origin: { line: 3 } },
    { line: 4, origin: { line: 3 } },
    { line: 5, origin: { line: 4 } },
  ]);
});

test("refuses bad input", () => {
  expectError(runCli(["mutate", "a.c", "--transforms", "1-16"], folder), /no transformation 16/);
  expectError(runCli(["mutate", "missing.c"], folder), /missing\.c: cannot be read/);
  expectError(runCli(["mutate", "a.c", "--origins", "a.c"], folder), /name of a source file/);
});
