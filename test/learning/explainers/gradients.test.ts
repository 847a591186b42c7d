import { expect, test } from "vitest";
import { integratedByNode, saliency } from "../../../src/learning/explainers/gradients.js";
import { occlusion } from "../../../src/learning/explainers/leave-one-out.js";
import { idOf } from "../../support/graphs.js";
import { logitOf, plantedCode, plantedModel, randomModel, subjectOf, sum } from "./support.js";

test.each(["lens", "devign", "reveal", "ivdetect"] as const)(
  "on %s, Integrated Gradients add up to the logit less that of zero features",
  async (name) => {
    const { model, subject } = await randomModel(name);
    const difference = logitOf(model, subject.encoded) - logitOf(model, subject.encoded, true);
    expect(sum(integratedByNode(model, subject.encoded, 128)) / difference).toBeCloseTo(1, 1);
  },
);

test("on the planted model, each gives the values that its definition does", async () => {
  const model = plantedModel();
  const subject = await subjectOf(model, plantedCode(2, 2, 2));
  const [receive, copy] = ["int a = receive()", "copy(out, a)"].map((text) => idOf(subject.graph, text));
  const nonzero = (scores) => Object.fromEntries([...scores.entries()].filter(([, score]) => Math.abs(score) > 1e-4));
  const both = (value) => ({ [receive]: expect.closeTo(value, 3), [copy]: expect.closeTo(value, 3) });
  // The logit is 8 times a product of two features, which share it, and each of which is needed for all of it.
  expect(nonzero(integratedByNode(model, subject.encoded))).toEqual(both(4));
  expect(nonzero(occlusion.explain(model, subject).scores)).toEqual(both(8));
  const slopes = nonzero(saliency.explain(model, subject).scores);
  expect(slopes).toMatchObject({ ...both(8), [receive + 1]: 8 });
  expect(slopes[1]).toBeUndefined();
});

test("occlusion still tells statements apart where the score rounds to 1", async () => {
  const model = plantedModel();
  const subject = await subjectOf(
    model,
    `void f(char *out) { int a = receive(); ${"copy(out, a); ".repeat(8)} done(); }`,
  );
  expect(model.assess([subject.graph])[0].score).toBe(1);
  expect([...occlusion.explain(model, subject).scores.subarray(2, 4)]).toEqual([16, 8]);
});
