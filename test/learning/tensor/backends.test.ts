import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";
import { packagePath } from "../../../src/base/package.js";
import * as t from "../../../src/learning/tensor/index.js";
import { nativeSupport } from "../../../src/learning/tensor/native.js";
import { onGpu } from "../../support/gpu.js";
import { expectClose, randomEdges, seeded } from "./support.js";

const NODES = 75;

/** One training step that uses every kernel. */
function trainOnce(backend: t.Backend, width: number) {
  const engine = new t.Engine({ backend });
  const store = new t.ParameterStore(engine, { seed: 1 });
  const embedding = new t.Embedding(store, "terms", 20, width, 1);
  const layer = new t.GatedGraph(store, "gated", { width, steps: 3, edgeTypes: 3 });
  const head = new t.Linear(store, "head", width, 1);
  // A large epsilon keeps the step from magnifying the rounding of a gradient near zero.
  const adam = new t.Adam(store, { rate: 0.1, epsilon: 0.1, weightDecay: 0.01, clipNorm: 5 });
  const results = engine.record({ train: store, random: seeded(3) }, (tape) => {
    const links = t.messageLinks(engine, NODES, randomEdges(seeded(2), NODES, 3));
    const mask = tape.watch(engine.full(links.count, 1, 0.8));
    const x = embedding.lookUp(Array.from({ length: NODES }, (_, node) => node % 20));
    const states = t.dropout(t.tanh(layer.apply(x, links, mask)), 0.2);
    const scores = t.segmentLogSumExp(head.apply(states), [0, 30, NODES]);
    tape.backward(t.binaryCrossEntropy(scores, [0, 1]));
    return [states.read(), scores.read(), tape.gradient(mask), store.gradients.slice()];
  });
  return [...results, [adam.step()], store.values];
}

function agreesWithWasm(backend: t.Backend) {
  test.each([7, 32, 101])(`${backend.name} agrees with wasm within rounding at width %d`, (width) => {
    const expected = trainOnce(t.wasmBackend, width);
    for (const [at, values] of trainOnce(backend, width).entries()) expectClose(values, expected[at], 1e-5);
  });
}

for (const backend of nativeSupport().backends) agreesWithWasm(backend);
onGpu("a training step", agreesWithWasm);

test("Node's --no-addons selects wasm", () => {
  const env = { ...process.env, NODE_OPTIONS: "--no-addons" };
  const { stdout } = spawnSync(process.execPath, [packagePath("dist", "cli.js"), "--version"], {
    env,
    encoding: "utf8",
  });
  expect(stdout).toContain("(wasm: Node's addons are off)");
});
