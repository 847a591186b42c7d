import { copyFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { packagePath } from "../../src/base/package.js";
import { EXPLAINER_NAMES, GENERAL_EXPLAINERS, PAPER_EXPLAINERS } from "../../src/learning/explainers/registry.js";
import { trainExplainer } from "../../src/learning/training/train-explainer.js";
import { explainAsHtml } from "../../src/report/explain/html.js";
import { explainAsText } from "../../src/report/explain/text.js";
import { explainSource } from "../../src/scan/explain/explain.js";
import type { ExplainResult } from "../../src/scan/explain/types.js";
import { scanSource } from "../../src/scan/scan.js";
import { expectError, runCli } from "../support/cli.js";
import { plantedData } from "../support/planted.js";
import { makeTree } from "../support/tree.js";

const CODE = `void empty(void) {}
int take(char *in, int n) {
  char b[8];
  puts("<script>alert(1)</script>\u001b[2J");
  if (n > 8)
    n = n * 2;
  memcpy(b, in, n);
  return b[n];
}
`;

function withModel(files: Record<string, string> = {}) {
  const root = makeTree({ "a.c": CODE, ...files });
  copyFileSync(packagePath("models", "lens.safetensors"), join(root, "m.safetensors"));
  return root;
}

test("all explainers rank every statement, and the JSON has their agreement", () => {
  const run = runCli(["explain", "a.c", "--explainer", "all", "--format", "json"], withModel());
  expect(run).toMatchObject({ status: 0, stderr: "" });
  const {
    schemaVersion,
    functions: [empty, take],
  }: ExplainResult = JSON.parse(run.stdout);
  expect(schemaVersion).toBe(1);
  expect(empty.agreement).toBeUndefined();
  expect(empty.explanations[0]).toMatchObject({ statements: [], note: expect.stringContaining("no explanation") });
  expect(take).toMatchObject({ path: "a.c", name: "take", startLine: 2, endLine: 9 });
  expect(take.explanations.map(({ explainer }) => explainer)).toEqual([
    "lens",
    ...PAPER_EXPLAINERS,
    "counterfactual",
    ...GENERAL_EXPLAINERS,
  ]);
  const ranked = take.explanations.filter(({ statements }) => statements.length > 0);
  expect(ranked.length).toBeGreaterThan(6);
  for (const { statements } of ranked) expect(statements.map(({ line }) => line).sort()).toEqual([3, 4, 5, 6, 7, 8]);
  const [first, ...tops] = ranked.map(({ statements }) => statements.slice(0, 2).map(({ node }) => node));
  expect(take.agreement?.dice[0]).toEqual([1, ...tops.map((top) => top.filter((id) => first.includes(id)).length / 2)]);
  expect(take.agreement?.chance).toBe(2 / 6);
});

// A finding's steps would lead the statements of a scan, so the threshold lets there be none.
test.each(EXPLAINER_NAMES)("scan and explain agree under %s", async (explainer) => {
  const [explained] = (await explainSource(CODE, "c", { explainer, function: "take" })).functions;
  const { functions } = await scanSource(CODE, "c", { explainer, all: true, threshold: 1 });
  expect(functions.find(({ name }) => name === "take")).toMatchObject({
    score: explained.score,
    statements: explained.explanations[0].statements,
  });
});

test("source stays text in the terminal and on the page, whatever its line ends", async () => {
  const result = await explainSource(CODE, "c", {
    explainer: ["deeplift", "gnn-lrp"],
    function: "take",
    path: "<b>.c",
  });
  const [text, page] = [explainAsText(result, CODE), explainAsHtml(result, CODE)];
  expect(text).toMatch(/^lift {2}lrp$/m);
  expect(text).toMatch(/^ +[12.] +[12.] +7 \| {3}memcpy\(b, in, n\);$/m);
  expect(text).toMatch(/mean Dice [\d.]+, against 0\.33 by chance/);
  expect(text + page).not.toContain("\u001b");
  expect(page).toContain("&#60;script&#62;");
  expect(page).not.toMatch(/<script|<b>|src=|https?:/);
  expect(explainAsText(result, CODE.replaceAll("\n", "\r\n"))).toBe(text);
});

test("a model's PGExplainer is left out of all, refused alone, and used once it is trained", () => {
  const root = withModel({ "data.jsonl": plantedData(6) });
  const explain = (...more: string[]) =>
    runCli(["explain", "a.c", "--model", "m.safetensors", "--preset", "quick", ...more], root);
  expect(explain("--explainer", "all")).toMatchObject({
    status: 0,
    stderr: expect.stringMatching(/^vulnlens: left out pgexplainer: .*\n$/),
  });
  expectError(explain("--explainer", "pgexplainer"), /train-explainer DATA --model m\.safetensors/);
  const trained = runCli(["train-explainer", "data.jsonl", "--model", "m.safetensors", "--preset", "quick"], root);
  expect(trained.stdout).toBe("Trained on 6 functions, and wrote m.pgexplainer.safetensors\n");
  expect(explain("--explainer", "pgexplainer", "--format", "html", "--output", "a.html")).toMatchObject({
    status: 0,
    stdout: "",
  });
  expect(readFileSync(join(root, "a.html"), "utf8")).toContain("rank top first");
});

test("PGExplainer learns from the training split alone", async () => {
  const rows = plantedData(6).trimEnd().split("\n");
  const root = withModel({
    "all.jsonl": rows.toReversed().slice(0, -6).concat(rows.slice(0, 6)).join("\n"),
    "train.jsonl": rows.slice(0, 6).join("\n"),
    "held.jsonl": rows.slice(6).join("\n"),
  });
  const bytesFrom = async (data: string) =>
    readFileSync(
      (await trainExplainer(join(root, data), { model: join(root, "m.safetensors"), preset: "quick" })).path,
    );
  expect((await bytesFrom("all.jsonl")).equals(await bytesFrom("train.jsonl"))).toBe(true);
  await expect(bytesFrom("held.jsonl")).rejects.toThrow("the training split has no vulnerable function");
});

test.each([
  [["missing.c"], /missing\.c: cannot be read/],
  [["a.c", "--function", "other"], /no function other; it has empty, take/],
  [["a.c", "--explainer", "best"], /gnnexplainer/],
  [["a.c", "--output", "a.c"], /name of a source file/],
])("explain %j is refused", (args, cause) => {
  expectError(runCli(["explain", ...args], withModel()), cause);
});
