import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { packagePath } from "../../src/base/package.js";
import { scan, scanSource } from "../../src/scan/scan.js";
import { makeTree } from "../support/tree.js";

const EXAMPLE = packagePath("examples", "checkers", "open-modes.mjs");
const MANUAL = readFileSync(packagePath("docs", "guide", "own-checkers.md"), "utf8");
const rule = { id: "own", cwe: 382, evidence: { constant: 0.8 }, examples: { flawed: "", safe: "" } };
const rulesIn = ({ functions }) =>
  functions.flatMap(({ findings }) => findings.map((found) => `${found.rule} ${found.cwe}`));

test("the manual's checker is the example's, and finds its rule's flawed example and not its safe one", () => {
  const text = readFileSync(EXAMPLE, "utf8");
  expect(MANUAL).toContain(text);
  const [flawed, safe] = ["flawed", "safe"].map((key) => new RegExp(`${key}: '(.*)'`).exec(text)[1]);
  const root = makeTree({
    "flawed.c": flawed,
    "safe.c": safe,
    "helper.c": 'static int mode(void) { return 0777; }\nvoid g(void) {\n  chmod("a", mode());\n}',
    "ignored.c": 'void h(void) {\n  chmod("a", 0777); // vulnlens-ignore: world-writable-file\n}',
  });
  const { stdout, stderr } = spawnSync(process.execPath, [EXAMPLE, "."], { cwd: root, encoding: "utf8" });
  expect([stderr, ...stdout.trim().split("\n").sort()]).toEqual([
    "",
    "flawed.c:1: file that anyone may write: chmod sets the mode 0666, which lets anyone write.",
    "helper.c:3: file that anyone may write: chmod sets the mode 0777, which lets anyone write.",
  ]);
});

test("the manual's checker for Java runs", async () => {
  const noExit = new Function("rule", `${/const noExit[^`]*/.exec(MANUAL)[0]} return noExit;`)(rule);
  const text = "class A { void stop() { System.exit(1); } }";
  expect(rulesIn(await scanSource(text, "java", { javaCheckers: [noExit] }))).toEqual(["own CWE-382"]);
  expect(rulesIn(await scanSource(text, "java"))).toEqual([]);
});

test("a checker's findings neither come from the cache nor go into it", async () => {
  const checker = {
    rules: [rule],
    start: (run) => ({
      onCall: (state) => run.report(state, { rule, evidence: "constant", causes: [], harm: () => "No." }),
    }),
  };
  const [root, cache] = [makeTree({ "a.c": "void f(void) { g(); }" }), makeTree({})];
  const found = [];
  for (const checkers of [[], [checker], []]) found.push(rulesIn(await scan([root], { cache, checkers })));
  expect(found).toEqual([[], ["own CWE-382"], []]);
});
