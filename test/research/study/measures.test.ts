import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { bootstrap } from "../../../src/learning/metrics/bootstrap.js";
import { mean } from "../../../src/learning/metrics/mean.js";
import { cohortsOf, variantsNeeded } from "../../../src/research/study/cohorts.js";
import { figuresOf } from "../../../src/research/study/figures.js";
import { meanEstimator } from "../../../src/research/study/intervals.js";
import { BEST, CHANCE, CURVES, EVERYTHING, MEASURES } from "../../../src/research/study/measures.js";
import { studySettings } from "../../../src/research/study/presets.js";
import { isTied, topOf, trialOf } from "../../../src/research/study/trial.js";
import { graphOf } from "../../support/graphs.js";

/** An explanation whose top 20% is just these. */
const trial = (top, statements = 5 * top.length) => ({ top, statements, junk: 0 });
const specimen = { statements: 22, patch: [11], deleted: [11], slice: [11, 13, 14, 15, 19], cwe: [] };
const at20 = (measure, own, peers = []) => MEASURES[measure].value({ specimen, own, peers }, 20);

describe("the paper's running example", () => {
  const gnnExplainer = trial([1, 2, 4, 10, 11, 15, 21]);
  const pgExplainer = trial([1, 4, 5, 10, 11, 14, 15, 19]);
  const [onTwin, onClone] = [trial([1, 4, 5, 11, 15, 19]), trial([1, 2, 4, 10, 11, 14, 15, 19])];

  it("has an IoU of 0.2 and an accuracy of 1", () => {
    expect(at20("iou", { base: gnnExplainer })).toBeCloseTo(0.2, 12);
    expect(at20("accuracy", { base: gnnExplainer })).toBe(1);
    expect(at20("deletedIou", { base: gnnExplainer })).toBeCloseTo(1 / 7, 12);
  });

  it("has a stability of 0.86 and a robustness of 0.875", () => {
    expect(at20("stability", { base: pgExplainer, twin: onTwin })).toBeCloseTo(12 / 14, 12);
    expect(at20("robustness1", { base: pgExplainer, clone1: onClone })).toBe(0.875);
  });

  it("averages robustness over the clones, and consistency over the other explainers", () => {
    const clones = { clone1: pgExplainer, clone5: onClone, clone10: onClone, clone15: trial([2]) };
    expect(at20("robustness", { base: pgExplainer, ...clones })).toBe((1 + 0.875 + 0.875 + 0) / 4);
    const peers = [{ base: gnnExplainer }, { base: onClone }];
    expect(at20("consistency", { base: pgExplainer }, peers)).toBeCloseTo((10 / 15 + 0.875) / 2, 12);
  });

  it("takes a shorter prefix for a smaller k", () => {
    const one = { specimen, own: { base: gnnExplainer }, peers: [] };
    expect([11, 12].map((k) => MEASURES.accuracy.value(one, k))).toEqual([0, 1]);
  });
});

it("counts no explanation as a miss, and two of them as undefined", () => {
  const none = trial([], 20);
  expect([at20("iou", { base: none }), at20("accuracy", { base: none })]).toEqual([0, 0]);
  expect(at20("stability", { base: none, twin: trial([1]) })).toBe(0);
  expect(at20("stability", { base: none, twin: none })).toBeUndefined();
});

