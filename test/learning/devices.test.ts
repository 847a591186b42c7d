import { spawnSync } from "node:child_process";
import { cpSync, existsSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { packagePath } from "../../src/base/package.js";
import { loadModel } from "../../src/learning/detectors/model.js";
import { explainEach } from "../../src/learning/explainers/explainer.js";
import { explainerNamed } from "../../src/learning/explainers/registry.js";
import { batchOf } from "../../src/learning/features/batch.js";
import { type Backend, backendOn, binaryCrossEntropy } from "../../src/learning/tensor/index.js";
import { train } from "../../src/learning/training/train.js";
import { explainSource } from "../../src/scan/explain/explain.js";
import { CLI, expectError } from "../support/cli.js";
import { onGpu } from "../support/gpu.js";
import { graphOf } from "../support/graphs.js";
import { plantedData } from "../support/planted.js";
import { makeTree } from "../support/tree.js";
import { ARCHITECTURES, type Architecture, randomModel, SAMPLE, subjectOf, TINY } from "./explainers/support.js";
import { expectClose, seeded } from "./tensor/support.js";

const TRAIN = ["train", "data.jsonl", "--output", "model", "--device", "gpu"];

function trainWith(cli: string, changes: NodeJS.ProcessEnv) {
  const cwd = makeTree({ "data.jsonl": plantedData() });
  const env = { ...process.env, ...changes };
  const run = spawnSync(process.execPath, [cli, ...TRAIN], { cwd, env, encoding: "utf8" });
  expect(readdirSync(cwd)).toEqual(["data.jsonl"]);
  // The driver writes its own warnings there.
  return { ...run, stderr: run.stderr.slice(run.stderr.indexOf("vulnlens: ")) };
}

test("without the optional package, the message says what to install", () => {
  const root = makeTree({
    "package.json": readFileSync(packagePath("package.json"), "utf8"),
    "node_modules/.keep": "",
  });
  for (const folder of ["dist", "library"]) cpSync(packagePath(folder), join(root, folder), { recursive: true });
  for (const name of readdirSync(packagePath("node_modules")).filter((name) => name !== "webgpu")) {
    symlinkSync(packagePath("node_modules", name), join(root, "node_modules", name));
  }
  expectError(trainWith(join(root, "dist", "cli.js"), {}), /is not installed; run "npm install webgpu@/);
});

test("a device that does not exist is refused", () =>
  expect(backendOn("tpu" as never)).rejects.toThrow('there is no device "tpu"; there are cpu, gpu'));

onGpu("networks", (backend) => {
  test.runIf(process.platform === "linux")("without a driver, the message says what to install", () =>
    expectError(trainWith(CLI, { VK_DRIVER_FILES: "none.json" }), /finds no GPU; install its driver/),
  );

  test.runIf("isSoftware" in backend && backend.isSoftware)("software does not pass for a GPU unasked", () =>
    expectError(trainWith(CLI, { VULNLENS_SOFTWARE_GPU: "" }), /is software and slower/),
  );

  test.each(Object.keys(ARCHITECTURES) as Architecture[])("%s has the processor's gradients", async (name) => {
    const gradientsOn = async (on?: Backend) => {
      const { model, store, subject } = await randomModel(name, 3, {}, on);
      const batch = batchOf([subject.encoded, (await subjectOf(model, TINY)).encoded]);
      model.engine.record({ train: store, random: seeded(1) }, (tape) =>
        tape.backward(binaryCrossEntropy(model.network.forward(batch, model.network.embed(batch)).logits, [1, 0])),
      );
      return store.gradients;
    };
    const expected = await gradientsOn();
    expect(expected.some((value) => Math.abs(value) > 0.01)).toBe(true);
    expectClose(await gradientsOn(backend), expected, 1e-5);
  });

  test.each(["gnnexplainer", "counterfactual", "subgraphx", "gnn-lrp", "deeplift", "gradcam"])(
    "%s explains as on the processor, and alike alone and in a batch",
    async (name) => {
      const settings = { gnnexplainer: { steps: 4 }, counterfactual: { steps: 4 }, subgraphx: { candidates: 8 } };
      const explainer = await explainerNamed(name, { preset: "quick", settings });
      const [here, there] = [await randomModel("devign"), await randomModel("devign", 3, {}, backend)];
      const subjects = [await subjectOf(here.model, TINY), here.subject];
      const together = explainEach(explainer, there.model, subjects)[1];
      expect(explainer.explain(there.model, here.subject)).toEqual(together);
      const { scores } = explainer.explain(here.model, here.subject);
      expect(scores).toBeDefined();
      expectClose(together.scores ?? [], scores ?? [], 1e-4);
    },
  );

  test("explain puts a file's functions in shared passes, and ranks as on the processor", async () => {
    const options = { model: "reveal", explainer: "gnnexplainer", settings: { gnnexplainer: { steps: 2 } } };
    const model = await loadModel("reveal", { device: "gpu" });
    const passes = vi.spyOn(model.network, "forward");
    const weightsOf = async (changes: object) => {
      const { functions } = await explainSource(`${TINY}\n${SAMPLE}`, "c", { ...options, ...changes });
      const all = functions.flatMap(({ explanations }) =>
        explanations[0].statements.toSorted((a, b) => a.node - b.node),
      );
      return all.map(({ weight }) => weight);
    };
    expectClose(await weightsOf({ model }), await weightsOf({}), 1e-3);
    expect(passes.mock.calls.filter(([, , mask]) => mask).map(([batch]) => batch.functions.length)).toEqual([2, 2]);
  });

  test("a run that began on the processor ends on the GPU, and its model runs on both", async () => {
    const root = makeTree({ "data.jsonl": plantedData() });
    const [data, moved, stayed] = ["data.jsonl", "moved", "stayed"].map((name) => join(root, name));
    const settings = { width: 8, embedding: 4, hidden: 8, steps: 1, epochs: 2, batch: 500, classifierBatch: 500 };
    const options = { detector: "reveal", jobs: 1, settings: { ...settings, dropout: 0, embeddingEpochs: 1 } };
    const onEpoch = () => expect.fail("killed");
    await expect(train([data], { ...options, output: moved, onEpoch })).rejects.toThrow("killed");
    expect(existsSync(`${moved}.checkpoint`)).toBe(true);
    const { stages } = await train([data], { ...options, output: moved, device: "gpu" });
    const expected = await train([data], { ...options, output: stayed });
    const lossesOf = (all: typeof stages) => Object.values(all).flatMap((epochs) => epochs.map(({ loss }) => loss));
    expectClose(lossesOf(stages), lossesOf(expected.stages), 1e-3);

    const graph = await graphOf(SAMPLE);
    const [here, there] = [await loadModel(moved), await loadModel(moved, { device: "gpu" })];
    expect(there.engine.backend).toBe(backend);
    expect(there.assess([graph])[0].score).toBeCloseTo(here.assess([graph])[0].score, 5);
  });
});
