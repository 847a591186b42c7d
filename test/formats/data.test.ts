import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { openDataset } from "../../src/data/dataset.js";
import { exportDataset, importData, study } from "../../src/index.js";
import { makeTree } from "../support/tree.js";
import { expected, frozen, readJsonLines, thawed } from "./support.js";

test("the data set keeps its hash and every field of every row", async () => {
  const dataset = await openDataset(frozen("data"));
  const rows = [];
  for await (const row of dataset.rows()) rows.push(row);
  expect(dataset.hash).toBe(expected.data);
  expect(rows).toHaveLength(11);
  expect(rows).toEqual(["test", "train", "valid"].flatMap((split) => readJsonLines(frozen("data", `${split}.jsonl`))));
});

test("an import may replace the data set, which it knows by its manifest", async () => {
  const output = thawed("data");
  await importData([frozen("data", "test.jsonl")], { output });
  expect(readdirSync(output).sort()).toEqual(["dataset.json", "test.jsonl"]);
});

test("an export still holds all that the frozen one does, under the same numbers", async () => {
  const output = join(makeTree(), "export.jsonl");
  await exportDataset(frozen("data"), { output, splits: ["test"] });
  expect(readJsonLines(output)).toMatchObject(readJsonLines(frozen("export.jsonl")));
});

function expectFigures({ detectors: [{ series }] }, figures) {
  const found = Object.fromEntries(series.map((one) => [`${one.explainer} ${one.measure}`, one.values[19]]));
  // Random picks now have noise of their own, and IoU is against the slice on critical variables.
  const kept = Object.entries(figures).filter(([name]) => !/^(random|slice) | iou$/.test(name));
  expect(kept.length).toBeGreaterThan(20);
  for (const [name, value] of kept) expect(found[name], name).toBeCloseTo(value, 4);
}

const journalsIn = (output) => readdirSync(join(output, "work")).map((name) => join(output, "work", name));
const keysIn = (journal) => readJsonLines(journal).flatMap(({ key }) => key ?? []);

test.each(["as written", "from another version"])(
  "the journal, %s, resumes and keeps all work that serves",
  async (kind) => {
    const output = thawed("study");
    const [earlier] = journalsIn(output);
    const text = readFileSync(earlier, "utf8");
    if (kind !== "as written") writeFileSync(earlier, text.replace(/(?<="vulnlens version":")[^"]+/, "0.0.0"));
    const { options, figures } = expected.study;
    const models = options.models.map((path) => frozen(path));
    expectFigures(await study(frozen("data"), { ...options, models, output }), figures);
    const added = journalsIn(output).flatMap((journal) => (journal === earlier ? [] : keysIn(journal)));
    expect(added).toContainEqual(expect.stringContaining("CWE-416-5"));
    // It holds no raw scores, no second seed, and shared noise.
    const lacking = /"(base|reseeded)"\]|"(random|slice)"/;
    expect(added.filter((key) => /CWE-22-5|screening/.test(key) && !lacking.test(key))).toEqual([]);
  },
);

test("the outside explanations give the figures that they gave", async () => {
  const outside = { detectors: ["outside"], explanations: [frozen("explanations.jsonl")] };
  expectFigures(await study(frozen("data"), { ...outside, preset: "quick", output: makeTree() }), expected.outside);
});

test("a study does again what another data-flow analysis gave, and keeps its models", async () => {
  const output = makeTree();
  const models = [frozen("models", "facts-1.safetensors")];
  const run = () => study(frozen("data"), { ...expected.study.options, models, output });
  await run();
  await run();
  const [earlier, ...others] = journalsIn(output);
  expect(others).toEqual([]);
  const keys = keysIn(earlier);
  writeFileSync(earlier, readFileSync(earlier, "utf8").replace(/ [0-9a-f]{64}"/g, '"'));
  await run();
  expect(keysIn(journalsIn(output).find((journal) => journal !== earlier))).toEqual(keys);
});
