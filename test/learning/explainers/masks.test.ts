import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { JUDGE } from "../../../src/learning/detectors/judging.js";
import { loadModel } from "../../../src/learning/detectors/model.js";
import { DETECTOR_NAMES } from "../../../src/learning/detectors/registry.js";
import { embed, featuresOf } from "../../../src/learning/explainers/embedded.js";
import { fitMasks } from "../../../src/learning/explainers/mask-fitting.js";
import { LearnedMask } from "../../../src/learning/explainers/masks.js";
import { occluderOf } from "../../../src/learning/explainers/occlusion.js";
import { pgEdgeLogits } from "../../../src/learning/explainers/pgexplainer/explainer.js";
import { trainPgExplainer } from "../../../src/learning/explainers/pgexplainer/train.js";
import {
  loadPgWeights,
  pgPathOf,
  pgWeightsFor,
  savePgWeights,
} from "../../../src/learning/explainers/pgexplainer/weights.js";
import { explainerNamed } from "../../../src/learning/explainers/registry.js";
import { PRESETS } from "../../../src/learning/explainers/settings.js";
import { idOf } from "../../support/graphs.js";
import { makeTree } from "../../support/tree.js";
import {
  ARCHITECTURES,
  type Architecture,
  logitOf,
  plantedCode,
  plantedModel,
  randomModel,
  subjectOf,
} from "./support.js";

describe.each(Object.keys(ARCHITECTURES) as Architecture[])("on %s", (architecture) => {
  test("a mask of ones changes nothing, and the gradient that reaches a mask is the slope", async () => {
    const { model, subject } = await randomModel(architecture);
    const { engine, network } = model;
    const ones = Array.from(subject.encoded.from, () => 1);
    const edges = new LearnedMask(new Float64Array(ones.length).fill(50), PRESETS.quick.gnnexplainer);
    let gradient: number[] = [];
    edges.step = (given) => {
      gradient = [...given];
    };
    fitMasks(model, [subject], { steps: 1, start: () => ({ edges }), slope: () => 1 });
    const embedded = embed(model, [subject.encoded]);
    const logitWith = (mask: number[]) =>
      engine.scope(() =>
        network
          .forward(embedded.batch, featuresOf(engine, embedded), engine.tensor(mask.length, 1, mask))
          .logits.item(),
      );
    expect(logitWith(ones)).toBe(logitOf(model, subject.encoded));
    const edge = gradient.reduce((best, value, at) => (Math.abs(value) > Math.abs(gradient[best]) ? at : best), 0);
    const slope = (logitWith(ones.with(edge, 1.02)) - logitWith(ones.with(edge, 0.98))) / 0.04;
    expect(slope / gradient[edge]).toBeCloseTo(1, 0.7);
  });

  test("a counterfactual flips the verdict, and needs each of its edges", async () => {
    let found = 0;
    for (const seed of [3, 4, 5]) {
      const { model, subject } = await randomModel(architecture, seed);
      const occluder = occluderOf(model, subject.encoded);
      const [score, ...singles] = occluder.withoutEdges([[], ...Array.from(subject.encoded.from, (_, edge) => [edge])]);
      const threshold = score - 1.2 * (score - Math.min(...singles));
      const explainer = await explainerNamed("counterfactual", { preset: "quick" });
      const { counterfactual } = explainer.explain(
        { ...model, thresholds: { ...model.thresholds, c: threshold } },
        subject,
      );
      if (!counterfactual) continue;
      found++;
      const { edges } = counterfactual;
      const [without, ...fewer] = occluder.withoutEdges([edges, ...edges.map((_, at) => edges.toSpliced(at, 1))]);
      expect(without).toBe(counterfactual.score);
      expect(without).toBeLessThan(threshold);
      expect(Math.min(...fewer)).toBeGreaterThanOrEqual(threshold);
    }
    expect(found).toBeGreaterThan(0);
  });
});