it("gives chance levels that equal the mean over every possible explanation", () => {
  const subsets = (size, picks, from = 1) =>
    picks === 0
      ? [[]]
      : Array.from({ length: size - from + 1 }, (_, at) => from + at).flatMap((first) =>
          subsets(size, picks - 1, first + 1).map((rest) => [first, ...rest]),
        );
  const sized = fc
    .integer({ min: 1, max: 13 })
    .chain((size) => fc.tuple(fc.constant(size), fc.integer({ min: 1, max: size })));
  const property = fc.property(sized, ([statements, marked]) => {
    const truth = Array.from({ length: marked }, (_, at) => at + 1);
    const all = subsets(statements, Math.ceil(statements / 5)).map((top) => trial(top, statements));
    // Two statements of junk, and then an explanation with its share of them.
    const cloneTops = subsets(statements + 2, Math.ceil((statements + 2) / 5));
    const clones = cloneTops.map((top) => ({ ...trial(top, statements + 2), junk: 2 }));
    const caseOf = (own) => ({ specimen: { statements, patch: truth, deleted: truth, slice: truth }, own, peers: [] });
    const cases = {
      iou: all.map((base) => caseOf({ base })),
      accuracy: all.map((base) => caseOf({ base })),
      stability: all.map((twin) => caseOf({ base: all[0], twin })),
      robustness15: clones.map((clone15) => caseOf({ base: all[0], clone15 })),
    };
    for (const [name, some] of Object.entries(cases)) {
      const { value, references } = MEASURES[name];
      expect(references[CHANCE](some[0], 20)).toBeCloseTo(mean(some.map((one) => value(one, 20))), 10);
    }
    const { value, references } = MEASURES.iou;
    expect(references[BEST](cases.iou[0], 20)).toBe(Math.max(...cases.iou.map((one) => value(one, 20))));
    expect(references[EVERYTHING](cases.iou[0], 20)).toBe(marked / statements);
  });
  fc.assert(property, { seed: 1, numRuns: 25 });
});

it("gives the intervals of the general bootstrap", () => {
  const item = fc.record({ group: fc.constantFrom(..."abcdefg"), value: fc.option(fc.nat(9), { nil: undefined }) });
  const property = fc.property(fc.array(item, { maxLength: 15 }), (items) => {
    const estimator = meanEstimator(items.map(({ group }) => ({ group, run: 0 })));
    const expected = bootstrap(items, (sample) => mean(sample.map(({ value }) => value)));
    expect(estimator(items.map(({ value }) => value))).toEqual(expected);
  });
  fc.assert(property, { seed: 1, numRuns: 25 });
});

it("takes the AUROC of a ranking, with ties and no explanation as halves", () => {
  const aurocOf = (scores, slice = [1, 2]) =>
    MEASURES.auroc.value({ specimen: { statements: 5, slice }, own: { base: { scores } } }, 20);
  expect(aurocOf([9, 5, 2, 3, 2, 0, 9])).toBe((3 + 1.5) / 6);
  expect([aurocOf(undefined), aurocOf([0, 1, 2, 3, 4, 5, 0], [1, 2, 3, 4, 5])]).toEqual([0.5, undefined]);
});

it("reads curves, their areas and fidelity from the scores with statements blanked", () => {
  const blanked = { without: [0.9, 0.5, 0.1], only: [0.1, 0.8, 0.9] };
  const one = { own: { base: { ...trial([2, 1], 2), blanked } } };
  expect([0, 5, 50, 55, 100].map((k) => CURVES.deletion.value(one, k))).toEqual([0.9, 0.5, 0.5, 0.1, 0.1]);
  expect(MEASURES.fidelityPlus.value(one, 60)).toBeCloseTo(0.8, 12);
  expect(MEASURES.fidelityMinus.value(one, 20)).toBeCloseTo(0.1, 12);
  expect(MEASURES.deletionAuc.value(one, 20)).toBeCloseTo((0.7 + 9 * 0.5 + 0.3 + 9 * 0.1) / 20, 12);
  expect(MEASURES.insertionAuc.value(one, 20)).toBeCloseTo((0.45 + 9 * 0.8 + 0.85 + 9 * 0.9) / 20, 12);
});

