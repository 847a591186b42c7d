import { appendFileSync, cpSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { readConfig } from "../../src/index.js";
import { runCli } from "../support/cli.js";
import { frozen, readJson, thawed } from "./support.js";

const whole = readJson(frozen("reports", "whole.json"));
const flawsOf = ({ functions }) =>
  functions.flatMap(({ name, findings }) => findings.map(({ cwe }) => `${name} ${cwe}`)).sort();
const PLAIN = ["free_twice CWE-415", "leak CWE-401", "remove CWE-89", "run_request CWE-78"];
const DESCRIBED = ["raw CWE-89", "release_twice CWE-415", "run_message CWE-78"];

function scanned(project, ...args) {
  const { status, stdout, stderr } = runCli(["scan", ".", "--format", "json", ...args], project);
  expect(status, stderr).toBeLessThan(2);
  return { status, ...JSON.parse(stdout) };
}

test("the config keeps every setting", async () => {
  const folder = thawed("project");
  expect(await readConfig(join(folder, "vulnlens.config.json"))).toMatchObject({
    model: "lens",
    explainer: "lens",
    threshold: 0.5,
    failOn: "medium",
    strict: true,
    exclude: ["vendor/"],
    baseline: join(folder, "baseline.json"),
    libraries: [join(folder, "library.json")],
  });
});

test("the library description brings in its sources, sinks, sanitisers and allocators", () => {
  const project = thawed("project");
  expect(flawsOf(scanned(project, "--no-baseline"))).toEqual([...PLAIN, ...DESCRIBED].sort());
  const without = flawsOf(scanned(project, "--no-config"));
  expect(without).toContain("drop_twice CWE-415");
  expect(without.filter((flaw) => DESCRIBED.includes(flaw))).toEqual([]);
});

test("the baseline hides its flaws, and no other", () => {
  const project = thawed("project");
  const known = scanned(project);
  expect(flawsOf(known)).toEqual([]);
  expect(known).toMatchObject({ status: 0, summary: { baselined: 7 } });
  appendFileSync(join(project, "src", "memory.c"), "void again(void) { char *p = malloc(4); free(p); free(p); }\n");
  expect(flawsOf(scanned(project))).toEqual(["again CWE-415"]);
});

test("the marks file hides what is false or accepted, and keeps its notes", () => {
  const project = thawed("project");
  cpSync(frozen("..", "marks-v1"), project, { recursive: true });
  const { summary, functions } = scanned(project, "--no-baseline");
  expect(summary).toMatchObject({ markedFalse: 1, accepted: 1 });
  expect(flawsOf({ functions })).toEqual(["free_twice CWE-415", "run_request CWE-78", ...DESCRIBED].sort());
  expect(functions.find(({ name }) => name === "run_request").findings[0].mark).toEqual({
    verdict: "real",
    note: "Fix before the release",
  });
});

test("the shards merge into the report of the whole scan, in every format", () => {
  const merge = (format) =>
    runCli(["merge", "shard-2.json", "shard-1.json", "--no-config", "--format", format], reports);
  const reports = thawed("reports");
  const json = merge("json");
  expect(json.status, json.stderr).toBe(1);
  expect(JSON.parse(json.stdout)).toMatchObject({ ...whole, schemaVersion: expect.any(Number) });
  expect(flawsOf(whole)).toEqual([...PLAIN, ...DESCRIBED].sort());
  expect(JSON.parse(merge("sarif").stdout).runs[0].results).toHaveLength(7);
  for (const format of ["text", "html"]) expect(merge(format).stdout).toContain("run_request");
});

test("a JSON report still has every key of the frozen one", () => {
  const keysOf = (value, path) =>
    Object(value) === value
      ? Object.entries(value).flatMap(([key, item]) => keysOf(item, Array.isArray(value) ? path : `${path}.${key}`))
      : [path];
  const present = new Set(keysOf(scanned(thawed("project"), "--no-baseline"), ""));
  expect(keysOf(whole, "").filter((key) => !present.has(key))).toEqual([]);
});
