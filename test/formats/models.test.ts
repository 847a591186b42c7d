import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { buildGraph, evaluate, explainerNamed, loadModel, parseSource, train } from "../../src/index.js";
import { encodeModel, readModel, unpackTerms } from "../../src/learning/detectors/model-file.js";
import { readCheckpoint, writeCheckpoint } from "../../src/learning/training/checkpoint.js";
import { makeTree } from "../support/tree.js";
import { expected, frozen, near, readJsonLines, thawed } from "./support.js";

const data = [frozen("data")];
const modelPath = (name) => frozen("models", `${name}.safetensors`);
const graphs = [];
for (const { before, after, language } of readJsonLines(frozen("data", "test.jsonl"))) {
  for (const code of [before, after]) graphs.push(buildGraph((await parseSource(code, language)).functions[0]));
}
const scoresOf = (model) => model.assess(graphs).map(({ score }) => score);
const ON_FACTS = ["facts-1", "fine-tuned"];
const OTHERS = ["tokens-1", "joint-1", "property-1", "views-1", "dependence-1", "slices-1"];

test.each([...ON_FACTS, ...OTHERS])("the model %s keeps its weights, vocabulary and thresholds", async (name) => {
  const { detector, hash, thresholds, terms } = expected.models[name];
  const model = await loadModel(modelPath(name));
  expect(model).toMatchObject({ name: detector, hash, thresholds });
  expect(model.encoder.name).toBe(name === "fine-tuned" ? "facts-1" : name);
  expect(unpackTerms(model.description.vocabulary)).toHaveLength(terms);
});

test.each(OTHERS)("the model %s gives the scores that it gave", async (name) => {
  expect(scoresOf(await loadModel(modelPath(name)))).toEqual(near(expected.models[name].scores));
});

test.each(ON_FACTS)("the model %s ranks flaws above their fixes, and can be fine-tuned", async (name) => {
  const model = await loadModel(modelPath(name));
  const [traversal, traversalFixed, useAfterFree, useAfterFreeFixed] = scoresOf(model);
  expect(traversal).toBeGreaterThan(traversalFixed);
  expect(useAfterFree).toBeGreaterThan(useAfterFreeFixed);

  const output = join(makeTree(), "tuned.safetensors");
  await train(data, { from: modelPath(name), output, settings: { epochs: 1, rate: 0.01 }, jobs: 1 });
  const tuned = await loadModel(output);
  const { features, vocabulary, thresholds } = model.description;
  expect(tuned.description).toMatchObject({ base: model.hash, features, vocabulary, thresholds });
  expect(scoresOf(tuned)).not.toEqual(scoresOf(model));
});

test("the fine-tuned model names its base and both runs' data", () => {
  expect(readModel(modelPath("fine-tuned")).description).toMatchObject({
    base: expected.models["facts-1"].hash,
    data: [expected.data, expected.data],
  });
});

test("the PGExplainer gives the explanation that it gave", async () => {
  const model = await loadModel(modelPath("tokens-1"));
  const subject = { graph: graphs[0], encoded: model.encoder.encode(graphs[0]) };
  const { scores } = (await explainerNamed("pgexplainer")).explain(model, subject);
  expect([...scores]).toEqual(near(expected.pgexplainer));
});

async function resume(name, folder = thawed("checkpoints")) {
  const { options } = expected.checkpoints[name];
  const output = join(folder, `${name}.safetensors`);
  const from = options.from && frozen(options.from);
  const onStart = vi.fn();
  const { history } = await train(data, { ...options, from, output, jobs: 1, onStart });
  expect(onStart.mock.calls).toMatchObject([[{ resumedStage: "network", resumedEpochs: 2 }]]);
  expect(existsSync(`${output}.checkpoint`)).toBe(false);
  return { losses: history.map(({ loss }) => loss), model: await loadModel(output) };
}

test.each(["tokens-1", "property-1"])("the checkpoint of %s ends as the unbroken run did", async (name) => {
  const { losses, model } = await resume(name);
  expect(losses).toEqual(near(expected.checkpoints[name].losses, 4));
  expect(scoresOf(model)).toEqual(near(expected.models[name].scores, 4));
});

test("the checkpoint of fine-tuning keeps its two epochs and does the third", async () => {
  const { losses, model } = await resume("fine-tuned");
  expect(losses).toEqual([...expected.checkpoints["fine-tuned"].losses.slice(0, 2), expect.any(Number)]);
  expect(model.description.base).toBe(expected.models["facts-1"].hash);
});

test("a checkpoint from before a setting existed resumes with its default", async () => {
  const folder = thawed("checkpoints");
  const path = join(folder, "tokens-1.safetensors.checkpoint");
  const file = readCheckpoint(path);
  delete file.identity.settings.shift;
  await writeCheckpoint(path, file);
  expect((await resume("tokens-1", folder)).losses).toEqual(near(expected.checkpoints["tokens-1"].losses, 4));
});

function altered(name, change) {
  const { description, tensors } = readModel(modelPath(name));
  const path = join(makeTree(), "altered.safetensors");
  writeFileSync(path, encodeModel({ description: { ...description, ...change(description) }, tensors }));
  return path;
}

test("the name in a model chooses its encoder, whatever its settings would choose", async () => {
  const path = altered("slices-1", ({ settings }) => ({ settings: { ...settings, slices: false } }));
  expect(scoresOf(await loadModel(path))).toEqual(near(expected.models["slices-1"].scores));
  const measuresOf = async (model) => (await evaluate(data, { model, split: "train", jobs: 1 })).measures;
  expect(await measuresOf(path)).toEqual(await measuresOf(modelPath("slices-1")));

  const from = altered("tokens-1", ({ settings }) => ({ settings: { ...settings, facts: true } }));
  await train(data, { from, output: `${from}.tuned`, settings: { epochs: 1 }, jobs: 1 });
  expect((await loadModel(`${from}.tuned`)).encoder.name).toBe("tokens-1");
});

test.each(["facts-99", "joint-1"])("a lens model that names the encoder %s is refused", async (features) => {
  await expect(loadModel(altered("tokens-1", () => ({ features })))).rejects.toThrow(
    new RegExp(`cannot use the model .*"${features}", which this vulnlens lacks \\(lens has .*tokens-1.*upgrade`),
  );
});
