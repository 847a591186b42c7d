import { describe, expect, test } from "vitest";
import type { NetworkModel } from "../../../src/learning/detectors/model.js";
import { explainEach } from "../../../src/learning/explainers/explainer.js";
import { scoresWithout } from "../../../src/learning/explainers/occlusion.js";
import { trainPgExplainer } from "../../../src/learning/explainers/pgexplainer/train.js";
import { BASELINES, explainerNamed, PAPER_EXPLAINERS } from "../../../src/learning/explainers/registry.js";
import { rankedIds } from "../../../src/learning/metrics/overlap.js";
import { idOf } from "../../support/graphs.js";
import {
  ARCHITECTURES,
  type Architecture,
  plantedCode,
  plantedModel,
  randomModel,
  SAMPLE,
  subjectOf,
  TINY,
} from "./support.js";

const METHODS = [...PAPER_EXPLAINERS, "counterfactual", "integrated-gradients", "saliency", "occlusion"];
const RENAMED = SAMPLE.replace(/\b([pnbm])\b/g, "other_$1").replaceAll("; ", "; /* c */\r\n\t");

async function quick(name: string, model: NetworkModel) {
  const { encoded } = await subjectOf(model, SAMPLE);
  const pgWeights = name === "pgexplainer" ? trainPgExplainer(model, [encoded], { preset: "quick" }) : undefined;
  return explainerNamed(name, { preset: "quick", pgWeights });
}

describe.each(Object.keys(ARCHITECTURES) as Architecture[])("on %s", (architecture) => {
  test.each([...METHODS, ...BASELINES])("%s repeats under other names, layout and company", async (name) => {
    const { model, subject } = await randomModel(architecture);
    const explainer = await quick(name, model);
    const others = await Promise.all(
      [TINY, "void e() {}", "void o() { g(); }", RENAMED].map((code) => subjectOf(model, code)),
    );
    const alone = [...others, subject].map((each) => explainer.explain(model, each));
    expect(explainEach(explainer, model, [...others, subject])).toEqual(alone);
    expect(alone[3]).toEqual(alone[4]);
    expect(alone[1].scores).toBeUndefined();
    expect(alone.flatMap(({ scores }) => [...(scores ?? [])]).every(Number.isFinite)).toBe(true);
  });

  test.each(METHODS)("%s follows the weights, and is silent without any", async (name) => {
    const rankings = new Set<string>();
    for (const seed of [3, 4, 5, 6]) {
      const { model, subject, store } = await randomModel(architecture, seed);
      const explainer = await quick(name, model);
      const { scores } = explainer.explain(model, subject);
      if (scores) rankings.add(rankedIds(scores).join());
      if (seed > 3) continue;
      store.values.fill(0);
      expect(explainer.explain(model, subject).scores).toBeUndefined();
    }
    expect(rankings.size).toBeGreaterThan(1);
  });

  test("occluded scores are the same in a batch as alone, and occluding nothing changes nothing", async () => {
    const { model, subject } = await randomModel(architecture);
    const sets = Array.from({ length: 64 }, (_, bits) => [1, 2, 3, 4, 5, 6].filter((id) => (bits >> (id - 1)) & 1));
    const scores = scoresWithout(model, subject.encoded, sets);
    expect(scores).toEqual(sets.flatMap((set) => scoresWithout(model, subject.encoded, [set])));
    expect(scores[0]).toBe(model.assess([subject.graph])[0].score);
    expect(new Set(scores).size).toBeGreaterThan(8);
  });
});

// Saliency says where a change would matter, which need not be where the cause is.
test.each(METHODS.filter((name) => name !== "saliency"))("%s recovers a planted cause", async (name) => {
  const model = plantedModel();
  const training = await Promise.all([1, 2, 3, 4].map((at) => subjectOf(model, plantedCode(at, 5 - at, at % 3))));
  const pgWeights = trainPgExplainer(
    model,
    training.map(({ encoded }) => encoded),
    { settings: { pgexplainer: { epochs: 60 } } },
  );
  const subject = await subjectOf(model, plantedCode(4, 3, 5));
  const { scores = [] } = (await explainerNamed(name, { pgWeights })).explain(model, subject);
  const cause = ["int a = receive()", "copy(out, a)"].map((text) => idOf(subject.graph, text));
  // The final states, which are all that GradCAM reads, hold the cause only where it arrives.
  if (name === "gradcam") expect(rankedIds(scores)[0]).toBe(cause[1]);
  else expect(new Set(rankedIds(scores).slice(0, 2))).toEqual(new Set(cause));
});

test("the baselines rank by what they are named for", async () => {
  const model = plantedModel();
  const subject = await subjectOf(model, "void f() { int a = 1; g(); int b = a; h(1, 2, 3, 4); k(b); m(a); }");
  const ranking = async (name: string, seed = 0) =>
    rankedIds((await explainerNamed(name, { seed })).explain(model, subject).scores ?? []);
  expect((await ranking("longest"))[0]).toBe(4);
  expect((await ranking("degree")).slice(0, 2)).toEqual([1, 3]);
  const slices = [[1, 3, 5, 6], [2], [3, 5], [4], [5], [6]];
  const [starts, firsts] = [new Set(), new Set()];
  for (let seed = 0; seed < 40; seed++) {
    const ranked = await ranking("slice", seed);
    expect(ranked.slice(0, slices[ranked[0] - 1].length)).toEqual(slices[ranked[0] - 1]);
    starts.add(ranked[0]);
    firsts.add((await ranking("random", seed))[0]);
  }
  expect([starts.size, firsts.size]).toEqual([6, 6]);
});
