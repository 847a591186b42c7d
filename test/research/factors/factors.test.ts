import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, it } from "vitest";
import { Journal } from "../../../src/base/journal.js";
import { ranking } from "../../../src/report/factors/charts.js";
import { writeFactors } from "../../../src/report/factors/write.js";
import { type FactorsOptions, factors } from "../../../src/research/factors/factors.js";
import type { FactorsResults } from "../../../src/research/factors/results.js";
import type { ConstructFactors } from "../../../src/research/factors/syntax/masking.js";
import { freshFolder, plantedRows, SMALL, writeRows } from "./planted.js";

const rare = { code: "void g(void) { h(); }", label: 1, cwe: ["cwe077"], split: "train" };
const data = writeRows("<b>planted", [...plantedRows(), rare]);
const output = freshFolder();
const run = (changes: Partial<FactorsOptions> = {}, paths = [data]) =>
  factors(paths, { output, preset: "quick", parts: ["constructs"], settings: SMALL, ...changes });

let results: FactorsResults;
let found: ConstructFactors;
beforeAll(async () => {
  results = await run();
  found = results.datasets[0].constructs as ConstructFactors;
});

describe("planted constructs", () => {
  it("are learnt from the paths, and cannot be from the words", () => {
    const f1 = Object.fromEntries(found.classifiers.map((one) => [one.name, one.f1]));
    expect(f1.TextCNN).toBeGreaterThan(0.9);
    expect(f1["TextCNN without contexts"]).toBeLessThan(0.6);
  });

  it.each(["shap", "meanCentroid"] as const)("rank first by %s", (method) => {
    expect(ranking(found.cwes["CWE-22"].constructs, method)[0]).toBe("call");
    // Most paths turn at `block_content`, whose loss upsets any class.
    expect(ranking(found.cwes["CWE-23"].constructs, method).find((name) => name !== "block_content")).toBe("decl");
    expect(ranking(found.cwes["CWE-22"].groups, method)[0]).toBe("expression");
  });

  it("outrank constructs with more paths, so counting paths gives another order", () => {
    expect(found.pathCountAgreement).toBeLessThan(0.5);
  });

  it("leave a leaf with no part as a branch node, and a large one anywhere on the path", async () => {
    expect(found.overall.constructs.map(({ name }) => name)).not.toContain("name");
    const { datasets } = await run({ output: freshFolder(), mask: "anywhere" });
    expect(ranking(datasets[0].constructs?.overall.constructs ?? [], "meanCentroid").slice(0, 3)).toContain("name");
  });
});

it("names a CWE with too few functions, and does not rank it", () => {
  expect(found.leftOut).toEqual([{ cwe: "CWE-77", functions: 1, reason: "too few" }]);
  expect(results.similarity[0].items.map(({ cwe }) => cwe)).toEqual(["CWE-22", "CWE-23"]);
  expect(results.warnings).toContain("<b>planted: left out for too few functions: CWE-77");
});

it("warns of a CWE that the classifier cannot recognise, and neither ranks nor compares it", async () => {
  // A rare CWE with the code of a common one.
  const rows = plantedRows().map((row, at) =>
    row.cwe?.[0] === "CWE-22" && at % 5 === 0 ? { ...row, cwe: ["CWE-36"] } : row,
  );
  const folder = freshFolder();
  const mixed = await run({ output: folder, settings: { ...SMALL, leastTraining: 5, leastExplained: 5 } }, [
    writeRows("mixed", rows),
  ]);
  expect(mixed.warnings).toContain(
    "mixed: not ranked or compared, as TextCNN misnames most of their functions: CWE-36",
  );
  expect(mixed.similarity[0].items.map(({ cwe }) => cwe).sort()).toEqual(["CWE-22", "CWE-23"]);
  await writeFactors(mixed, folder);
  const page = readFileSync(join(folder, "report.html"), "utf8");
  expect(page).toMatch(/CWE-36 absolute path traversal<\/a><\/th><th[^>]*><strong[^>]*>No ranking/);
  expect(page).toMatch(/CWE-22 path traversal<\/a><\/th><th[^>]*>call/);
  expect(page).toContain(`>${mixed.similarity[0].distances[0][1].toFixed(2)}</text>`);
  expect(page).toContain("a declaration used as a statement");
});

it("names the CWEs of the user's groups that have no profile", async () => {
  const groups = { mine: [22, 23, 77] };
  expect((await run({ groups })).warnings.at(-1)).toMatch(/no profile and were not compared: CWE-77$/);
  const limited = await run({ groups, output: freshFolder(), settings: { ...SMALL, epochs: 1, cwes: 1 } });
  expect(limited.warnings.at(-1)).toMatch(/CWE-23, CWE-77; to profile more CWEs, raise --cwes/);
});

