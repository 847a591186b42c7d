import { basename, join } from "node:path";
import { expect, test } from "vitest";
import { findConfig, scan, scanSource } from "../../../src/index.js";
import { roleByName } from "../../../src/scan/files/roles.js";
import { expectError, runCli } from "../../support/cli.js";
import { makeRepository, placesOf, SHELL } from "../../support/team.js";
import { makeTree } from "../../support/tree.js";

const CONFIG = "vulnlens.config.json";
const severitiesOf = ({ functions }) =>
  functions.flatMap(({ path, findings }) => findings.map(({ severity }) => `${basename(path)} ${severity}`)).sort();

test.each([
  [{ "command-injection": "off" }, []],
  [{ "cwe-078": "off" }, []],
  [{ "command-injection": "on", all: "off" }, ["high"]],
  [{ "command-injection": "low", "CWE-78": "off" }, ["low"]],
  [{ "command-injection": "default", all: "low" }, ["high"]],
  [{ "memory-leak": "off" }, ["high"]],
])("%j", async (rules, severities) => {
  const { functions, summary } = await scanSource(SHELL, "c", { rules });
  expect(functions.flatMap(({ findings }) => findings.map(({ severity }) => severity))).toEqual(severities);
  expect(summary.turnedOff).toBe(1 - severities.length);
});

test("a program's own rule describes itself, and settings and comments take its id", async () => {
  const rule = { id: "no-md5", cwe: 9999, title: "banned hash", severity: "medium", evidence: { called: 0.9 } };
  const start = (run) => ({
    on: { flaw: (state) => run.report(state, { rule, evidence: "called", causes: [], harm: () => "It is banned." }) },
  });
  const found = async (comment, rules) => {
    const text = `const void *f(void) { return EVP_md5(); } // ${comment}\n`;
    const { functions } = await scanSource(text, "c", { checkers: [{ rules: [rule], start }], rules });
    return functions.flatMap(({ findings }) => findings);
  };
  expect(await found("")).toMatchObject([
    { rule: "no-md5", cwe: "CWE-9999", title: "banned hash", severity: "medium" },
  ]);
  expect(await found("", { "no-md5": "high" })).toMatchObject([{ severity: "high" }]);
  expect(await found("vulnlens-ignore: memory-leak, no-md5")).toEqual([]);
});

test("later settings win: the config's, its overrides by path, and then the options", async () => {
  const overrides = [
    { paths: ["old/", "!old/c.c"], rules: { "CWE-78": "low" } },
    { paths: ["c.c"], rules: { all: "off" } },
  ];
  const root = makeTree({
    ...{ "a.c": SHELL, "old/b.c": SHELL, "old/c.c": SHELL },
    [CONFIG]: JSON.stringify({ rules: { "command-injection": "medium" }, overrides }),
  });
  expect(severitiesOf(await scan([root], { config: await findConfig([root]) }))).toEqual(["a.c medium", "b.c low"]);
  expect(runCli(["scan", ".", "--fail-on", "high"], root).status).toBe(0);
  const { status, stdout } = runCli(
    ["scan", ".", "--rule", "CWE-78=high:old/c.c", "--format=json", "--fail-on=high"],
    root,
  );
  expect([status, severitiesOf(JSON.parse(stdout))]).toEqual([1, ["a.c medium", "b.c low", "c.c high"]]);
  expectError(runCli(["scan", ".", "--rule", "memory-leek=off"], root), /did you mean "memory-leak"/);
});

test("a rule that is off by default is turned on by name, also for some files, whatever the cache holds", async () => {
  const text = "const void *f(void) { return EVP_md5(); }\n";
  const [root, cache] = [makeTree({ "a.c": text, "b.c": text }), makeTree()];
  const found = async (options) => placesOf(await scan([root], { cache, ...options }));
  expect(await found({ rules: { all: "on" } })).toEqual([]);
  expect(await found({ rules: { "CWE-328": "on" } })).toEqual(["a.c:1", "b.c:1"]);
  expect(await found({ overrides: [{ paths: ["b.c"], rules: { "weak-hash": "high" } }] })).toEqual(["b.c:1"]);
  expect(await found({})).toEqual([]);
});

