import { join } from "node:path";
import { expect, test } from "vitest";
import * as exported from "../../src/index.js";
import { plantedData } from "../support/planted.js";
import { makeTree } from "../support/tree.js";

const library = { ...exported };
const output = "never-written";
/** For each function, its leading arguments and the options that it needs. */
const CALLS = {
  auditDataset: ["d", {}],
  calibrate: [["d"], { model: "lens", output }],
  cloneFunction: ["", "c", { transforms: [1], seed: 1 }],
  cloneSource: ["", "c", { transforms: [1], seed: 1 }],
  evaluate: [["d"], {}],
  explain: ["a.c", {}],
  explainerNamed: ["deeplift", {}],
  explainSource: ["", "c", {}],
  exportDataset: ["d", { output }],
  factors: [["d"], { output }],
  harvest: ["d", { fixes: [] }],
  importData: [["d"], { output }],
  listFixes: ["d", {}],
  loadModel: ["lens", {}],
  markedHazards: ["d.json", {}],
  mineRepository: ["d", { output }],
  openBridge: ["absent-program", {}],
  replayFixes: ["d", { fixes: [] }],
  scan: [["d"], {}],
  scanSource: ["", "c", {}],
  train: [["d"], { output }],
  trainJudge: [["d"], { output }],
  trainExplainer: ["d", { model: "lens" }],
  writeBaseline: [["d"], output, {}],
};
const call = (name, options) => library[name](...CALLS[name].slice(0, -1), { ...CALLS[name].at(-1), ...options });

test.each(Object.keys(CALLS))("%s names an unknown option, and a wrong first argument", async (name) => {
  await expect(call(name, { bogus: 1 })).rejects.toThrow(`${name}: the option "bogus" is unknown`);
  await expect(library[name](7, ...CALLS[name].slice(1))).rejects.toThrow(/the argument "\w+" must be .*, not 7/);
});

test.each([
  ["scan", { treshold: 0.5 }, '"treshold" is unknown; did you mean "threshold"?'],
  ["scan", { threshold: Number.NaN }, '"threshold" must be a number from 0 to 1, not NaN'],
  ["scan", { shard: { index: 1, of: 2 } }, '"shard.of" is unknown'],
  ["scan", { exclude: "vendor" }, '"exclude" must be a list, not "vendor"'],
  ["scanSource", { threats: ["remote", "lokal"] }, '"threats.1" must be one of remote, local, library'],
  ["explain", { settings: { subgraphx: { candidate: 5 } } }, '"settings.subgraphx.candidate" is unknown'],
  ["explain", { settings: { gnnexplainer: { steps: 0 } } }, '"settings.gnnexplainer.steps" must be a whole number'],
  ["explain", { explainer: [{ name: "mine" }] }, '"explainer.0" must be a name or an explainer'],
  ["explain", { preset: "fast" }, '"preset" must be one of quick'],
  ["train", { settings: { widht: 4 } }, '"settings.widht" is unknown; did you mean "width"?'],
  ["train", { epochs: 0.5 }, '"epochs" must be a whole number from 1'],
  ["train", { output: undefined }, '"output" is missing'],
  ["markedHazards", { root: "." }, '"root" is unknown; there are none'],
  ["train", { detector: "judge" }, "use trainJudge"],
  ["train", { from: "judge" }, "use trainJudge"],
  ["evaluate", { split: "dev" }, '"split" must be one of train, valid, test'],
  ["calibrate", { share: 5 }, '"share" must be a number from 0 to 1, not 5'],
  ["importData", { columns: { body: "x" } }, '"columns.body" is unknown'],
  ["factors", { settings: { cwes: 1001 } }, '"settings.cwes" must be a whole number from 1 to 1000'],
  ["cloneSource", { transforms: [16] }, '"transforms.0" must be a whole number from 1 to 15'],
])("%s refuses %j", async (name, options, message) => {
  const error = await call(name, options).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(library.UserError);
  expect(error.message).toContain(message);
});

test("train and evaluate take their commands' options", async () => {
  const root = makeTree({ "data.jsonl": plantedData(20), "settings.json": '{"width": 5, "steps": 1, "seed": 2}' });
  const [data, model, config] = ["data.jsonl", "m", "settings.json"].map((name) => join(root, name));
  await library.train([data], {
    output: model,
    config,
    seed: 7,
    settings: { epochs: 1, steps: 0 },
    jobs: 1,
    from: undefined,
  });
  expect((await library.loadModel(model)).description.settings).toMatchObject({
    width: 5,
    steps: 0,
    seed: 7,
    epochs: 1,
  });
  await expect(library.evaluate([data], { model, language: "java", jobs: 1 })).rejects.toThrow(/no such functions/);
});

test.each(["scanAsText", "scanAsSarif", "scanAsHtml"])("%s names an unknown option", (name) => {
  expect(() => library[name]({}, { readSource: library.readSource, bogus: 1 })).toThrow('"bogus" is unknown');
});
