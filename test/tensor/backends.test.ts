import { spawnSync } from "node:child_process";
import { copyFileSync, existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { packagePath } from "../../src/base/package.js";
import * as t from "../../src/tensor/index.js";
import { nativeBackends } from "../../src/tensor/native.js";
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

const pairs = nativeBackends().flatMap((backend) => [7, 32, 101].map((width) => ({ backend, width })));

test.each(pairs)("$backend.name agrees with wasm within rounding at width $width", ({ backend, width }) => {
  const expected = trainOnce(t.wasmBackend, width);
  for (const [at, values] of trainOnce(backend, width).entries()) expectClose(values, expected[at], 1e-5);
});

function emptyPackage(): string {
  const root = mkdtempSync(join(tmpdir(), "vulnlens-install-"));
  onTestFinished(() => rmSync(root, { recursive: true }));
  for (const folder of ["scripts", "kernels", "build"]) mkdirSync(join(root, folder));
  writeFileSync(join(root, "package.json"), '{"type":"module"}');
  return root;
}

test.each(["no-such-compiler", "false"])("the install succeeds with CC=%s, and drops an outdated addon", (compiler) => {
  const root = emptyPackage();
  const addon = join(root, "build", "native.node");
  writeFileSync(addon, "outdated");
  for (const file of ["scripts/install.js", "kernels/native.c"]) copyFileSync(packagePath(file), join(root, file));
  const env = { ...process.env, CC: compiler };
  const { status, stderr } = spawnSync(process.execPath, ["scripts/install.js"], { cwd: root, env, encoding: "utf8" });
  expect(status).toBe(0);
  expect(stderr).toContain("wasm back end will be used");
  expect(existsSync(addon)).toBe(false);
});

test("a missing or damaged addon offers no back end", () => {
  const addon = join(emptyPackage(), "build", "native.node");
  expect(nativeBackends(addon)).toEqual([]);
  writeFileSync(addon, "not a library");
  expect(nativeBackends(addon)).toEqual([]);
});

test("Node's --no-addons selects wasm", () => {
  const env = { ...process.env, NODE_OPTIONS: "--no-addons" };
  const { stdout } = spawnSync(process.execPath, [packagePath("dist", "cli.js"), "--version"], {
    env,
    encoding: "utf8",
  });
  expect(stdout).toContain("wasm");
});