test("a config's misspelt rule or setting is named", async () => {
  const read = (rules) => findConfig([makeTree({ [CONFIG]: JSON.stringify({ rules }) })]);
  await expect(read({ "sql-injecton": "off" })).rejects.toThrow(/vulnlens.config.json.*did you mean "sql-injection"/);
  await expect(read({ "CWE-89": "hihg" })).rejects.toThrow(/did you mean "high"/);
});

test.each([
  ["tests/a.c", "test"],
  ["src/parse_test.cc", "test"],
  ["app/src/test/java/com/a/A.java", "test"],
  ["deps/lua/test/a.c", "test"],
  ["doc/examples/a.c", "example"],
  ["shop-example/src/main/java/A.java", "example"],
  ["shop-sample/src/main/java/A.java", "example"],
  ["shop-demo/src/main/java/A.java", "example"],
  ["cunit/fatal.c", "test"],
  ["shop-samples/web/src/main/java/A.java", "example"],
  ["audio/down_sample/a.c", undefined],
  ["third_party/z/a.c", "vendored"],
  ["src/api.pb.cc", "generated"],
  ["src/test.c", undefined],
  ["src/contest/latest.c", undefined],
  ["src/main/java/com/example/test/SpeedTest.java", undefined],
  ["src/com/example/A.java", undefined],
])("%s is %s", (path, role) => {
  expect(roleByName(path)).toBe(role);
});

test("findings in tests and examples come last, and count only when asked for", async () => {
  const { root } = makeRepository({
    ...{ "examples/a.c": SHELL, "tests/b.c": SHELL, "vendor/c.c": SHELL },
    "z.c": `/* Generated by a tool. Do not edit. */\n${SHELL}`,
  });
  const { functions, summary } = await scan([root]);
  expect(functions.map(({ role, aside }) => [role, aside])).toEqual([
    ["vendored", undefined],
    ["generated", undefined],
    ["example", true],
    ["test", true],
  ]);
  expect(summary).toMatchObject({ severities: { high: 2 }, inTests: { high: 2 } });
  const failing = async (...given) => (await scan(...given)).summary.severities.high;
  expect(await failing([root], { failOnTests: true })).toBe(4);
  expect(await failing([root], { overrides: [{ paths: ["tests/"], role: "product" }] })).toBe(3);
  expect(await failing([join(root, "examples")])).toBe(1);
  const { status, stdout } = runCli(["scan", ".", "--exclude=*[cz].c"], root);
  expect([status, stdout]).toEqual([0, expect.stringMatching(/^In tests and examples.*Listed 2 findings in tests/s)]);
});

test.each([
  { rules: { all: "off" } },
  { rules: { "CWE-78": "low" } },
  { overrides: [{ paths: ["*.c"], role: "test" }] },
])("a change cannot pass by %j", async (settings) => {
  const { root, write } = makeRepository({ "a.c": "int a;\n" });
  write({ "b.c": SHELL, [CONFIG]: JSON.stringify(settings) });
  const options = { diff: "main", config: await findConfig([root]) };
  const result = await scan([root], options);
  expect([placesOf(result), result.summary.severities.high]).toEqual([["b.c:4"], 1]);
  expect((await scan([root], { ...options, trustChange: true })).summary.severities.high).toBe(0);
});

test("a flaw is new when its file moves out of the tests, or out of a path where its rule is off", async () => {
  const config = JSON.stringify({ overrides: [{ paths: ["old/"], rules: { "CWE-78": "off" } }] });
  const files = ["tests/a.c", "old/b.c", "src/c.c"];
  const texts = files.map((path, at) => [path, `${SHELL}${`int v${at};\n`.repeat(9)}`]);
  const { root, git } = makeRepository({ ...Object.fromEntries(texts), [CONFIG]: config });
  git("mv", ...files, ".");
  expect(placesOf(await scan([root], { diff: "main", config: await findConfig([root]) }))).toEqual(["a.c:4", "b.c:4"]);
});

test("`rules` lists the rules, and shows one with its examples", () => {
  const run = (...words) => runCli(["rules", ...words], makeTree());
  expect(run().stdout).toMatch(/^memory-leak +C and C\+\+ +401 +low +on +\d+ of \d+$/m);
  expect(run("CWE-89", "--language", "java").stdout).toMatch(/^sql-injection \(Java.*model-labelled.*Flawed:.*Fix:/s);
  expectError(run("memory-leek"), /did you mean "memory-leak"/);
});
