import { join } from "node:path";
import { afterEach, expect, test, vi } from "vitest";
import { explainEach } from "../../src/learning/explainers/explainer.js";
import { trainPgExplainer } from "../../src/learning/explainers/pgexplainer/train.js";
import { explainerNamed } from "../../src/learning/explainers/registry.js";
import { Arena } from "../../src/learning/tensor/arena.js";
import * as backends from "../../src/learning/tensor/backends.js";
import { train } from "../../src/learning/training/train.js";
import { plantedData } from "../support/planted.js";
import { makeTree } from "../support/tree.js";
import { randomModel } from "./explainers/support.js";
import { expectClose } from "./tensor/support.js";

const [FASTEST] = backends.availableBackends();
/** As a GPU does, it asks for large passes. */
const CRAMPED = { ...FASTEST, nodesPerPass: 8192, limitBytes: 5 * 2 ** 20 };

afterEach(() => vi.restoreAllMocks());

/** Gives the result of `work`, which must run out of memory at least once. */
async function afterShortage(work) {
  const allocate = vi.spyOn(Arena.prototype, "allocate");
  const result = await work();
  expect(allocate.mock.results.some(({ type }) => type === "throw")).toBe(true);
  return result;
}

test("a batch that does not fit in one pass trains as one that does", async () => {
  const root = makeTree({ "data.jsonl": plantedData(60) });
  const settings = { width: 12, embedding: 6, rate: 0.01, epochs: 3, batch: 120, dropout: 0, embeddingEpochs: 0 };
  const lossesIn = async (name) => {
    const options = { detector: "ivdetect", output: join(root, name), jobs: 1 };
    const { history } = await train([join(root, "data.jsonl")], { ...options, settings });
    return history.map(({ loss }) => loss);
  };
  const expected = await lossesIn("roomy");
  vi.spyOn(backends, "availableBackends").mockReturnValue([{ ...CRAMPED, limitBytes: 10 * 2 ** 20 }]);
  expectClose(await afterShortage(() => lossesIn("cramped")), expected, 1e-4);
});

test.each([
  ["gnnexplainer", 60],
  ["integrated-gradients", 1],
])("%s gives the same scores when its passes must be smaller", async (name, functions) => {
  const explainer = await explainerNamed(name, { settings: { gnnexplainer: { steps: 2 } } });
  const scoresOn = async (backend) => {
    const { model, subject } = await randomModel("ivdetect", 3, {}, backend);
    return explainEach(explainer, model, Array(functions).fill(subject)).map(({ scores }) => scores);
  };
  expect(await afterShortage(() => scoresOn(CRAMPED))).toEqual(await scoresOn(FASTEST));
});

test("PGExplainer trains when its passes must be smaller", async () => {
  const { model, subject } = await randomModel("ivdetect", 3, {}, CRAMPED);
  const options = { settings: { pgexplainer: { epochs: 1 } } };
  const { description } = await afterShortage(() => trainPgExplainer(model, Array(60).fill(subject.encoded), options));
  expect(description.training.functions).toBe(60);
});

test("a function that does not fit alone gets the message", async () => {
  const { model, subject } = await randomModel("ivdetect", 3, { width: 64 }, { ...CRAMPED, limitBytes: 2.4 * 2 ** 20 });
  const explainer = await explainerNamed("gnnexplainer");
  expect(() => explainer.explain(model, subject)).toThrow(
    /^Out of memory for tensors: .* use a smaller batch or model/,
  );
});
