import { createHash } from "node:crypto";
import { readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";
import Ajv from "ajv-draft-04";
import addFormats from "ajv-formats";
import fc from "fast-check";
import { expect, test } from "vitest";
import { WEAKNESSES } from "../../../src/analysis/weaknesses.js";
import { packagePath } from "../../../src/base/package.js";
import { GITHUB_LIMITS, scanAsSarif } from "../../../src/report/scan/sarif.js";
import { lineHashes } from "../../../src/report/scan/sarif-hashes.js";
import { artifactLocator } from "../../../src/report/scan/sarif-places.js";
import { runCli } from "../../support/cli.js";
import { INJECTION, joined, listed, readerOf, resultOf, SOURCES } from "../../support/reports.js";
import { makeTree } from "../../support/tree.js";

const SCHEMA = packagePath("node_modules/@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json");
const validate = addFormats(new Ajv({ strict: false, unicodeRegExp: false })).compile(
  JSON.parse(readFileSync(SCHEMA, "utf8")),
);

function runOf(text) {
  const log = JSON.parse(text);
  validate(log);
  expect(validate.errors).toBeNull();
  return log.runs[0];
}

function textOf(result, options = {}) {
  return joined(scanAsSarif(result, { readSource: readerOf(SOURCES), folder: makeTree(), ...options }));
}

const placeOf = ({ physicalLocation: { artifactLocation, region } }) => `${artifactLocation.uri}:${region?.startLine}`;
const flowOf = (result) => result.codeFlows[0].threadFlows[0].locations.map(({ location }) => location);

test("the schema refuses a log with a bad address", async () => {
  expect(validate(JSON.parse((await textOf(resultOf([listed()]))).replace('"a.c"', '"a b.c"')))).toBe(false);
});

test("a finding has its rule, one line, its fingerprint and its path", async () => {
  const untraced = listed({}, { cwe: null, title: "possible vulnerability", severity: "low", steps: [] });
  const { results, tool } = runOf(await textOf(resultOf([untraced, listed()])));
  expect(results.map(({ ruleId, ruleIndex, level }) => [ruleId, tool.driver.rules[ruleIndex].id, level])).toEqual([
    ["CWE-787", "CWE-787", "error"],
    ["possible-vulnerability", "possible-vulnerability", "note"],
  ]);
  const [first] = results;
  expect(first.message.text).toMatch(/^Out-of-bounds write in copy \(score 0\.900\)\. memcpy writes that much\./);
  expect(first.locations.map(({ physicalLocation }) => physicalLocation.region)).toEqual([
    { startLine: 6, startColumn: 3, endLine: 6, endColumn: 23 },
  ]);
  expect(first.partialFingerprints).toEqual({
    primaryLocationLineHash: lineHashes(SOURCES["a.c"])[5],
    "vulnlens/v1": "f0",
  });
  expect(flowOf(first).map(placeOf)).toEqual(["lib/size.c:3", "a.c:3", "a.c:6"]);
});

test("a clean scan lists every rule, with what code scanning needs of it", async () => {
  const { results, tool } = runOf(await textOf(resultOf([])));
  expect(results).toEqual([]);
  expect(new Set(tool.driver.rules.map(({ id }) => id)).size).toBe(WEAKNESSES.size + 1);
  for (const { shortDescription, fullDescription, help, properties } of tool.driver.rules) {
    for (const text of [shortDescription.text, fullDescription.text, help.text]) expect(text).toMatch(/^.{1,1024}$/);
    expect(help.markdown).toContain(help.text);
    expect(properties.tags).toContain("security");
    expect(properties["security-severity"]).toMatch(/^[1-9]\.\d$/);
  }
  expect(tool.driver.rules.find(({ id }) => id === "CWE-89").properties.tags).toContain("external/cwe/cwe-089");
});

// As the upload action of github/codeql-action works them out.
test.each([
  ["", ["c129715d7a2bc9a3:1"]],
  [" a\nb\n  \t\tc\n d", ["271789c17abda88f:1", "54703d4cd895b18:1", "180aee12dab6264:1", "a23a3dc5e078b07b:1"]],
  ["a\r\nb\rc\nd", ["271789c17abda88f:1", "54703d4cd895b18:1", "180aee12dab6264:1", "a23a3dc5e078b07b:1"]],
])("the lines of %j have GitHub's hashes", (text, hashes) => {
  expect(lineHashes(text)).toEqual(hashes);
});

test("lines with one hash are numbered", () => {
  const [first, second] = lineHashes("test\n".repeat(50));
  expect(second).toBe(first.replace(":1", ":2"));
});

test("hidden findings have suppressions, and a rule's help has its examples and the severity that was set", async () => {
  const hidden = [
    listed({}, { hidden: { by: "suppressed", comment: { path: "lib/size.c", line: 2 } } }),
    listed({}, { hidden: { by: "markedFalse" }, mark: { verdict: "false", note: "n is small" } }),
  ];
  const own = listed({ aside: true, role: "test" }, { cwe: "CWE-9999", rule: "own" });
  const { results, tool } = runOf(await textOf({ ...resultOf([listed({}, { severity: "medium" }), own]), hidden }));
  expect(results).toMatchObject([
    { level: "warning", suppressions: [] },
    { level: "note", ruleId: "CWE-9999", ruleIndex: WEAKNESSES.size, properties: { role: "test" } },
    { suppressions: [{ kind: "inSource" }] },
    { suppressions: [{ kind: "external", justification: "marked false: n is small" }] },
  ]);
  expect(placeOf(results[2].suppressions[0].location)).toBe("lib/size.c:2");
  const { help, properties } = tool.driver.rules[results[0].ruleIndex];
  expect(help.markdown).toMatch(/## `out-of-bounds-write`.*\/\/ Flawed.*\/\/ Fixed/s);
  expect(properties["security-severity"]).toBe("5.5");
});

test("what was skipped becomes notifications", async () => {
  const skipped = [
    { path: "my blob.c", reason: "binary file" },
    { path: "a.c", name: "deep", line: 20, reason: "too deep" },
  ];
  const [{ toolExecutionNotifications: notes }] = runOf(await textOf(resultOf([], skipped))).invocations;
  expect(notes.map(({ message, locations }) => [message.text, placeOf(locations[0])])).toEqual([
    ["Skipped my blob.c: binary file", "my%20blob.c:undefined"],
    ["Skipped deep in a.c: too deep", "a.c:20"],
  ]);
});

test("scanned text makes no link or placeholder in a message", async () => {
  const steps = [{ path: "a.c", line: 3, message: "t[see](1) {0} \u001b" }];
  const [result] = runOf(await textOf(resultOf([listed({}, { steps })]))).results;
  expect(flowOf(result)[0].message.text).toBe("t\\[see\\](1) {{0}} \\\\u001b");
});

test("any file name gives a valid address that leads back to it", async () => {
  const folder = makeTree();
  const part = fc.oneof(
    fc.constantFrom(..."%#?: []+&'", "%41", "é", "源"),
    fc.string({ unit: "grapheme", maxLength: 2 }),
  );
  const names = fc.array(part).map((parts) => `${parts.join("").replace(/[/\\\0]/g, "")}.c`);
  const paths = fc.sample(names, 100);
  const { results } = runOf(await textOf(resultOf(paths.map((path) => listed({ path }))), { folder }));
  const base = pathToFileURL(join(folder, "/"));
  const found = results.map(({ locations }) => new URL(locations[0].physicalLocation.artifactLocation.uri, base));
  expect(found.map((url) => fileURLToPath(url))).toEqual(paths.map((path) => join(folder, path)));
});

test("addresses count from the repository's root, with links resolved", () => {
  const top = makeTree({ "repo/.git/HEAD": "", "repo/src/a.c": "", "repo/lib/b.c": "" });
  symlinkSync("../lib/b.c", join(top, "repo/src/link.c"));
  const locate = artifactLocator(join(top, "repo/src"));
  expect(["a.c", "link.c", "../../x y.c"].map(locate)).toEqual([
    { uri: "src/a.c", uriBaseId: "%SRCROOT%" },
    { uri: "lib/b.c", uriBaseId: "%SRCROOT%" },
    { uri: pathToFileURL(join(top, "x y.c")).href },
  ]);
});

test.each([{ results: 150 }, { gzippedBytes: 17_000 }])(
  "past %o the most severe stay, and it says so",
  async (limit) => {
    const limits = { ...GITHUB_LIMITS, steps: 2, notifications: 1, ...limit };
    const functions = Array.from({ length: 400 }, (_, at) =>
      listed(
        {},
        { severity: at === 399 ? "high" : "low", fingerprint: createHash("sha256").update(`${at}`).digest("hex") },
      ),
    );
    const skipped = ["x.c", "y.c", "z.c"].map((path) => ({ path, reason: "binary file" }));
    const warnings = [];
    const text = await textOf(resultOf(functions, skipped), { limits, warn: (message) => warnings.push(message) });
    const { results, invocations } = runOf(text);
    expect(gzipSync(text).length).toBeLessThanOrEqual(limits.gzippedBytes);
    expect(results.length).toBeLessThanOrEqual(150);
    expect(results[0].level).toBe("error");
    expect(flowOf(results[0]).map(placeOf)).toEqual(["lib/size.c:3", "a.c:6"]);
    expect(warnings).toEqual([expect.stringContaining(`${results.length} most severe of 400`)]);
    expect(invocations[0].toolExecutionNotifications.map(({ message }) => message.text)).toEqual([
      warnings[0],
      "Skipped x.c: binary file",
      "2 more were skipped.",
    ]);
  },
);

test("the command's log is valid, and its fingerprints survive moved lines", () => {
  const root = makeTree(INJECTION);
  const injection = () => {
    const { status, stdout } = runCli(["scan", ".", "--format", "sarif"], root);
    expect(status).toBe(1);
    return runOf(stdout).results.find(({ ruleId }) => ruleId === "CWE-89");
  };
  const before = injection();
  expect(flowOf(before).map(placeOf)).toContain("app/Input.java:4");
  writeFileSync(join(root, "app/Orders.java"), `// Orders.\n\n${INJECTION["app/Orders.java"]}`);
  const after = injection();
  expect([before, after].map(({ locations }) => placeOf(locations[0]))).toEqual([
    "app/Orders.java:6",
    "app/Orders.java:8",
  ]);
  expect(after.partialFingerprints).toEqual(before.partialFingerprints);
});
