import { expect, it } from "vitest";
import { verdictSentences } from "../../../src/report/study/verdicts.js";
import { figuresOf } from "../../../src/research/study/figures.js";
import { MEASURES } from "../../../src/research/study/measures.js";

const specimens = Array.from({ length: 100 }, (_, at) => {
  return { id: `f${at}`, group: `g${at >> 1}`, statements: 5, patch: [1], cwe: [] };
});

/** In each run, each explainer finds the flaw in this many of the 100 functions. */
function studied(hits, measure = MEASURES.accuracy) {
  const panels = Object.values(hits)[0].map((_, run) => {
    const participants = Object.entries(hits).map(([name, counts]) => {
      const trialOf = (at) => ({ base: { top: [at < counts[run] ? 1 : 2], statements: 5, junk: 0 } });
      return { name, baseline: name === "longest", trials: new Map(specimens.map(({ id }, at) => [id, trialOf(at)])) };
    });
    return { run, cohorts: { patched: specimens, detected: [] }, participants };
  });
  const figures = figuresOf(panels, { measures: { accuracy: measure }, k: 20 });
  const detectors = [{ name: "devign", explainers: panels[0].participants, ...figures }];
  const [sentence] = verdictSentences({ detectors, percents: Array(20) }, { name: "accuracy", title: "Accuracy" });
  return { ...figures, sentence };
}

it("says which explainer is best, and whether that is significant", () => {
  expect(studied({ a: [40], b: [90], longest: [30] }).sentence).toBe(
    "Accuracy at k = 20%, on devign: b is the best explainer with 0.900, and is significantly better than the other explainers; significantly better than longest and chance.",
  );
  expect(studied({ a: [22], b: [24], longest: [90] }).sentence).toBe(
    "Accuracy at k = 20%, on devign: b is the best explainer with 0.240 (though longest has 0.900), and is not significantly better than a; not significantly different from chance; significantly worse than longest.",
  );
  expect(studied({ a: [90], b: [90] }).sentence).toContain("a and b tie for best with 0.900");
  expect(studied({ a: [40], b: [90] }, { ...MEASURES.accuracy, better: "lower" }).verdicts[0]).toMatchObject({
    best: "a",
    aheadOf: ["b"],
  });
});

it("tests by group, and corrects for the number of comparisons", () => {
  // Twelve functions differ, in six groups.
  const { comparisons } = studied({ a: [32], b: [20], c: [20] });
  expect(comparisons).toHaveLength(6);
  expect(comparisons[0]).toMatchObject({ first: "a", second: "b", difference: 0.12, groups: 50, significant: false });
  expect(comparisons[0].p).toBeCloseTo(2 / 2 ** 6, 2);
  expect(comparisons[0].correctedP).toBeCloseTo(6 * comparisons[0].p, 5);
});

it("widens an interval to what seeds change, and trusts no lead that a seed reverses", () => {
  const { series, comparisons } = studied({ lucky: [73, 7, 83], steady: [20, 20, 20] });
  expect(series[0].byRun).toEqual([0.73, 0.07, 0.83]);
  expect(series[0].low[19]).toBeLessThan(0.2);
  expect(series[0].high[19]).toBeGreaterThan(0.78);
  expect(comparisons[0]).toMatchObject({ correctedP: expect.closeTo(0, 2), agreeingRuns: 2, significant: false });
});
