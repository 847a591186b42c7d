import { expect, test } from "vitest";
import { suppressionsIn } from "../../../src/scan/pipeline/suppressions.js";
import { scanSource } from "../../../src/scan/scan.js";
import { QUERY, servlet } from "../../support/team.js";

test.each([
  ["f(); // vulnlens-ignore\ng();", [{ line: 1 }]],
  ["/* vulnlens-ignore */ f();", [{ line: 1 }]],
  ["//VulnLens-Ignore: checked above\r\nf();", [{ line: 2 }]],
  ["/* vulnlens-ignore: CWE-89, cwe-078 since 2 tests cover it */\rf();", [{ line: 2, cwes: [89, 78] }]],
  ["f(); // vulnlens-ignore[CWE-89] 3 callers check it", [{ line: 1, cwes: [89] }]],
  [
    "// vulnlens-ignore CWE-89\n// vulnlens-ignore 78\nf();",
    [
      { line: 3, cwes: [89] },
      { line: 3, cwes: [78] },
    ],
  ],
  ["f(); // vulnlens-ignore: CWE-8g", [{ line: 1, cwes: [] }]],
  ['f("// vulnlens-ignore");', []],
  ['f(R"(\n// vulnlens-ignore\n)");', []],
  ['#define NOTE "/* vulnlens-ignore */"\nf();', []],
  ["f(2 * vulnlens-ignore);", []],
  ["// do not add vulnlens-ignore here\nf();", []],
  ["f(); // vulnlens-ignored", []],
])("%j", (text, expected) => {
  expect(suppressionsIn(text, "cpp")).toEqual(expected);
});

test("a Java text block is no comment", () => {
  expect(suppressionsIn('String s = """\n// vulnlens-ignore\n""";', "java")).toEqual([]);
});

test("a comment hides one finding of its kind, is counted, and changes no score", async () => {
  const scanned = (comment) => scanSource(servlet("A", `${QUERY} ${comment}`, QUERY), "java");
  const [plain, other, hidden] = [
    await scanned(""),
    await scanned("// vulnlens-ignore: CWE-78"),
    await scanned("// vulnlens-ignore: CWE-89"),
  ];
  expect(other).toEqual(plain);
  expect(hidden.functions).toEqual([{ ...plain.functions[0], findings: [plain.functions[0].findings[1]] }]);
  expect(hidden.summary).toMatchObject({ flagged: 1, suppressed: 1, severities: { high: 1 } });
});
