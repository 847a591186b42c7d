// The record of how v1/ was written: node test/formats/make-v1.mjs DIST, where DIST is the build of commit 037bcb8.
import { spawnSync } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { gunzipSync } from "node:zlib";

const dist = resolve(process.argv[2]);
const vulnlens = await import(pathToFileURL(join(dist, "index.js")));
const frozen = fileURLToPath(new URL("v1", import.meta.url));
const examples = gunzipSync(readFileSync(new URL("../../examples/study/pairs.jsonl.gz", import.meta.url)));
// Outside any repository, so that no path depends on where the checkout is.
const scratch = mkdtempSync(join(tmpdir(), "vulnlens-"));
cpSync(join(frozen, "project"), join(scratch, "project"), { recursive: true });
process.chdir(scratch);
for (const folder of ["models", "checkpoints", "reports"]) mkdirSync(folder);

function cli(line, cwd = ".") {
  const env = { ...process.env, VULNLENS_CACHE: join(scratch, "cache") };
  const { status, stderr } = spawnSync(process.execPath, [join(dist, "cli.js"), ...line.split(" ")], { cwd, env });
  if (status > 1) throw new Error(`${line}: ${stderr}`);
}
const writeLines = (path, rows) => writeFileSync(path, rows.map((row) => `${JSON.stringify(row)}\n`).join(""));
const parseLines = (text) => text.toString().trim().split("\n").map(JSON.parse);
const expected = { models: {}, checkpoints: {} };

const pairs = parseLines(examples).filter(({ id }) => /^CWE-(22|416)-[1-5]$/.test(id));
const lone = { id: "lone", split: "train", language: "c", label: 1, flawLines: [3], cwe: ["CWE-415"] };
writeLines("pairs.jsonl", [...pairs, { ...lone, code: "void drop(char *p) {\n  free(p);\n  free(p);\n}" }]);
cli("data import pairs.jsonl --output data");
await vulnlens.exportDataset("data", { output: "export.jsonl", splits: ["test"] });

const graphs = [];
for (const { before, after, language } of parseLines(readFileSync("data/test.jsonl"))) {
  for (const code of [before, after]) {
    graphs.push(vulnlens.buildGraph((await vulnlens.parseSource(code, language)).functions[0]));
  }
}
const scoresOf = (model) => model.assess(graphs).map(({ score }) => score);

const small = { width: 4, epochs: 3, rate: 0.02, vocabulary: 48, batch: 4 };
const words = { ...small, embedding: 4, embeddingEpochs: 1 };
const tuning = { from: "models/facts-1.safetensors", settings: { epochs: 3, rate: 0.01 } };
const runs = {
  "facts-1": { settings: { ...small, vocabulary: 200, epochs: 10, patience: 10 } },
  "tokens-1": { settings: { ...small, facts: false } },
  "joint-1": { detector: "devign", settings: { ...words, steps: 1 } },
  "property-1": { detector: "reveal", settings: { ...words, steps: 1, hidden: 8 } },
  "views-1": { detector: "ivdetect", settings: words },
  "dependence-1": { detector: "deepwukong", settings: { ...words, hidden: 8, blocks: 1 } },
  "slices-1": { detector: "deepwukong", settings: { ...words, hidden: 8, blocks: 1, slices: true } },
  "fine-tuned": tuning,
};
for (const [name, options] of Object.entries(runs)) {
  const output = `models/${name}.safetensors`;
  const { history } = await vulnlens.train(["data"], { ...options, output, jobs: 1 });
  const model = await vulnlens.loadModel(output);
  const { hash, thresholds, description } = model;
  const terms = Buffer.from(description.vocabulary, "base64").length / 4;
  expected.models[name] = { detector: model.name, hash, thresholds, terms, scores: scoresOf(model) };
  expected.data = description.data[0];
  if (!["tokens-1", "property-1", "fine-tuned"].includes(name)) continue;
  const onEpoch = ({ epoch }, stage) => {
    if (epoch === 2 && stage === "network") throw new Error("stop");
  };
  const stopped = { ...options, output: `checkpoints/${name}.safetensors`, jobs: 1, onEpoch };
  await vulnlens.train(["data"], stopped).catch((error) => error.message === "stop" || Promise.reject(error));
  expected.checkpoints[name] = { options, losses: history.map(({ loss }) => loss) };
}

cli("train-explainer data --model models/tokens-1.safetensors --preset quick");
const model = await vulnlens.loadModel("models/tokens-1.safetensors");
const subject = { graph: graphs[0], encoded: model.encoder.encode(graphs[0]) };
expected.pgexplainer = Array.from((await vulnlens.explainerNamed("pgexplainer")).explain(model, subject).scores);

const figuresOf = ({ detectors: [{ series }] }) =>
  Object.fromEntries(series.map(({ explainer, measure, values }) => [`${explainer} ${measure}`, values[19]]));
const options = { preset: "quick", settings: { threshold: 0 }, jobs: 1 };
const own = { ...options, models: ["models/joint-1.safetensors"], explainers: ["gradcam"] };
await vulnlens.study("data", { ...own, output: "study", shard: { index: 1, count: 2 } });
cpSync("study", "finished", { recursive: true });
expected.study = { options: own, figures: figuresOf(await vulnlens.study("data", { ...own, output: "finished" })) };

await vulnlens.exportStudy("data", { ...options, output: "graphs.jsonl" });
const [, ...exported] = parseLines(readFileSync("graphs.jsonl"));
writeLines("explanations.jsonl", [
  { format: "vulnlens-explanations", schemaVersion: 1, study: exported[0].study },
  ...exported
    .filter(({ split }) => split === "test")
    .map(({ id, label, order, nodeTokens }) => ({
      detector: "outside",
      id,
      score: label,
      ...(order !== undefined && { explainer: "tokens", scores: nodeTokens.map(({ length }) => length) }),
    })),
]);
const outside = { preset: "quick", detectors: ["outside"], explanations: ["explanations.jsonl"] };
expected.outside = figuresOf(await vulnlens.study("data", { ...outside, output: "outside" }));

const scan = "scan src --no-config --library library.json --threshold 0.5";
cli(`${scan} --write-baseline baseline.json`, "project");
cli(`${scan} --format json --output ../reports/whole.json`, "project");
for (const at of [1, 2]) cli(`${scan} --shard ${at}/2 --format json --output ../reports/shard-${at}.json`, "project");

writeFileSync("expected.json", `${JSON.stringify(expected, null, 1)}\n`);
const folders = ["checkpoints", "data", "models", "project", "reports", "study"];
for (const name of [...folders, "expected.json", "explanations.jsonl", "export.jsonl"]) {
  rmSync(join(frozen, name), { recursive: true, force: true });
  cpSync(name, join(frozen, name), { recursive: true });
}
process.chdir(frozen);
rmSync(scratch, { recursive: true });
