import { expect, test } from "vitest";
import { outcomeOf, type ReplayedFix } from "../../../src/scan/replay/outcome.js";
import { summaryOf } from "../../../src/scan/replay/summary.js";

const FIX = { commit: "c", kind: "leak", files: { "a.c": [20] } } as const;
const at = (line: number, cwe = 401, code = "return;") => ({
  path: "a.c",
  line,
  function: "f",
  rule: `r${cwe}`,
  cwe,
  message: "m",
  code,
});

test("only findings of the fix's kind count", () => {
  expect(outcomeOf(FIX, [at(5, 476), at(9)], [at(9)])).toMatchObject({ outcome: "same", before: 1, gone: [] });
  expect(outcomeOf(FIX, [at(5, 775)], [at(9, 476)])).toMatchObject({ outcome: "caught", gone: [at(5, 775)] });
  expect(outcomeOf(FIX, [], [at(9)])).toMatchObject({ outcome: "rose", after: 1 });
});

test("a finding that moved or was edited has not gone, and of twins the one at the change has", () => {
  expect(outcomeOf(FIX, [at(9)], [at(12, 401, "return -1;")]).gone).toEqual([]);
  expect(outcomeOf(FIX, [at(5), at(21), at(40)], [at(5), at(41)]).gone).toEqual([at(21)]);
});

test("a missing commit leaves the figures, and a failure is a miss", () => {
  const rows: ReplayedFix[] = Array.from({ length: 99 }, (_, n) => ({
    ...FIX,
    commit: `c${n}`,
    ...outcomeOf(FIX, n < 20 ? [at(1)] : [], []),
  }));
  rows.push({ ...FIX, kind: "null", outcome: "failed", problem: "" }, { ...FIX, outcome: "missing", problem: "" });
  const { total, kinds, missing, failed } = summaryOf(rows);
  expect(total).toMatchObject({ fixes: 100, caught: { count: 20, share: 0.2 }, rose: { count: 0, share: 0 } });
  expect(total.caught.interval?.low).toBeCloseTo(0.12, 1);
  expect(total.caught.interval?.high).toBeCloseTo(0.28, 1);
  expect([kinds.leak?.fixes, kinds.null?.fixes, kinds.bounds, missing, failed]).toEqual([99, 1, undefined, 1, 1]);
});
