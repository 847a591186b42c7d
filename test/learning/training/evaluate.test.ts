import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { encodeModel, readModel } from "../../../src/learning/detectors/model-file.js";
import { evaluate } from "../../../src/learning/training/evaluate.js";
import { train } from "../../../src/learning/training/train.js";
import { evaluationAsText } from "../../../src/report/evaluation/text.js";
import { scanSource } from "../../../src/scan/scan.js";
import { plantedData } from "../../support/planted.js";
import { makeTree } from "../../support/tree.js";

const pair = (id, extra = {}) => ({
  id,
  split: "test",
  before: `int f(int *a, int i) { return a[i + ${id.length}]; }`,
  after: `int f(int *a, int i) { if (i > 8) return 0; return a[i + ${id.length}]; }`,
  ...extra,
});
const ROWS = [pair("a"), pair("bb"), pair("ccc"), pair("dddd", { afterId: "fix" })];
const jsonLines = (rows) => rows.map((row) => JSON.stringify(row)).join("\n");

async function measured(table, options = {}) {
  const root = makeTree({ "data.jsonl": jsonLines(ROWS), "scores.csv": table });
  const result = await evaluate([join(root, "data.jsonl")], { predictions: join(root, "scores.csv"), ...options });
  return { ...result, of: (name) => result.measures.find((found) => found.name.includes(name)) };
}

// One pair of each outcome: correct, both flagged, neither, reversed.
const SCORES = `id,score
a:before,0.9
a:after,0.1
bb:before,0.8
bb:after,0.7
ccc:before,0.3
ccc:after,0.2
dddd,0.4
fix,0.6
`;

test("measures predictions beside the trivial rules", async () => {
  const { of, warnings } = await measured(SCORES);
  expect(of("F1")).toMatchObject({ value: 0.5, count: 8, baselines: { "always vulnerable": 2 / 3 } });
  expect(of("AUC")).toMatchObject({ value: 12 / 16, baselines: { constant: 0.5, "token count": 0 } });
  expect(of("miss rate").value).toBe(0.5);
  expect(["P-C", "P-V", "P-B", "P-R"].map((outcome) => of(outcome).value)).toEqual([0.25, 0.25, 0.25, 0.25]);
  expect(warnings).toEqual([]);
});

test("reads a spreadsheet's table as a clean one", async () => {
  const saved = `\uFEFFMy tool\r\n\r\n${SCORES.replace("id,score", "ID,Score").replaceAll(",", ";").replaceAll("0.", "0,").replaceAll("\n", "\r\n")};\r\n`;
  expect((await measured(saved)).measures).toEqual((await measured(SCORES)).measures);
});

test("says when every answer is the same, and when predictions are missing", async () => {
  expect(evaluationAsText(await measured(SCORES, { threshold: 0 }))).toContain('"vulnerable" for every function');
  const { of, warnings } = await measured("id,prediction\na:before,TRUE\n");
  expect(of("recall").value).toBe(0.25);
  expect(warnings).toEqual(['7 functions, such as "a:after", have no prediction and count as safe']);
});

test.each([
  ["id,score\nother,1", /none of the functions' ids, such as "a:before"/],
  ["id,score\na:before,high", /^[^,]*:2: the score "high" is not a number/],
  ["id,score\na:before,1\na:before,0", /has two scores/],
  ["name,value\na,1", /"id" and "score"/],
])("refuses %j", async (table, cause) => {
  await expect(measured(table)).rejects.toThrow(cause);
});

test("reports test functions that the model was trained on, whatever their layout", async () => {
  const seen = JSON.parse(plantedData().split("\n")[0]);
  const leaked = { code: seen.before.replaceAll("\n", " /* moved */ "), label: 1, split: "test" };
  const root = makeTree({ "train.jsonl": plantedData(20), "test.jsonl": jsonLines([leaked, ...ROWS]) });
  const model = join(root, "model");
  await train([join(root, "train.jsonl")], { output: model, jobs: 1, settings: { epochs: 1 } });
  const { overlap, warnings } = await evaluate([join(root, "test.jsonl")], { model });
  expect(overlap).toBe(1);
  expect(warnings).toContain("the model was trained on 1 of these 9 functions");
});

test("the flaws flagged by scan are those that a scan reports", async () => {
  const rows = [
    { before: "void f(char *p) { free(p); free(p); }", after: "void f(char *p) { free(p); }" },
    { before: "void g(char *p) { MD5(p, 4, p); }", after: "void g(char *p) { SHA256(p, 4, p); }" },
  ].map((row, at) => ({ ...row, id: `${at}`, split: "test", language: "c" }));
  const root = makeTree({ "data.jsonl": jsonLines(rows) });
  const { description, tensors } = readModel("lens");
  const eager = join(root, "eager.safetensors");
  writeFileSync(
    eager,
    encodeModel({ description: { ...description, thresholds: { c: 0, cpp: 0, java: 0 } }, tensors }),
  );
  for (const [model, share] of [
    ["lens", 0.5],
    [eager, 1],
  ]) {
    const { measures } = await evaluate([join(root, "data.jsonl")], { model, jobs: 1 });
    const scans = await Promise.all(rows.map(({ before }) => scanSource(before, "c", { model })));
    expect(scans.filter(({ summary }) => summary.flagged > 0)).toHaveLength(share * rows.length);
    expect(measures.find(({ name }) => name === "flaws flagged by scan").value).toBe(share);
  }
});
