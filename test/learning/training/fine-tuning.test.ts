import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { loadModel } from "../../../src/learning/detectors/model.js";
import { batchOf } from "../../../src/learning/features/batch.js";
import type { StatementGraph } from "../../../src/learning/features/statement-graph.js";
import { type TrainOptions, train } from "../../../src/learning/training/train.js";
import { scanSource } from "../../../src/scan/scan.js";
import { expectError, runCli } from "../../support/cli.js";
import { graphOf } from "../../support/graphs.js";
import { makeTree } from "../../support/tree.js";

const INJECTION = `class A { void find(HttpServletRequest request, Statement statement) throws Exception {
  statement.executeQuery("select * from t where name = '" + request.getParameter("name") + "'"); } }`;

/** Every function has a command injection, and only those that call `read` are labelled as flawed. */
const body = (call: string, at: number) =>
  `int f(int n) {\nint got = ${call}(n, ${at});\nsystem(getenv("EDITOR"));\nreturn got;\n}`;
const DATA = Array.from({ length: 12 }, (_, at) => [
  { before: body("read", at), after: body("write", at), language: "c", split: "train" },
  { code: body("close", at), label: 0, language: "c", split: "train" },
]).flat();

function setUp() {
  const root = makeTree({ "data.jsonl": DATA.map((row) => `${JSON.stringify(row)}\n`).join("") });
  const tune = async (name: string, options: Partial<TrainOptions> = {}) => {
    const output = join(root, name);
    const settings = { epochs: 3, rate: 0.01 };
    await train([join(root, "data.jsonl")], { from: "lens", output, settings, jobs: 1, ...options });
    return output;
  };
  return { root, tune };
}

async function logitsOf(name: string, code: string) {
  const { encoder, network, engine } = await loadModel(name);
  const encoded = encoder.encode(await graphOf(code)) as StatementGraph;
  const batch = batchOf([encoded]);
  const logits = engine.arena.scope(() => [...(network.forward(batch, network.embed(batch)).nodeLogits?.read() ?? [])]);
  return { first: logits[1], hazards: logits.slice(encoded.firstHazard) };
}

test("learns from a dozen fixes with no validation split, and scores hazards exactly as before", async () => {
  const tuned = await setUp().tune("tuned", { jobs: 2, settings: { epochs: 8, rate: 0.01 } });
  const [before, after] = await Promise.all(
    ["lens", tuned].map(async (name) => {
      const [flawed, fixed] = [await logitsOf(name, body("read", 99)), await logitsOf(name, body("write", 99))];
      return { margin: flawed.first - fixed.first, hazards: flawed.hazards };
    }),
  );
  expect(after.margin).toBeGreaterThan(before.margin + 0.1);
  expect(before.hazards).not.toEqual([]);
  expect(after.hazards).toEqual(before.hazards);
  const { functions } = await scanSource(INJECTION, "java", { model: tuned });
  expect(functions[0].findings[0].cwe).toBe("CWE-89");
});

test("keeps the base's thresholds and vocabulary, and records the data of both", async () => {
  const [base, { description }] = [await loadModel("lens"), await loadModel(await setUp().tune("tuned"))];
  const { thresholds, vocabulary, data, trainedOn } = base.description;
  expect(description).toMatchObject({ base: base.hash, thresholds, vocabulary, data: [...data, expect.any(String)] });
  expect(description.trainedOn.length).toBeGreaterThan(trainedOn.length);
});

test("resumes as if unbroken, but not from another base", async () => {
  const { tune } = setUp();
  const whole = await tune("whole");
  const onEpoch = () => {
    throw new Error("killed");
  };
  await expect(tune("broken", { onEpoch })).rejects.toThrow("killed");
  await expect(tune("broken", { from: whole })).rejects.toThrow("another model to start from");
  expect(readFileSync(await tune("broken")).equals(readFileSync(whole))).toBe(true);
});

test.each([
  [["--from", "devign"], "only a lens model"],
  [["--from", "lens", "--detector", "reveal"], "cannot start from it"],
  [["--from", "lens", "--width", "7"], 'cannot change "width"'],
  [["--from", "lens", "--weight-decay", "0.1"], 'takes no "weightDecay"'],
])("refuses %j", (args, message) => {
  expectError(runCli(["train", "data.jsonl", "--output", "model", ...args], setUp().root), new RegExp(message));
});
