import { join } from "node:path";
import { expect, test } from "vitest";
import { packagePath } from "../../../src/base/package.js";
import { evaluate, explain, loadModel, registerDetector, scan, train } from "../../../src/index.js";
import { lens } from "../../../src/learning/detectors/lens.js";
import { expectError, runCli } from "../../support/cli.js";
import { plantedData } from "../../support/planted.js";
import { makeTree } from "../../support/tree.js";
import { plantedCode } from "../explainers/support.js";

const MODULE = packagePath("examples", "detectors", "small-gcn.mjs");
/** Enough source for a scan to want a second thread. */
const sources = Object.fromEntries(
  [1, 2, 3].map((at) => [`src/${at}.c`, `${plantedCode(at, 1, 1)}\n/*${" ".repeat(200_000)}*/`]),
);

test("a detector module trains, and its model is evaluated, explained and scanned with", () => {
  const root = makeTree({ ...sources, "data.jsonl": plantedData(20) });
  const own = ["--detector-module", MODULE];
  const trained = runCli(["train", "data.jsonl", ...own, "--epochs", "2", "--jobs", "2", "--output", "m"], root);
  expect(trained.status, trained.stderr).toBe(0);
  const json = (...args) => JSON.parse(runCli([...args, ...own, "--model", "m", "--format", "json"], root).stdout);
  expect(json("evaluate", "data.jsonl")).toMatchObject({ model: { name: "small-gcn" }, functions: 80 });
  const [explained] = json("explain", "src/1.c").functions;
  expect(explained.explanations[0].statements).toHaveLength(5);
  const scanned = json("scan", "src", "--all", "--jobs", "2");
  expect([scanned.functions.length, scanned.skipped]).toEqual([3, []]);
  expect(scanned.functions.find(({ path }) => path === "src/1.c").score).toBeCloseTo(explained.score, 3);
  expectError(runCli(["scan", "src", "--model", "m"], root), /no detector named "small-gcn".*--detector-module/);
  expectError(runCli(["scan", "src", ...own], root), /needs --model/);
});

test("the library does the same with a detector object", async () => {
  const root = makeTree({ ...sources, "data.jsonl": plantedData(20) });
  const [data, model] = [join(root, "data.jsonl"), join(root, "m")];
  await train([data], { detector: { ...lens, name: "mine" }, output: model, jobs: 2, facts: false, epochs: 1 });
  expect((await loadModel(model)).description.settings).toMatchObject({ facts: false, epochs: 1 });
  expect((await evaluate([data], { model, jobs: 2 })).model.name).toBe("mine");
  expect((await explain(join(root, "src/1.c"), { model })).functions[0].explanations[0].explainer).toBe("deeplift");
  expect((await scan([join(root, "src")], { model, all: true, jobs: 2 })).functions).toHaveLength(3);
});

test.each([
  [{ name: "lens" }, /bundled/],
  [{ name: "../x" }, /"name"/],
  [{ name: "x", build: undefined }, /no function "build"/],
  [{ name: "x", settings: {} }, /trainingSettings/],
])("a detector with %j is refused", (changes, cause) => {
  expect(() => registerDetector({ ...lens, ...changes })).toThrow(cause);
});
