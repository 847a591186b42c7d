import { expect, test } from "vitest";
import { trustSentence } from "../../../src/report/common/finding-text.js";

test("a line with several statements against a finding is named once", () => {
  const statements = [4, 4, 4, 9].map((line) => ({ path: "a.c", line, weight: -0.2 }));
  const finding = { cwe: "CWE-121", trust: {}, steps: [{ path: "a.c", line: 1 }], explanation: { statements } };
  expect(trustSentence(0.5, finding)).toBe("Lines 4 and 9 speak against it.");
});
