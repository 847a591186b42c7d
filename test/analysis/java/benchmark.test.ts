import { expect, it } from "vitest";
import { hitsIn, leftIn } from "../../../bench/java-clearing.js";

const CWE = "CWE-22";
const CHANGED = [{ path: "A.java", startLine: 1, endLine: 9 }];

/** A scan with a finding in each of these functions, at that line. */
const scanOf = (...found: [path: string, name: string, line: number, cwe?: string][]) => ({
  skipped: [],
  functions: found.map(([path, name, line, cwe = CWE]) => ({
    path,
    name,
    findings: [{ cwe, rule: "path-traversal", line, steps: [{ path, line, message: "It is opened." }] }],
  })),
});
const BEFORE = scanOf(["A.java", "unzip", 5], ["A.java", "serve", 20], ["A.java", "greet", 7, "CWE-79"]);
const namesOf = (found) => found.map(({ owner }) => owner.name);

it("finds a CVE by a finding of its weakness with a step in a changed method", () => {
  expect(namesOf(hitsIn(BEFORE, CWE, CHANGED))).toEqual(["unzip"]);
});

it.each([
  ["is gone", scanOf(["A.java", "serve", 6]), []],
  ["is gone, and another's method is renamed", scanOf(["A.java", "send", 20]), []],
  ["has moved down", scanOf(["A.java", "unzip", 50], ["A.java", "serve", 70]), ["unzip"]],
  ["is in a renamed method", scanOf(["A.java", "extract", 5], ["A.java", "serve", 20]), ["extract"]],
  ["has moved to another file", scanOf(["A.java", "serve", 5], ["B.java", "extract", 5]), ["extract"]],
  ["stays, while another goes", scanOf(["A.java", "unzip", 5]), ["unzip"]],
])("tells what is left when the finding %s", (_, after, left) => {
  expect(namesOf(leftIn(after, BEFORE, CWE, CHANGED))).toEqual(left);
});
