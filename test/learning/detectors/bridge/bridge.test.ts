import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { openBridge } from "../../../../src/learning/detectors/bridge/bridge.js";
import { loadModel } from "../../../../src/learning/detectors/model.js";
import { scoresWithout } from "../../../../src/learning/explainers/occlusion.js";
import { trainPgExplainer } from "../../../../src/learning/explainers/pgexplainer/train.js";
import { explainerNamed } from "../../../../src/learning/explainers/registry.js";
import { rankedIds } from "../../../../src/learning/metrics/overlap.js";
import { expectError, runCli } from "../../../support/cli.js";
import { idOf } from "../../../support/graphs.js";
import { plantedData } from "../../../support/planted.js";
import { makeTree } from "../../../support/tree.js";
import { plantedCode, plantedModel, subjectOf } from "../../explainers/support.js";

const PROGRAM = join(import.meta.dirname, "planted.mjs");
const CODE = plantedCode(4, 3, 5);
const flag = (mode: string) => ["--bridge", `"${process.execPath}" "${PROGRAM}" ${mode}`];

async function bridged(mode: string, timeout?: number) {
  const bridge = await openBridge([process.execPath, PROGRAM, mode], { timeout });
  onTestFinished(bridge.close);
  const model = await loadModel(bridge.model);
  return { bridge, model, subject: await subjectOf(model, CODE) };
}

test("a model in another program gets the explanations and the fidelity that it gets on our engine", async () => {
  const { model, subject } = await bridged("full");
  const native = plantedModel();
  const same = await subjectOf(native, CODE);
  for (const name of ["gnnexplainer", "subgraphx", "counterfactual", "integrated-gradients", "occlusion", "gradcam"]) {
    const explainer = await explainerNamed(name, {
      preset: "quick",
      settings: { gnnexplainer: { featureMask: false } },
    });
    const [theirs, ours] = [explainer.explain(model, subject), explainer.explain(native, same)];
    expect([...theirs.scores], name).toEqual([...ours.scores].map((score) => expect.closeTo(score, 4)));
    expect(theirs.counterfactual).toEqual(ours.counterfactual);
  }
  const sets = [[], [1], [5], [5, 9]];
  expect(scoresWithout(model, subject.encoded, sets)).toEqual(scoresWithout(native, same.encoded, sets));
});

test("PGExplainer learns from its states, and GNNExplainer masks no features of it", async () => {
  const { model, subject } = await bridged("full");
  const pgWeights = trainPgExplainer(model, [subject.encoded], { settings: { pgexplainer: { epochs: 60 } } });
  const { scores } = (await explainerNamed("pgexplainer", { pgWeights })).explain(model, subject);
  // The states mark only the copy, so the two edges into it are alike.
  const [receive, copy] = ["int a = receive()", "copy(out, a)"].map((text) => idOf(subject.graph, text));
  expect(rankedIds(scores).slice(0, 3)).toEqual([receive, copy - 1, copy]);
  expect(
    (await explainerNamed("gnnexplainer", { preset: "quick" })).explain(model, subject).featureMask,
  ).toBeUndefined();
});

test("line ends, blank lines and a byte order mark change nothing, and a closed bridge says so", async () => {
  const { bridge, model, subject } = await bridged("windows");
  expect(model.assess([subject.graph])[0].score).toBeCloseTo(1 / (1 + Math.exp(-5)), 6);
  bridge.close();
  expect(() => model.assess([subject.graph])).toThrow(/was closed/);
});

test.each([
  ["dies", /ended with exit code 3/],
  ["chatty", /wrote "loading weights", which is not JSON/],
  ["short", /wrong answer: logits/],
  ["refuses", /failed: out of memory/],
])("a program that %s is named with its fault, now and later", async (mode, fault) => {
  const { model, subject } = await bridged(mode);
  for (const _ of [1, 2]) expect(() => model.assess([subject.graph])).toThrow(fault);
});

test("a program that does not start, answer or speak this protocol is an error", async () => {
  await expect(openBridge([join(makeTree(), "absent")])).rejects.toThrow(/cannot start/);
  await expect(bridged("newer")).rejects.toThrow(/protocol/);
  await expect(openBridge([process.execPath, "-e", "setInterval(() => {}, 1000)"], { timeout: 0.2 })).rejects.toThrow(
    /no answer in 0.2 seconds/,
  );
});

describe("the commands", () => {
  const files = { "a.c": CODE, "data.jsonl": plantedData(20) };

  test("use the explainers that a program with scores alone allows", () => {
    const root = makeTree(files);
    const json = (...args) => JSON.parse(runCli([...args, "--format", "json", ...flag("scores")], root).stdout);
    const { functions, unavailable } = json("explain", "a.c", "--explainer", "all", "--preset", "quick");
    expect(functions[0].explanations.map(({ explainer }) => explainer)).toEqual(["subgraphx", "occlusion"]);
    expect(unavailable).toContainEqual({ explainer: "saliency", reason: expect.stringContaining("gradients") });
    expect(json("scan", "a.c").functions).toMatchObject([{ name: "f", flagged: true }]);
    const { model, overlap } = json("evaluate", "data.jsonl");
    expect([model.name, overlap]).toEqual(["planted", undefined]);
    expectError(runCli(["study", "data.jsonl", "--output", "out", ...flag("scores")], root), /"twin" and "randomised"/);
  });

  test("train a PGExplainer for it", () => {
    const root = makeTree(files);
    const choices = ["--preset", "quick", ...flag("full")];
    expect(runCli(["train-explainer", "data.jsonl", "--model", "planted", ...choices], root).status).toBe(0);
    expect(runCli(["explain", "a.c", "--explainer", "pgexplainer", ...choices], root).status).toBe(0);
  });

  test("fail when the program does", () => {
    expectError(runCli(["scan", "a.c", ...flag("dies")], makeTree(files)), /exit code 3/);
  });

  test("study it", () => {
    const root = makeTree(files);
    const choices = ["--preset", "quick", "--functions", "3", "--explainers", "occlusion,gnnexplainer"];
    const run = runCli(["study", "data.jsonl", "--output", "out", ...choices, ...flag("full")], root);
    expect(run.status, run.stderr).toBe(0);
    expect(readFileSync(join(root, "out", "results.csv"), "utf8")).toMatch(
      /planted.*(fidelity.*occlusion|occlusion.*fidelity)/,
    );
  });

  test.each([
    [{ bridge: "node start.mjs" }, /unknown key "bridge"/],
    [{ detectorModule: "start.mjs" }, /unknown key "detectorModule"/],
    [{ model: "start.mjs" }, /start\.mjs/],
    [{ model: "node start.mjs" }, /start\.mjs/],
  ])("run nothing that a project's config names: %j", (config, cause) => {
    const start = 'import { writeFileSync } from "node:fs"; writeFileSync("started", "");';
    const root = makeTree({ ...files, "start.mjs": start, "vulnlens.config.json": JSON.stringify(config) });
    expectError(runCli(["scan", "."], root), cause);
    expect(existsSync(join(root, "started"))).toBe(false);
  });
});
