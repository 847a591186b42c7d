// Usage: npx tsx bench/study-juliet.ts JULIET_C OUTPUT [JOBS]
// The published study of explainers on Juliet's held-out families. Run it again to resume.

import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { withStages } from "../src/cli/stages.js";
import { importData, study, writeStudy } from "../src/index.js";

/** Flaws with a cause apart from their harm, so that there is a path to find. */
const CWES = [369, 415, 416, 476, 690];

const [suite, output, jobs] = process.argv.slice(2);
const cases = join(suite ?? "", "testcases");
if (!output || !existsSync(cases)) {
  console.error("usage: npx tsx bench/study-juliet.ts JULIET_C OUTPUT [JOBS], where JULIET_C holds testcases/");
  process.exit(2);
}
const folders = CWES.map((cwe) => {
  const folder = readdirSync(cases).find((name) => name.startsWith(`CWE${cwe}_`));
  if (!folder) throw new Error(`${cases} has no folder for CWE-${cwe}`);
  return join(cases, folder);
});
const data = join(output, "data");
await importData(folders, { output: data });
const results = await withStages((onProgress) =>
  study(data, {
    output,
    explainers: ["all"],
    seeds: 3,
    vary: ["sample", "model", "explainer"],
    functions: 20,
    pgFunctions: 60,
    training: { width: 16, hidden: 32, embedding: 16, embeddingEpochs: 3, epochs: 10, rate: 0.003, rateDecay: 0.9 },
    detectorSettings: { deepwukong: { width: 24, epochs: 16, batch: 32, rate: 0.007, rateDecay: 0.95 } },
    jobs: jobs === undefined ? undefined : Number(jobs),
    cache: join(output, "cache"),
    onProgress,
  }),
);
if (results) await writeStudy(results, output);
console.log(`wrote ${join(output, "report.html")}`);
