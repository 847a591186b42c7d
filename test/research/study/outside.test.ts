import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { exportStudy } from "../../../src/research/study/export.js";
import { study } from "../../../src/research/study/study.js";
import { figureOf, place, smallData, written } from "./support.js";

const data = smallData();
await exportStudy(data, { output: place("graphs.jsonl"), preset: "quick" });
const graphs = readFileSync(place("graphs.jsonl"), "utf8").trim().split("\n").slice(1).map(JSON.parse);
const tested = graphs.filter(({ split }) => split === "test");
const header = { format: "vulnlens-explanations", schemaVersion: 1, study: graphs[0].study };

/** It knows every label, and ranks the patch first and then the statements in their original order. */
const oracle = tested.map(({ id, label, order, cloneOf, nodeType, origins = [...nodeType.keys()] }) => {
  const { patch } = graphs.find((graph) => graph.id === (cloneOf ?? id));
  const scores = origins.map((origin) => (origin < 0 ? -99 : patch.includes(origin) ? 99 - origin : -origin));
  return { detector: "oracle", id, score: label, ...(order !== undefined && { explainer: "patch", scores }) };
});

let files = 0;
const run = (lines, changes = {}) => {
  const explanations = [written(`explanations${files++}.jsonl`, lines)];
  return study(data, { output: place("out"), preset: "quick", detectors: ["oracle"], explanations, ...changes });
};

it("exports every function, and four clones of each that may be explained", () => {
  expect(graphs.filter(({ cloneOf }) => !cloneOf)).toHaveLength(110);
  const clones = tested.filter(({ cloneOf }) => cloneOf === tested[0].id);
  expect(clones.map(({ id }) => id)).toEqual([1, 5, 10, 15].map((level) => `${tested[0].id}:clone${level}`));
  expect(clones[0].origins).toEqual([...tested[0].nodeType.keys()]);
  expect(clones[3].origins).toContain(-1);
});

it("measures a detector and an explainer from a file, beside the baselines", async () => {
  const [result] = (await run([header, ...oracle])).detectors;
  expect(result).toMatchObject({ base: { f1: { value: 1 } }, twin: undefined, cohorts: { detected: 11, cloned: 11 } });
  expect(["accuracy", "robustness1"].map((measure) => figureOf(result, "patch", measure))).toEqual([1, 1]);
  expect(figureOf(result, "patch", "robustness15")).toBeGreaterThan(0.7);
  expect(figureOf(result, "random", "accuracy")).toBeLessThan(0.7);
  for (const measure of ["stability", "randomisation", "fidelityPlus"]) {
    expect(figureOf(result, "patch", measure)).toBeUndefined();
  }
  const untidy = [`\ufeff${JSON.stringify(header)}\r`, "", ...oracle.slice(9), header, ...oracle.slice(0, 9)];
  expect((await run(untidy)).detectors).toEqual([result]);
});

it("sets an explainer from a file beside ours on one of our detectors", async () => {
  const lines = oracle.filter(({ explainer }) => explainer).map((line) => ({ ...line, detector: "lens", score: null }));
  const ours = { detectors: ["lens"], explainers: ["lens"], training: { epochs: 1 }, settings: { threshold: 0 } };
  const [result] = (await run([header, ...lines], { ...ours, output: place("guest"), jobs: 1 })).detectors;
  expect(figureOf(result, "patch", "accuracy")).toBe(1);
  expect(figureOf(result, "patch", "consistency")).toBe(figureOf(result, "lens", "consistency"));
});

it("gives random picks the agreement of chance, on a renamed clone as with another seed", async () => {
  const runs = [1, 2, 3, 4, 5, 6].flatMap((run) => oracle.map((line) => ({ ...line, run })));
  const [result] = (await run([header, ...runs], { seeds: 6 })).detectors;
  for (const measure of ["robustness1", "seedAgreement", "randomisation"]) {
    expect(Math.abs(figureOf(result, "random", measure) - figureOf(result, "(chance)", measure))).toBeLessThan(0.1);
  }
  await expect(run([header, ...oracle], { seeds: 2 })).rejects.toThrow('lack any line on oracle with "run": 2');
});

it("gives each statement its edges' largest mask", async () => {
  const masked = oracle.map(({ scores, ...line }, at) => {
    const edgeMask = tested[at].edgeIndex[0].map((_, edge) => (edge === 4 ? 1 : 0.25));
    return scores ? { ...line, edgeMask } : line;
  });
  const [{ id, explanations }] = (await run([header, ...masked])).detectors[0].functions;
  const { edgeIndex, nodeType } = tested.find((graph) => graph.id === id);
  expect(explanations[0].scores).toEqual(
    nodeType.map((_, node) => (edgeIndex.some((ends) => ends[4] === node) ? 1 : 0.25)),
  );
});

const [first, ...rest] = oracle;
it.each([
  [oracle, /:1: expected the header/],
  [[header], /holds no scores/],
  [[{ ...header, schemaVersion: 2 }, first], /upgrade vulnlens/],
  [[{ ...header, study: "other" }, first], /other data or another seed/],
  [[header, '{"detector": "oracle", "id": "a", "score": NaN}'], /:2: not valid JSON; a score must be a finite/],
  [[header, { ...first, score: 2.5 }], /:2: "score": 2.5 is not from 0 to 1/],
  [[header, { ...first, score: -0.1 }], /:2: "score": -0.1 is not from 0 to 1/],
  [[header, { ...first, scores: null, edgeMask: [0, 3] }], /:2: "edgeMask.1": 3 is not from 0 to 1/],
  [[header, { ...first, edgeMask: [1] }], /:2: .* not both/],
  [[header, { ...first, scores: null, edgeMask: [1] }, ...rest], /:2 gives 1 mask entries for a function of \d+ edges/],
  [[header, { ...first, run: 2 }], /:2: it is of run 2, and the study has 1/],
  [[header, { ...first, model: "other" }], /:2: "model"/],
  [[header, { ...first, explainer: "=cmd" }], /:2: "explainer": a name is/],
  [[header, { ...first, scores: undefined }], /:2: a line has/],
  [[header, { ...first, score: null }, ...rest], /:2: CWE-22-5:before is explained, and has no "score"/],
  [[header, first, first], /:3: patch already explained/],
  [[header, { ...first, scores: [1, 2] }, ...rest], /:2 gives 2 scores for a function of \d+ nodes/],
  [[header, { ...first, explainer: null, scores: null }, ...rest], /lack patch's of CWE-22-5:before on the base/],
  [[header, { ...first, id: "unknown" }], /scores no test function/],
  [[header, ...oracle, { ...first, detector: "devign" }], /devign, which vulnlens runs itself/],
  [[header, { ...first, explainer: "random" }], /random, which the study already runs/],
])("names the fault in a file (%#)", async (lines, cause) => {
  await expect(run(lines)).rejects.toThrow(cause);
});
