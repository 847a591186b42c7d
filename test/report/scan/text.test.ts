import fc from "fast-check";
import { expect, test } from "vitest";
import { scanAsJson } from "../../../src/report/scan/json.js";
import { scanAsText } from "../../../src/report/scan/text.js";
import { emptySummary } from "../../../src/scan/findings/collector.js";

const SOURCE =
  "int copy(char *to)\r\n{\r\n\tint n = size();\r\n\ta();\r\n\tb();\r\n\tc();\r\n\tmemcpy(to,\r\n\t\tfrom, n);\r\n}";

function resultWith({ path = "a.c", name = "copy", reason = "binary" } = {}) {
  const listed = { path, name, startLine: 1, endLine: 9, parse: "full", score: 0.9, flagged: true };
  return {
    schemaVersion: 1,
    model: { name: "fake", hash: "0" },
    summary: { ...emptySummary(), files: 1, functions: 3, partial: 1, cut: 2, inactive: 1, flagged: 1 },
    skipped: [
      { path, name, line: 20, reason },
      { path: "b.c", reason },
    ],
    functions: [
      {
        ...listed,
        statements: [
          { node: 5, line: 7, endLine: 8, column: 2, weight: 0.6 },
          { node: 1, line: 3, endLine: 3, column: 2, weight: 0.25 },
        ],
        findings: [
          {
            cwe: "CWE-787",
            rule: "out-of-bounds-write",
            score: 0.8,
            title: "out-of-bounds write",
            severity: "high",
            line: 7,
            column: 2,
            fingerprint: "f",
            steps: [
              { path, line: 3, message: reason },
              { path: "b.c", line: 9, message: "It is copied." },
            ],
            fix: "Test it.",
            trust: { scoreWithout: 0.2 },
          },
        ],
      },
      { ...listed, startLine: 11, endLine: 11, parse: "partial", score: 0.1, flagged: false, statements: [] },
    ],
  };
}

async function text(result, source = SOURCE, colour = false) {
  let whole = "";
  for await (const piece of scanAsText(result, { readSource: async () => source, colour })) whole += piece;
  return whole;
}

test("only a model's own finding says what its statements do to the score", async () => {
  const result = resultWith();
  expect(await text(result)).not.toContain("Trust");
  Object.assign(result.functions[0].findings[0], { cwe: null, rule: null });
  expect(await text(result)).toContain("  Trust: Without these statements the score goes from 0.90 to 0.20.\n");
});

test("text shows each function's statements in context, then what was skipped", async () => {
  expect(
    await text(resultWith()),
  ).toBe(`a.c:7:2: warning: out-of-bounds write in copy (CWE-787, high severity, score 0.800) [out-of-bounds-write]
  1. line 3: binary
  2. b.c:9: It is copied.
  Fix: Test it.
       2 | {
  0.25 3 |     int n = size();
       4 |     a();
     ... |
       6 |     c();
> 0.60 7 |     memcpy(to,
       8 |         from, n);
       9 | }

a.c:11:1: note: copy is not flagged (score 0.100, parsed in part)

a.c:20: skipped: copy: binary
b.c: skipped: binary

Flagged 1 of 3 functions in 1 file; 1 parsed in part. Skipped 1 path and 1 function. Followed only some paths of 2 functions. Left out 1 function that macros rule out.
`);
});

test("colour adds styles and nothing else", async () => {
  const coloured = await text(resultWith(), SOURCE, true);
  expect(coloured).toContain("\u001b[31mwarning:");
  expect(coloured.replace(/\p{Cc}\[\d+m/gu, "")).toBe(await text(resultWith()));
});

test("scanned text never reaches the terminal as control characters", async () => {
  const hostile = fc.string({ unit: fc.constantFrom("a", "\n", "\r", "\u001b", "\u009b", "\u202e", "\u007f", '"') });
  const controls = /[^\n -~]/;
  const lineCount = (await text(resultWith())).split("\n").length;
  await fc.assert(
    fc.asyncProperty(hostile, async (value) => {
      const result = resultWith({ path: value, name: value, reason: value });
      const report = await text(result, SOURCE.replace("size()", value));
      expect(report).not.toMatch(controls);
      expect(report.split("\n")).toHaveLength(lineCount);
      const json = [...scanAsJson(result)].join("");
      expect(json).not.toMatch(controls);
      expect(JSON.parse(json)).toEqual(result);
    }),
  );
});
