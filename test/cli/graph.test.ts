import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { expectError, runCli } from "../support/cli.js";
import { makeTree } from "../support/tree.js";

const SOURCE = `int clamp(int n) {
  int limit = 8;
  trace();
  if (n > limit)
    n = limit;
  return n;
}
void idle(void) {}
`;

function graph(...args: string[]) {
  return runCli(["graph", ...args], makeTree({ "a.c": SOURCE, "notes.txt": "", "binary.c": "\0" }));
}

test("prints each function's graph as JSON", () => {
  const run = graph("a.c");
  expect(run).toMatchObject({ status: 0, stderr: "" });
  const printed = JSON.parse(run.stdout);
  expect(printed).toMatchObject({ schemaVersion: 1, functions: [{ name: "clamp" }, { name: "idle" }] });
  const kinds = new Set(printed.functions[0].edges.map(({ kind }) => kind));
  expect(kinds).toEqual(new Set(["cfg", "data", "control"]));
});

test("prints a backward slice of one function as DOT", () => {
  const { stdout } = graph("a.c", "--function", "clamp", "--slice", "5", "--direction", "backward", "--format", "dot");
  expect(stdout).toMatch(/^digraph/);
  expect(stdout).toContain("int limit = 8");
  expect(stdout).not.toMatch(/trace|return|idle/);
});

test("writes SVG to a file", () => {
  const output = join(makeTree(), "a.svg");
  expect(graph("a.c", "--format", "svg", "--output", output)).toMatchObject({ status: 0, stdout: "" });
  expect(readFileSync(output, "utf8")).toMatch(/<svg.*trace\(\).*<\/svg>/s);
});

test("names a function that it skips", () => {
  const root = makeTree({ "a.c": `${SOURCE}void deep() ${"{".repeat(2000)}${"}".repeat(2000)}` });
  const run = runCli(["graph", "a.c"], root);
  expect(run.stderr).toContain("a.c:9: skipped deep: nested more than 500 levels deep");
  expect(JSON.parse(run.stdout).functions).toHaveLength(2);
});

test.each([
  [["missing.c"], /missing\.c: cannot be read/],
  [["notes.txt"], /not a C, C\+\+ or Java file/],
  [["binary.c"], /binary file/],
  [["a.c", "--function", "absent"], /absent/],
  [["a.c", "--direction", "backward"], /needs --slice/],
  [["a.c", "--output", "a.c"], /name of a source file/],
])("refuses %j", (args, cause) => {
  expectError(graph(...args), cause);
});
