import { join } from "node:path";
import { expect, test } from "vitest";
import { findConfig } from "../../../src/scan/files/config.js";
import { scan } from "../../../src/scan/scan.js";
import { expectError, runCli } from "../../support/cli.js";
import { makeRepository, placesOf, SHELL } from "../../support/team.js";
import { makeTree } from "../../support/tree.js";

const FILL = "void fill(void) {\n  char b[SIZE];\n  b[5] = 0;\n  keep(b);\n}\n";
const OPTIONAL = `#ifndef SAFE\n${SHELL}#endif\n`;
const commands = (directory, flags) =>
  JSON.stringify([{ directory, file: "../src/a.c", command: `cc ${flags} -c a.c` }]);
const found = async (root, options = {}) =>
  placesOf(await scan([join(root, "src")], { root, config: await findConfig([root], root), ...options }));

test("macros come from the options, and then from the config", async () => {
  const files = { "src/a.c": FILL, "src/b.c": OPTIONAL };
  expect(await found(makeTree(files))).toEqual(["b.c:5"]);
  const root = makeTree({ ...files, "vulnlens.config.json": '{ "defines": ["SIZE=4", "SAFE"] }' });
  const cache = makeTree();
  expect(await found(root, { cache })).toEqual(["a.c:3"]);
  expect(await found(root, { cache, defines: ["SIZE=8"], undefines: ["SAFE"] })).toEqual(["b.c:5"]);
});

test("an include path decides between headers, also one that git ignores or that is outside the root", async () => {
  const root = makeTree({
    "src/a.c": `#include <size.h>\n${FILL}`,
    "src/size.h": "#define SIZE 8\n",
    "made/size.h": "#define SIZE 4\n",
    ".gitignore": "made\n",
  });
  expect(await found(root)).toEqual([]);
  for (const folder of [join(root, "made"), makeTree({ "size.h": "#define SIZE 2\n" })])
    expect(await found(root, { includePaths: [folder] })).toEqual(["a.c:4"]);
});

test.each(["compile_commands.json", "build/compile_commands.json"])(
  "%s is read, from whichever checkout",
  async (path) => {
    const { root, write } = makeRepository();
    for (const directory of [join(root, "build"), "/elsewhere/project/build", "C:\\project\\build"]) {
      write({ "src/a.c": FILL, [path]: commands(directory, "-DSIZE=4") });
      expect(await found(root)).toEqual(["a.c:3"]);
    }
    expect(await found(root, { defines: ["SIZE=8"] })).toEqual([]);
  },
);

test("the command takes them as a compiler does", () => {
  const root = makeTree({ "src/a.c": FILL, "made.json": commands("build", "-DSIZE=4") });
  const status = (...args) => runCli(["scan", "src", ...args], root).status;
  expect([status(), status("-DSIZE=4"), status("--compile-commands", "made.json")]).toEqual([0, 1, 1]);
  expectError(runCli(["scan", "src", "-I", "missing"], root), /missing: it is not a folder/);
});

test.each([
  [{ defines: ["4=x"] }, "[]", /cannot define "4=x"/],
  [{ undefines: ["A=1"] }, "[]", /cannot undefine "A=1"/],
  [{}, "{}", /compile_commands.json is not a compilation database: it must hold a list/],
  [{}, '[{ "file": "a.c", "directory": "." }]', /entry 1 has neither "arguments" nor a "command"/],
  [{}, "[{},]", /compile_commands.json: not valid JSON/],
])("a mistake is named: %j %s", async (options, text, message) => {
  await expect(found(makeTree({ "src/a.c": FILL, "compile_commands.json": text }), options)).rejects.toThrow(message);
});

test("named compile commands that are for other files are refused", async () => {
  const root = makeTree({ "src/b.c": FILL, "other.json": commands("/elsewhere/build", "") });
  await expect(found(root, { compileCommands: join(root, "other.json") })).rejects.toThrow(/has no command for a file/);
});

test.each([
  { "vulnlens.config.json": '{ "defines": ["SAFE"] }' },
  { "compile_commands.json": commands("build", "-DSAFE") },
])("a change cannot silence itself with %j", async (settings) => {
  const { root, commit } = makeRepository({ "src/a.c": "" });
  commit({ "src/a.c": OPTIONAL, ...settings });
  expect(await found(root)).toEqual([]);
  expect(await found(root, { diff: "HEAD~" })).toEqual(["a.c:5"]);
  expect(await found(root, { diff: "HEAD~", trustChange: true })).toEqual([]);
});

test("compile commands that git does not track hide nothing from a diff, unless they are named", async () => {
  const { root, commit, write } = makeRepository({ "src/a.c": "", ".gitignore": "build\n" });
  commit({ "src/a.c": OPTIONAL });
  write({ "build/compile_commands.json": commands("build", "-DSAFE") });
  expect(await found(root)).toEqual([]);
  expect(await found(root, { diff: "HEAD~" })).toEqual(["a.c:5"]);
  const compileCommands = join(root, "build/compile_commands.json");
  expect(await found(root, { diff: "HEAD~", compileCommands })).toEqual([]);
});
