import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, statSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { loadModel } from "../../../src/learning/detectors/model.js";
import { packTerms, readModel, unpackTerms } from "../../../src/learning/detectors/model-file.js";
import { readCheckpoint, writeCheckpoint } from "../../../src/learning/training/checkpoint.js";
import { type TrainOptions, train } from "../../../src/learning/training/train.js";
import { expectError, runCli } from "../../support/cli.js";
import { graphOf } from "../../support/graphs.js";
import { plantedData, plantedPairOrder } from "../../support/planted.js";
import { makeTree } from "../../support/tree.js";

const QUICK = { epochs: 3, width: 8, batch: 16 };

function setUp(data = plantedData()) {
  const root = makeTree({ "data.jsonl": data });
  const run = async (name: string, options: Partial<TrainOptions> = {}) => {
    const output = join(root, name);
    await train([join(root, "data.jsonl")], { output, settings: QUICK, jobs: 1, ...options });
    return readFileSync(output);
  };
  return { root, run };
}

function stopAfterEpoch(last: number): Partial<TrainOptions> {
  return {
    onEpoch({ epoch }) {
      if (epoch === last) throw new Error("killed");
    },
  };
}

test("lens learns a rule that only edges reveal, and cannot without message passing", async () => {
  const { root, run } = setUp();
  const orderWith = async (steps: number) => {
    const settings = { steps, epochs: 12, patience: 12, batch: 4, rate: 0.01, rateDecay: 1, width: 16, dropout: 0 };
    await run("model", { settings: { ...settings, termDropout: 0, patchLoss: 0 } });
    return plantedPairOrder(await loadModel(join(root, "model")));
  };
  expect(await orderWith(2)).toBeGreaterThan(0.9);
  expect(await orderWith(0)).toBe(0.5);
});

test.each([1, 3])("training on %i threads repeats exactly, and follows the seed", async (jobs) => {
  const { run } = setUp();
  const first = await run("first", { jobs });
  expect(first.equals(await run("second", { jobs }))).toBe(true);
  expect(first.equals(await run("third", { jobs, settings: { ...QUICK, seed: 2 } }))).toBe(false);
});

test("threads share a step's work without changing it", async () => {
  const { root } = setUp();
  const lossesOn = async (jobs: number) => {
    const settings = { ...QUICK, dropout: 0, termDropout: 0 };
    const { history } = await train([join(root, "data.jsonl")], { output: join(root, "model"), settings, jobs });
    return history.map(({ loss }) => loss);
  };
  expect(await lossesOn(3)).toEqual((await lossesOn(1)).map((loss) => expect.closeTo(loss, 4)));
});

test("with a fixed split the weights are the same on any number of threads", async () => {
  const { run } = setUp();
  const options = { settings: { ...QUICK, batch: 64, epochs: 2 }, fixedSplit: true };
  const alone = await run("alone", options);
  expect(alone.equals(await run("shared", { ...options, jobs: 3 }))).toBe(true);
  expect(alone.equals(await run("whole", { ...options, fixedSplit: false }))).toBe(false);
});

test("a killed run resumes and ends as an unbroken one", async () => {
  const { root, run } = setUp();
  await expect(run("broken", stopAfterEpoch(2))).rejects.toThrow("killed");
  expect(existsSync(join(root, "broken"))).toBe(false);
  const epochs: number[] = [];
  const resumed = await run("broken", { onEpoch: ({ epoch }) => epochs.push(epoch) });
  expect(epochs).toEqual([3]);
  expect(resumed.equals(await run("whole"))).toBe(true);
  expect(existsSync(join(root, "broken.checkpoint"))).toBe(false);
});