test("the counterfactual is the planted edge, and a function that is not flagged has none", async () => {
  const model = plantedModel();
  const explainer = await explainerNamed("counterfactual");
  const { graph, encoded } = await subjectOf(model, plantedCode(3, 3, 3));
  expect(
    explainer.explain(model, { graph, encoded }).counterfactual?.edges.map((edge) => graph.edges[edge]),
  ).toMatchObject([{ from: idOf(graph, "int a = receive()"), to: idOf(graph, "copy(out, a)"), kind: "data" }]);
  const safe = explainer.explain(model, await subjectOf(model, "void f() { g(); h(); }"));
  expect(safe).toEqual({ note: expect.stringContaining("not flagged") });
});

test("the feature mask keeps the features that the model reads", async () => {
  const model = plantedModel();
  const { featureMask = [] } = (await explainerNamed("gnnexplainer")).explain(
    model,
    await subjectOf(model, plantedCode(3, 3, 3)),
  );
  expect([...featureMask].map((weight) => weight > 0.5)).toEqual([true, true, false]);
});

test("the paper's settings repeat for one seed, and GNNExplainer's start differs for another", async () => {
  const model = plantedModel();
  const subject = await subjectOf(model, plantedCode(2, 2, 2));
  const run = async (name: string, seed: number) => {
    const pgWeights =
      name === "pgexplainer" ? trainPgExplainer(model, [subject.encoded], { preset: "paper", seed }) : undefined;
    return (await explainerNamed(name, { preset: "paper", seed, pgWeights })).explain(model, subject).scores;
  };
  for (const name of ["gnnexplainer", "pgexplainer", "subgraphx"])
    expect(await run(name, 1)).toEqual((await run(name, 1)) ?? "some scores");
  expect(await run("gnnexplainer", 1)).not.toEqual(await run("gnnexplainer", 2));
});

describe("PGExplainer", () => {
  test.each(["lens", "reveal"] as const)("on %s, renumbering the nodes changes no edge's logit", async (name) => {
    const { model, subject } = await randomModel(name);
    // lens knows hazards by their coming last, which renumbering would undo, so here every node is a statement.
    const encoded = { ...subject.encoded, firstHazard: subject.encoded.statementOf.length };
    const weights = trainPgExplainer(model, [encoded], { preset: "quick" });
    const { statementOf, terms, termOffsets, kinds } = encoded as typeof encoded & { kinds?: Int32Array };
    const mirror = (node: number) => statementOf.length - 1 - node;
    const mirrored = {
      ...encoded,
      kinds: kinds?.toReversed(),
      statementOf: statementOf.toReversed(),
      terms: terms.toReversed(),
      termOffsets: termOffsets.toReversed().map((offset) => terms.length - offset),
      from: encoded.from.map(mirror),
      to: encoded.to.map(mirror),
    };
    expect([...pgEdgeLogits(model, weights, mirrored)]).toEqual(
      [...pgEdgeLogits(model, weights, encoded)].map((logit) => expect.closeTo(logit, 5)),
    );
  });

  test("its file is found beside the model's, and serves no other model", async () => {
    const { model, subject, store } = await randomModel("lens");
    const path = join(makeTree(), "m.safetensors");
    expect(() => pgWeightsFor({ ...model, path })).toThrow(/no trained PGExplainer; run vulnlens train-explainer/);
    const before = store.values.slice();
    const weights = trainPgExplainer(model, [subject.encoded], { preset: "quick" });
    expect(store.values).toEqual(before);
    await savePgWeights(pgPathOf(path), weights);
    expect(pgWeightsFor({ ...model, path }).tensors).toEqual(weights.tensors);
    expect(() => pgWeightsFor({ ...model, path, hash: "other" })).toThrow(/trained for another model/);
    expect(() => pgWeightsFor({ ...model, hash: "other" }, weights)).toThrow(/trained for another model/);
    writeFileSync(pgPathOf(path), "junk");
    expect(() => loadPgWeights(pgPathOf(path))).toThrow(/m\.pgexplainer/);
  });

  // None is bundled for the judge.
  test.each(DETECTOR_NAMES.filter((name) => name !== JUDGE))("the bundled %s has its own", async (name) => {
    const model = await loadModel(name);
    expect(pgWeightsFor(model).description.model).toBe(model.hash);
  });
});
