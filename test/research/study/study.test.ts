import { execFileSync } from "node:child_process";
import { cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { gunzipSync } from "node:zlib";
import { parse } from "csv-parse/sync";
import { chromium } from "playwright-core";
import { describe, expect, it, onTestFinished } from "vitest";
import { packagePath } from "../../../src/base/package.js";
import { lens } from "../../../src/learning/detectors/lens.js";
import { loadModel } from "../../../src/learning/detectors/model.js";
import { scoresWithout } from "../../../src/learning/explainers/occlusion.js";
import { graphOfCode } from "../../../src/learning/training/corpus/examples.js";
import { writeStudy } from "../../../src/report/study/write.js";
import { study } from "../../../src/research/study/study.js";
import { BROWSER, NO_BROWSER } from "../../support/browser.js";
import { expectError, runCli } from "../../support/cli.js";
import { EXAMPLE, exampleRows, figureOf, place, smallData, written } from "./support.js";

const data = smallData();
const options = {
  preset: "quick",
  detectors: ["reveal"],
  training: { epochs: 1, embeddingEpochs: 1, steps: 3 },
  settings: { functions: 4, subgraphxFunctions: 2, pgFunctions: 5, threshold: 0 },
  jobs: 1,
};
const run = (name, changes = {}, on = data) => study(on, { ...options, output: place(name), ...changes });
const timeless = (results) => JSON.stringify(results, (key, value) => (key === "milliseconds" ? undefined : value));

const whole = await run("whole");
const [reveal] = whole.detectors;
const copy = (name) => cpSync(place("whole"), place(name), { recursive: true });

describe("a study", () => {
  it("trains the twin with the detector's own changes", () => {
    expect(reveal.base.settings).toMatchObject({ batch: 16, width: 16, steps: 3, dropout: 0.5 });
    expect(reveal.twin.settings).toMatchObject({ batch: 32, width: 20, steps: 2, dropout: 0.2 });
    expect(reveal.base).toMatchObject({ functions: 22, recall: { value: 1 }, precision: { value: 0.5 } });
  });

  it("finds renaming to change only the noise, and only the fixed baselines to ignore the weights", () => {
    expect(reveal.explainers).toHaveLength(10);
    for (const name of ["gnnexplainer", "gnn-lrp", "deeplift", "gradcam", "degree", "longest"]) {
      expect([figureOf(reveal, name, "robustness1"), figureOf(reveal, name, "seedAgreement")], name).toEqual([1, 1]);
    }
    for (const { name } of reveal.explainers) {
      expect(figureOf(reveal, name, "randomisation") === 1, name).toBe(["degree", "longest"].includes(name));
    }
    for (const name of ["pgexplainer", "subgraphx", "random", "slice"]) {
      expect(figureOf(reveal, name, "seedAgreement"), name).toBeLessThan(1);
    }
  });

  it("gives the paper's GNNExplainer another start on a renamed clone", async () => {
    copy("start");
    rmSync(place("start", "work"), { recursive: true });
    const explainerSettings = { gnnexplainer: { randomStart: true, steps: 2 } };
    const [result] = (await run("start", { explainers: ["gnnexplainer"], explainerSettings })).detectors;
    expect(figureOf(result, "gnnexplainer", "robustness1")).toBeLessThan(0.8);
  });

  it("takes any k with no new explanation", async () => {
    const stages = new Set();
    const [wide] = (await run("whole", { k: 100, onProgress: ({ stage }) => stages.add(stage) })).detectors;
    expect([...stages]).toEqual(["reading test rows", "measuring"]);
    expect(figureOf(wide, "deeplift", "iou")).toBe(figureOf(reveal, "deeplift", "iou"));
    const last = (explainer, measure) => figureOf(wide, explainer, measure, 100);
    expect([last("random", "accuracy"), last("random", "iou")]).toEqual([1, last("(every statement)", "iou")]);
  });

  it("lists the functions whose values make up each figure", () => {
    for (const { sample, explainer, measure, values, functions } of reveal.series) {
      if (explainer !== (sample === "full" ? "deeplift" : "subgraphx")) continue;
      const own = reveal.functions.flatMap(({ explanations }) =>
        explanations.filter((one) => one.explainer === explainer).flatMap((one) => one.values[measure] ?? []),
      );
      expect([own.length, functions]).toEqual(sample === "full" ? [4, 4] : [2, 2]);
      expect(own.reduce((sum, value) => sum + value) / functions).toBeCloseTo(values[19], 5);
    }
  });

  it("measures fidelity as the fall in score when statements are blanked", async () => {
    const { id, code } = reveal.example;
    const { explanations, score, statements } = reveal.functions.find((one) => one.id === id);
    const { top, values } = explanations.find(({ explainer }) => explainer === "deeplift");
    const model = await loadModel(place("whole", "models", "reveal.safetensors"));
    const { language } = exampleRows()
      .map(JSON.parse)
      .find((row) => `${row.id}:before` === id);
    const rest = Array.from({ length: statements }, (_, at) => at + 1).filter((node) => !top.base.includes(node));
    const left = scoresWithout(model, model.encoder.encode(await graphOfCode(code, language)), [top.base, rest]);
    expect(values.fidelityPlus).toBeCloseTo(score - left[0], 5);
    expect(values.fidelityMinus).toBeCloseTo(score - left[1], 5);
  });

  it("gives the same result from shards on separate machines, and on two threads", async () => {
    for (const index of [1, 2]) {
      expect(await run(`shard${index}`, { shard: { index, count: 2 }, jobs: index })).toBeUndefined();
      cpSync(place(`shard${index}`), place("merged"), { recursive: true });
    }
    const stages = new Set();
    const merged = await run("merged", { onProgress: ({ stage }) => stages.add(stage) });
    expect([...stages]).toEqual(["reading test rows", "measuring"]);
    expect(timeless(merged)).toBe(timeless(whole));
  });

  it("does only what a kill left undone", async () => {
    copy("killed");
    const folder = place("killed", "work");
    const file = `${folder}/${readdirSync(folder).find((name) => name.endsWith(".journal"))}`;
    writeFileSync(file, readFileSync(file).subarray(0, -20));
    const totals = new Map();
    const resumed = await run("killed", { onProgress: ({ stage, total }) => totals.set(stage, total) });
    expect(totals.get("explaining functions")).toBe(1);
    expect(timeless(resumed)).toBe(timeless(whole));
  });

  it.each([
    [{ settings: { ...options.settings, seed: 2 } }, "seed (1, not 2)"],
    [{ settings: { ...options.settings, functions: 5 } }, "functions (4, not 5)"],
    [{ explainerSeed: 2 }, "explainer seed (none, not 2)"],
    [{ preset: "paper" }, "preset (quick, not paper)"],
    [{ training: { ...options.training, epochs: 2 } }, "trained with epochs 1, not 2"],
    [{ explainerSettings: { gnnexplainer: { steps: 3 } } }, "gnnexplainer differs in its steps"],
    [{ twins: [place("whole", "models", "reveal.safetensors")] }, "twin model of reveal differs"],
  ])("refuses to mix its work with %j", async (changes, cause) => {
    await expect(run("whole", changes)).rejects.toThrow(cause);
  });

  it("refuses to mix its work with other data", async () => {
    await expect(run("whole", {}, EXAMPLE)).rejects.toThrow("differs in its data");
  });

  it("takes given models, and warns of a twin that is no twin", async () => {
    const model = place("whole", "models", "reveal.safetensors");
    const results = await run("given", {
      detectors: undefined,
      models: [model],
      twins: [model],
      explainers: ["deeplift"],
    });
    expect(readdirSync(place("given"))).toEqual(["work"]);
    expect(figureOf(results.detectors[0], "deeplift", "stability")).toBe(1);
    expect(results.warnings.join()).toContain("the twin of reveal is the same model");
  });

  it("says so when nothing is detected", async () => {
    const models = [place("whole", "models", "reveal.safetensors")];
    const results = await run("none", { models, twins: models, explainers: ["gradcam"], settings: { threshold: 1 } });
    await writeStudy(results, place("none"));
    expect(results.detectors[0].series).toEqual([]);
    expect(readFileSync(place("none", "report.html"), "utf8")).toContain("could not be measured on any function");
  });
});

describe("a user's own code", () => {
  it("joins as an explainer, which is run again only when it changes", async () => {
    copy("own");
    let calls = 0;
    const explain = (_model, { graph }) => ({ scores: Float32Array.from(graph.nodes, ({ id }) => id + 0 * calls++) });
    const withVersion = async (version) => {
      calls = 0;
      const results = await run("own", { explainers: ["deeplift", { name: "last", version, explain }], jobs: 2 });
      expect(figureOf(results.detectors[0], "deeplift", "iou")).toBe(figureOf(reveal, "deeplift", "iou"));
      const [{ explanations, statements }] = results.detectors[0].functions;
      expect(explanations[1].top.base[0]).toBe(statements);
      return calls > 0;
    };
    expect([await withVersion(1), await withVersion(1), await withVersion(2)]).toEqual([true, false, true]);
  });

  it("joins as a measure, with intervals, tests, a table and a chart", async () => {
    const value = ({ function: { patch }, top }) => Number(top.some((id) => patch.includes(id)));
    const results = await run("whole", { measures: [{ name: "hits", cohort: "patched", value }] });
    for (const part of ["series", "comparisons", "verdicts", "byCwe"]) {
      const of = (name) => results.detectors[0][part].filter(({ measure }) => measure === name);
      const figures = (name) => of(name).filter((one) => one.explainer !== "(chance)" && one.second !== "(chance)");
      const same = part === "verdicts" ? ({ best }) => best : (one) => [one.values, one.low, one.value, one.p];
      expect(figures("hits").map(same), part).toEqual(figures("accuracy").map(same));
    }
    await writeStudy(results, place("measured"));
    expect(readdirSync(place("measured", "charts"))).toContain("own-hits.svg");
    expect(readdirSync(place("measured", "tables"))).toContain("own-hits.tex");
    const failing = (measure) => expect(run("whole", { measures: [measure] })).rejects;
    await failing({ name: "iou", value }).toThrow("a bundled measure's name");
    await failing({ name: "odd", value: () => Number.NaN }).toThrow("the measure odd gives NaN for CWE-");
  });

  it("joins as a detector, whose twin has another seed", async () => {
    const detectors = [{ ...lens, name: "mine", twin: undefined }];
    const [mine] = (await run("mine", { detectors, explainers: ["deeplift"], training: { epochs: 1 }, jobs: 2 }))
      .detectors;
    expect([mine.name, mine.base.settings.seed, mine.twin.settings.seed]).toEqual(["mine", 1, 2]);
    expect(figureOf(mine, "deeplift", "robustness1")).toBe(1);
    await expect(run("mine", { detectors: [lens] })).rejects.toThrow("a bundled detector's name");
  });

  it("works as the example has it", () => {
    const args = [packagePath("examples", "study", "own.mjs"), data, place("example")];
    expect(execFileSync(process.execPath, args, { encoding: "utf8" })).toMatch(/^saliency: accuracy [01]\.\d\d/);
  });
});

it("says in plain words that data has no ground truth", async () => {
  const rows = readFileSync(data, "utf8").split("\n").map(JSON.parse);
  const lone = rows.flatMap(({ before, after, id, ...facts }) =>
    [after, before].map((code, label) => ({ ...facts, id: `${id}-${label}`, code, label })),
  );
  const models = [place("whole", "models", "reveal.safetensors")];
  const results = await run("lone", { models, twins: models, explainers: ["gradcam"] }, written("lone.jsonl", lone));
  expect(results.warnings[0]).toMatch(/^the data does not say which statements are flawed/);
  expect(results.warnings.join()).not.toMatch(/patched|deleted/);
  await writeStudy(whole, place("lone"));
  await writeStudy(results, place("lone"));
  expect(readFileSync(place("lone", "report.html"), "utf8")).not.toMatch(/Patch lines|could not be measured|Figure 4/);
  expect(readdirSync(place("lone", "charts"))).not.toContain("iou.svg");
});

describe("the report", async () => {
  const hostile = "=1+1</pre><script>alert(1)</script>\\input{x}_&%";
  const results = JSON.parse(JSON.stringify(whole).replaceAll(reveal.example.id, JSON.stringify(hostile).slice(1, -1)));
  const [first] = results.detectors;
  first.name = first.example.code = hostile;
  results.detectors.push(...["deepwukong", "devign", "ivdetect"].map((name) => ({ ...first, name })));
  await writeStudy(results, place("report"));
  const read = (...names) => readFileSync(place("report", ...names), "utf8");
  const table = (name) => parse(read(name), { bom: true, columns: true });

  it("keeps users' text as text", () => {
    expect(JSON.parse(read("results.json"))).toEqual(results);
    const page = read("report.html");
    expect(page).not.toMatch(/<script|src=|href="[^#]|url\(http/);
    for (const name of ["Table 1", "Table 2", "Table 4", ...[2, 4, 5, 6, 7].map((number) => `Figure ${number}.`)]) {
      expect(page).toContain(name);
    }
    const series = table("results.csv");
    expect(series).toHaveLength(4 * 20 * reveal.series.length);
    expect(series[19]).toMatchObject({ detector: `'${hostile}`, k: "20", value: String(reveal.series[0].values[19]) });
    expect(table("functions.csv").map((row) => row.function)).toContain(`'${hostile}`);
    expect(read("tables", "iou.tex")).toContain(
      String.raw`\textgreater{}\textbackslash{}input\{x\}\_\&\% & deepwukong`,
    );
  });

  it("has a LaTeX table of each measure and an SVG of each chart, with a band for each line", () => {
    const latex = read("tables", "fidelityMinus.tex");
    const { value } = reveal.verdicts.find((one) => one.measure === "fidelityMinus");
    expect(latex).toContain(
      `\\textbf{${value
        .toFixed(3)
        .replace(/^-(?=0.000)/, "")
        .replace("-", "$-$")}}`,
    );
    expect(latex).toMatch(/^[\n -~]*$/);
    const charts = readdirSync(place("report", "charts")).map((name) => read("charts", name));
    expect([charts.length, read("report.html").match(/<svg/g).length]).toEqual([11, 11]);
    for (const svg of charts) {
      expect(svg.match(/mark-area/g)).toHaveLength(svg.match(/mark-line/g).length);
      expect(svg).toMatch(/role-legend-label.*deeplift/);
    }
  });

  it("gives every statement's score, and the figures of each CWE", () => {
    const { id, statements, explanations } = first.functions[0];
    const { scores, top } = explanations.find(({ explainer }) => explainer === "deeplift");
    const own = table("statements.csv").filter(
      (row) => row.detector === "devign" && row.explainer === "deeplift" && row.function.endsWith(id),
    );
    expect(own).toHaveLength(statements);
    expect(own[0]).toMatchObject({ node: String(top.base[0]), score: String(scores[top.base[0]]), rank: "1" });
    const cwes = table("by-cwe.csv").filter(
      (row) => `${row.detector} ${row.explainer} ${row.measure} ${row.sample}` === "devign deeplift iou full",
    );
    expect(cwes.length).toBeGreaterThan(1);
    expect(cwes.reduce((sum, row) => sum + row.value * row.functions, 0) / 4).toBeCloseTo(
      figureOf(reveal, "deeplift", "iou"),
      5,
    );
  });

  it("prints whole on a page of A4", async ({ skip }) => {
    if (!BROWSER) skip(NO_BROWSER);
    const browser = await chromium.launch({ executablePath: BROWSER });
    onTestFinished(() => browser.close());
    const page = await browser.newPage({ offline: true, viewport: { width: 680, height: 900 } });
    await page.emulateMedia({ media: "print" });
    await page.goto(pathToFileURL(place("report", "report.html")).href);
    const lost = await page.$$eval("svg, table, pre", (parts) =>
      parts
        .filter((part) => !part.checkVisibility() || part.getBoundingClientRect().right > 681 || part.scrollWidth > 681)
        .map((part) => part.textContent.slice(0, 40)),
    );
    expect(lost).toEqual([]);
  });
});

describe("the command", () => {
  it("studies lens with its own explainer, in shards", () => {
    const args = [
      "study",
      data,
      "--output",
      "cli",
      "--preset",
      "quick",
      "--detectors",
      "lens",
      "--explainers",
      "lens,gradcam",
    ];
    const more = [...args, "--functions", "2", "--threshold", "0", "--jobs", "1"];
    expect(runCli([...more, "--shard", "1/2"], place()).stderr).toContain("shard 1 of 2 is done");
    expect(runCli(more, place())).toMatchObject({ status: 0, stdout: "" });
    const [{ base, twin, explainers }] = JSON.parse(readFileSync(place("cli", "results.json"), "utf8")).detectors;
    for (const key of ["seed", "width", "steps"]) expect(twin.settings[key]).not.toBe(base.settings[key]);
    expect(explainers.map(({ name }) => name)).toEqual(["lens", "gradcam", "random", "degree", "longest", "slice"]);
  });

  it("names the cause of bad input", () => {
    const failing = (...args) => runCli(["study", ...args], place());
    expectError(failing(data), /give --output/);
    expectError(failing(data, "--output", "bad", "--shard", "3/2"), /I from 1 to N/);
    expectError(failing(data, "--output", "bad", "--k", "101"), /"k" must be a whole number from 1 to 100/);
    expectError(failing(data, "--output", "bad", "--seeds", "2", "--vary", "modle"), /one of sample, model, explainer/);
    expectError(failing(data, "--output", "bad", "--detectors", "devign,nope"), /no detector named "nope"/);
    expectError(failing(data, "--output", "bad", "--explainers", "nope"), /no explainer named "nope"/);
    expectError(failing(data, "--output", "bad", "--detectors", "devign", "--model", "lens"), /the study has no lens/);
    expectError(failing(written("untested.jsonl", exampleRows().slice(0, 4)), "--output", "bad"), /"split": "test"/);
  });
});

it("has an example data set that its generator makes", () => {
  execFileSync(process.execPath, [packagePath("examples", "study", "generate.mjs"), place("again.gz")]);
  expect(
    gunzipSync(readFileSync(place("again.gz")))
      .toString()
      .trim()
      .split("\n"),
  ).toEqual(exampleRows());
});