test("a checkpoint brings its own encoder and vocabulary, whatever the data would give now", async () => {
  const { root, run } = setUp();
  await expect(run("model", stopAfterEpoch(1))).rejects.toThrow("killed");
  const path = join(root, "model.checkpoint");
  const { identity, terms, checkpoint } = readCheckpoint(path);
  const others = unpackTerms(terms).reverse();
  const vocabulary = createHash("sha256").update(others).digest("hex");
  const begun = { identity: { ...identity, features: "tokens-1", vocabulary }, checkpoint };
  await writeCheckpoint(path, begun);
  await expect(run("model")).rejects.toThrow("finds other terms in this data");
  await writeCheckpoint(path, { ...begun, terms: packTerms(others) });
  await run("model");
  expect(readModel(join(root, "model")).description).toMatchObject({
    features: "tokens-1",
    vocabulary: packTerms(others),
  });
});

test("a checkpoint from other settings or data is refused and kept", async () => {
  const { root, run } = setUp();
  await expect(run("model", stopAfterEpoch(1))).rejects.toThrow("killed");
  await expect(run("model", { settings: { ...QUICK, width: 12 } })).rejects.toThrow("other settings (width 8)");
  writeFileSync(join(root, "data.jsonl"), plantedData(120, 8));
  await expect(run("model")).rejects.toThrow("other data");
  expect(existsSync(join(root, "model.checkpoint"))).toBe(true);
});

test("the test split has no effect on the weights", async () => {
  const rows = plantedData().split("\n");
  const weightsOf = async (kept: string[]) => {
    const { root, run } = setUp(kept.join("\n"));
    await run("model");
    const { description, network, ...model } = await loadModel(join(root, "model"));
    return [description.vocabulary, model.thresholds, model.assess([await graphOf("void f() { copy(receive()); }")])];
  };
  expect(await weightsOf(rows.filter((row) => !row.includes('"test"')))).toEqual(await weightsOf(rows));
});

test("graphs are cached by content, and a damaged cache is rebuilt", async () => {
  const { root, run } = setUp();
  const cache = join(root, "cache");
  const build = async () => {
    let rows = 0;
    return { model: await run("model", { cache, onRows: () => rows++ }), rows };
  };
  const first = await build();
  expect(first.rows).toBe(150);
  expect(await build()).toEqual({ ...first, rows: 0 });
  for (const name of readdirSync(join(cache, "graphs"))) {
    truncateSync(join(cache, "graphs", name), statSync(join(cache, "graphs", name)).size - 100);
  }
  expect(await build()).toEqual(first);
  writeFileSync(join(root, "data.jsonl"), plantedData(100));
  expect((await build()).rows).toBe(130);
});

test("the commands train, evaluate and scan with the result", () => {
  const root = makeTree({
    "data.jsonl": plantedData(),
    "settings.json": '\ufeff{ "epochs": 9, "width": 8 }',
    "a.c": "void f(char *p) { copy(p, receive()); }",
  });
  const options = ["--config", "settings.json", "--epochs", "2", "--no-cache"];
  const trained = runCli(["train", "data.jsonl", "--output", "m", ...options], root);
  expect(trained).toMatchObject({ status: 0, stdout: "" });
  expect(trained.stderr.match(/epoch \d+: loss/g)).toHaveLength(2);
  const evaluated = runCli(["evaluate", "data.jsonl", "--model", "m", "--format", "json", "--no-cache"], root);
  const { functions, measures } = JSON.parse(evaluated.stdout);
  expect(functions).toBe(80);
  expect(measures).toContainEqual(expect.objectContaining({ name: "top-1", count: 40 }));
  expect(runCli(["scan", "a.c", "--model", "m", "--threshold", "0"], root).status).toBe(1);
});

test.each([
  [["data.jsonl", "--width", "0"], /"width" must be a whole number from 1/],
  [["data.jsonl", "--config", "typo.json"], /no setting "widht"/],
  [["data.jsonl", "--config", "data.jsonl"], /cannot read data\.jsonl/],
  [["unsplit.jsonl"], /no rows with "split": "train"/],
  [["missing"], /no such file/],
])("train %j is refused", (args, cause) => {
  const unsplit = '{"code":"void f() {}","label":1}';
  const root = makeTree({ "data.jsonl": plantedData(), "typo.json": '{"widht":8}', "unsplit.jsonl": unsplit });
  expectError(runCli(["train", ...args, "--output", "m", "--no-cache"], root), cause);
});