describe("a trial", async () => {
  const version = { code: "", graph: await graphOf("void f() { a(); b(); c(); d(); e(); g(); }") };
  const of = (scores, on = version) => trialOf({ scores: Float32Array.from([9, ...scores, 9]) }, on, "base", "x");

  it("ranks statements only, gives a tie to the earlier one, and says when the cut is in a tie", () => {
    const [tied, clear] = [of([0, 1, 3, 1, 0, 0]), of([0, 2, 3, 1, 0, 0])];
    expect([topOf(tied, 20), topOf(tied, 100)]).toEqual([
      [3, 2],
      [3, 2, 4, 1, 5, 6],
    ]);
    expect([isTied(tied, 20), isTied(tied, 50), isTied(clear, 20)]).toEqual([true, false, false]);
    expect(of([1, 1, 1, 1, 1, 1]).top).toEqual([]);
  });

  it("names a clone's statements by their origins, and lets junk take up a place", () => {
    const clone = of([0, 5, 0, 4, 0, 0], { ...version, origins: Int32Array.from([0, 1, -1, 2, 4, 3, 5, 6]) });
    expect([topOf(clone, 20), clone.statements, clone.junk]).toEqual([[-2, 4], 6, 1]);
  });

  it("keeps the order of its scores through JSON", () => {
    const property = fc.property(fc.array(fc.float({ noNaN: true }), { minLength: 6, maxLength: 6 }), (given) => {
      const kept = JSON.parse(JSON.stringify(of(given).scores)).slice(1, -1);
      const order = (scores) => scores.map((one) => scores.filter((other) => other < one).length);
      expect(order(kept)).toEqual(order(given));
    });
    fc.assert(property, { seed: 1, numRuns: 50 });
  });

  it("refuses scores that do not fit the function", () => {
    expect(() => of([1, 2])).toThrow("x gives 4 scores for a function of 8 nodes");
    expect(() => of([1, 2, Number.NaN, 0, 0, 0])).toThrow("not a number");
  });
});

describe("cohorts", () => {
  const specimens = [..."abcde"].map((id) => ({ ...specimen, id, group: id, deleted: id === "b" ? [] : [11] }));
  const scores = (...values) => values.map((value, at) => ["abcde"[at], value]);
  const screening = {
    base: scores(0.4, 0.5, 0.9, 0.9, 0.9),
    twin: scores(1, 1, 0, 0, 1),
    clones: scores(1, null, 0.2, 1),
  };
  const cohorts = cohortsOf(specimens, screening, studySettings("quick", { functions: 2 }));

  it("take the first functions that every model and clone involved flags", () => {
    const ids = Object.entries(cohorts).map(([name, members]) => `${name} ${members.map(({ id }) => id).join("")}`);
    expect(ids).toEqual(["detected bc", "patched bc", "deleted cd", "twinned be", "cloned d"]);
    const needed = [...variantsNeeded(cohorts, 1)].map(([{ id }, variants]) => `${id} ${[...variants]}`);
    expect(needed).toEqual(["b base,randomised,reseeded,twin", "c base", "d base,clone1,clone5,clone10,clone15"]);
  });

  it("compare a slow explainer only on the functions that all have explained, and none with a baseline", () => {
    const participant = (name, tops, more = {}) => {
      const trials = new Map(tops.map((top, at) => ["bc"[at], { base: trial([top]) }]));
      return { name, baseline: false, trials, ...more };
    };
    const participants = [
      participant("first", [11, 1]),
      participant("second", [11, 2]),
      participant("slow", [3], { limit: 1 }),
      participant("rule", [11, 1], { baseline: true }),
    ];
    const plan = { measures: { consistency: MEASURES.consistency }, k: 20 };
    const consistency = figuresOf([{ run: 0, cohorts, participants }], plan)
      .series.filter(({ explainer }) => explainer !== CHANCE)
      .map(({ sample, explainer, functions, values }) => `${sample} ${explainer} ${functions} ${values[19]}`);
    expect(consistency).toEqual([
      "full first 2 0.5",
      "full second 2 0.5",
      "full rule 2 0.75",
      "common first 1 0.5",
      "common second 1 0.5",
      "common slow 1 0",
      "common rule 1 0.666667",
    ]);
  });
});
