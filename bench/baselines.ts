// Scores a data set's test rows without a model, as a table for `vulnlens evaluate --predictions`.
//   npx tsx bench/baselines.ts facts|flawfinder DATA > scores.csv
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Language } from "../src/code/source/syntax.js";
import { openDataset } from "../src/data/dataset.js";
import { languageOf } from "../src/data/rows.js";
import { tracedIn } from "../src/learning/features/traced.js";
import { graphOfCode } from "../src/learning/training/corpus/examples.js";

interface Sample {
  readonly id: string;
  readonly code: string;
  readonly language: Language | "header";
}

/** The sum of its hazards' scores. */
async function byFacts(samples: readonly Sample[]): Promise<number[]> {
  const scores: number[] = [];
  for (const { code, language } of samples) {
    const graph = await graphOfCode(code, language);
    const hazards = typeof graph === "string" ? [] : tracedIn(graph.source).hazards;
    scores.push(hazards.reduce((sum, { score }) => sum + score, 0));
  }
  return scores;
}

/** The sum of the levels of its hits. */
function byFlawfinder(samples: readonly Sample[]): number[] {
  const folder = mkdtempSync(join(tmpdir(), "vulnlens-"));
  try {
    for (const [at, { code }] of samples.entries()) writeFileSync(join(folder, `${at}.c`), code);
    const hits = execFileSync("flawfinder", ["--singleline", "--dataonly", "--quiet", folder], {
      encoding: "utf8",
      maxBuffer: 2 ** 30,
    });
    const scores = samples.map(() => 0);
    for (const [, at, level] of hits.matchAll(/(\d+)\.c:\d+:\s+\[(\d)\]/g)) scores[Number(at)] += Number(level);
    return scores;
  } finally {
    rmSync(folder, { recursive: true });
  }
}

const [tool, data] = process.argv.slice(2);
const samples: Sample[] = [];
for await (const row of (await openDataset(data)).rows()) {
  const sides = row.role === "pair" ? { ":before": row.before, ":after": row.after } : { "": row.code };
  if (row.split !== "test") continue;
  for (const [side, code] of Object.entries(sides))
    samples.push({ id: row.id + side, code, language: languageOf(row) });
}
const scores = tool === "facts" ? await byFacts(samples) : byFlawfinder(samples);
console.log(["id,score", ...samples.map(({ id }, at) => `"${id.replaceAll('"', '""')}",${scores[at]}`)].join("\n"));