it("drops held-out functions that share a group or their tokens with a training one", async () => {
  const rows = plantedRows().map((row, at) => ({ ...row, group: `g${at}` }));
  const leaks = [
    { ...rows[2], code: `${rows[2].code} // again`, group: "new", split: "test" },
    { ...rare, group: "g3", split: "test" },
  ];
  const options = { output: freshFolder(), settings: { ...SMALL, epochs: 1 } };
  const { datasets, warnings } = await run(options, [writeRows("leaky", [...rows, ...leaks])]);
  expect(datasets[0].constructs?.data).toMatchObject({ test: found.data.test, copies: 1 });
  expect(warnings[0]).toMatch(/^leaky: 2 held-out functions were dropped/);
});

it("goes on after a kill, to the same results", async () => {
  const folder = freshFolder();
  const onProgress = ({ stage }: { stage: string }) => {
    if (stage.includes("training Transformer")) throw new Error("killed");
  };
  await expect(run({ output: folder, onProgress })).rejects.toThrow("killed");
  const journal = join(folder, "work", readdirSync(join(folder, "work"))[0]);
  writeFileSync(journal, `${readFileSync(journal, "utf8")}{"key":"cut sh`);
  const stages = new Set<string>();
  expect(await run({ output: folder, onProgress: ({ stage }) => stages.add(stage.split(", ")[1]) })).toEqual(results);
  expect(stages).toContain("training Transformer");
  expect(stages).not.toContain("training TextCNN");
  expect(stages).not.toContain("training GraphCodeVec");
});

it("refuses to mix runs", async () => {
  await expect(run({ seed: 2 })).rejects.toThrow(/differs in its seed/);
  await expect(run({ preset: "standard" })).rejects.toThrow(/differs in its preset/);
  await expect(run({ mask: "anywhere" })).rejects.toThrow(/differs in its mask/);
  await expect(run({ settings: { ...SMALL, width: 9 } })).rejects.toThrow(/differs in its width/);
  await expect(run({}, [writeRows("<b>planted", plantedRows())])).rejects.toThrow(/differs in its rows/);
  const other = freshFolder();
  await Journal.open(other, "study");
  await expect(run({ output: other })).rejects.toThrow(/differs in its command/);
});

it("refuses bad input before any work", async () => {
  await expect(run({}, [data, data])).rejects.toThrow(/two data sets are named/);
  await expect(run({}, [writeRows("bare", [{ ...rare, cwe: ["NVD-CWE-Other"] }])])).rejects.toThrow(/has a CWE/);
  await expect(run({}, [writeRows("thin", [rare])])).rejects.toThrow(/no CWE has the 15 vulnerable/);
  await expect(run({ parts: ["all" as never] })).rejects.toThrow(/no part named "all"/);
  await expect(run({ settings: { trees: 0 } })).rejects.toThrow(/trees/);
});

it("retrains with a control, even where a mask leaves no path", async () => {
  const { datasets } = await run({ output: freshFolder(), parts: ["retraining"], mask: "anywhere" });
  const { control, constructs } = datasets[0].retraining ?? expect.fail();
  expect(control.predDiff).toBeGreaterThan(0);
  expect(control.fromControl).toBe(0);
  expect(constructs.map(({ name }) => name)).toEqual(expect.arrayContaining(["name", "call"]));
  for (const { fromControl } of constructs) expect(fromControl).toBeGreaterThan(0);
});

it("adds parts to a folder, and reports them all in one page where names stay text", async () => {
  const groups = { "<i>mine": [22, "cwe-23"] };
  const all = await run({ parts: ["detectors", "retraining"], groups });
  expect(all.datasets[0].constructs).toEqual(found);
  const profiles = all.datasets[0].detectors?.detectors ?? [];
  expect(profiles.map(({ name }) => name)).toEqual(["lens", "devign", "reveal", "ivdetect", "deepwukong"]);
  expect(all.datasets[0].detectors?.heldOut).toBe(20);
  for (const { overall } of profiles)
    expect(overall.groups.find(({ name }) => name === "name")?.shap).toBeGreaterThan(0);
  expect(all.similarity[0].items[0].group).toBe("<i>mine");

  await writeFactors(all, output);
  expect(JSON.parse(readFileSync(join(output, "results.json"), "utf8"))).toEqual({ ...all, schemaVersion: 1 });
  const page = readFileSync(join(output, "report.html"), "utf8");
  for (const part of ["Table 2", "Retraining the embedding", "The bundled detectors", "average linkage", "<svg"]) {
    expect(page).toContain(part);
  }
  expect(page).not.toMatch(/<b>planted|<i>mine|<script|NaN/);
});
