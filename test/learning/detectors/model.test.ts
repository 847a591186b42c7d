import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { UserError } from "../../../src/base/errors.js";
import { packagePath } from "../../../src/base/package.js";
import { buildGraph } from "../../../src/code/graph/build.js";
import { isStatement } from "../../../src/code/graph/types.js";
import { languageOfPath, parseFile } from "../../../src/code/source/files.js";
import { loadModel } from "../../../src/learning/detectors/model.js";
import { encodeModel, readModel } from "../../../src/learning/detectors/model-file.js";
import { encodeWeights } from "../../../src/learning/detectors/weights-file.js";
import { graphOf } from "../../support/graphs.js";
import { makeTree } from "../../support/tree.js";

const paths = readdirSync(packagePath("examples"), { recursive: true, encoding: "utf8" }).filter(languageOfPath);
const files = await Promise.all(paths.map((path) => parseFile(packagePath("examples", path))));
const graphs = files.flatMap(({ functions }) => functions.map(buildGraph));
const model = await loadModel("lens");
const alone = graphs.map((graph) => model.assess([graph])[0]);

const load = (bytes: Uint8Array) => loadModel(join(makeTree({ model: bytes }), "model"));

test("a function's assessment does not depend on its batch", () => {
  fc.assert(
    fc.property(fc.array(fc.nat(graphs.length - 1), { maxLength: 90 }), (picks) => {
      expect(model.assess(picks.map((pick) => graphs[pick]))).toEqual(picks.map((pick) => alone[pick]));
    }),
    { numRuns: 15 },
  );
});

test("the statements share the whole score", () => {
  for (const [at, graph] of graphs.entries()) {
    const shares = graph.nodes.filter(isStatement).map((node) => alone[at].weights?.[node.id] ?? 0);
    if (shares.length > 0) expect(shares.reduce((sum, share) => sum + share)).toBeCloseTo(1, 4);
  }
  expect(new Set(alone.map(({ score }) => score)).size).toBeGreaterThan(graphs.length / 3);
});

test("an empty function has a score and is not flagged", async () => {
  const [{ score }] = model.assess([await graphOf("void f(void) {}")]);
  expect(score).toBeLessThan(model.thresholds.c);
});

test("a model file with any byte changed or cut off is refused, or is the same model", async () => {
  const bytes = readFileSync(packagePath("models", "lens.safetensors"));
  const place = fc.oneof(fc.nat(300), fc.nat(bytes.length - 1));
  await fc.assert(
    fc.asyncProperty(place, fc.boolean(), async (at, cut) => {
      const damaged = cut ? bytes.subarray(0, at) : bytes.map((byte, index) => (index === at ? byte ^ 4 : byte));
      const outcome = await load(damaged).catch((error) => error);
      if (!(outcome instanceof UserError)) expect(outcome.hash).toBe(model.hash);
    }),
    { numRuns: 15 },
  );
});

test.each([
  [{ features: "statements-99" }, /features "statements-99".*upgrade/],
  [{ detector: "nonesuch" }, /no detector named "nonesuch"/],
  [{ settings: { steps: 1e9 } }, /"steps" must be a whole number/],
  [{ vocabulary: "" }, /terms\.table/],
  [{ thresholds: {} }, /incomplete/],
])("a model described with %j is refused", async (change, message) => {
  const { description, tensors } = readModel("lens");
  const bytes = encodeModel({ description: { ...description, ...change } as never, tensors });
  await expect(load(bytes)).rejects.toThrow(message);
});

test("a newer format, and another kind of file, are named", async () => {
  const file = readModel("lens");
  await expect(load(encodeWeights({ name: "model", version: 2 }, file))).rejects.toThrow(/version 2.*upgrade/);
  await expect(load(encodeWeights({ name: "checkpoint", version: 1 }, file))).rejects.toThrow(/not a vulnlens model/);
});
