// Measures how many of a list of Java CVEs a scan finds, and how many of those their fixes clear. See --help.
import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Command } from "commander";
import { UserError } from "../src/base/errors.js";
import { nameList, positiveInteger } from "../src/cli/options.js";
import { threatsOption } from "../src/cli/threats.js";
import { groupBy } from "../src/learning/metrics/groups.js";
import type { Threat } from "../src/scan/types.js";
import { hitsIn, leftIn } from "./java-clearing.js";
import { type Lines, REPOSITORIES_HELP, readList, type Scanned, scanCommit, scanFolder } from "./java-projects.js";

interface Cve {
  readonly repo: string;
  readonly cve: string;
  readonly cwe: string;
  readonly vulnerable: string;
  readonly fixed: string;
  /** The folder to scan. */
  readonly root: string;
  /** Those that the fix changed, as they stood before it. */
  readonly methods: readonly Lines[];
  /** Whether that tool found it in published results. Null if they leave it out. */
  readonly codeql: boolean | null;
  readonly iris: boolean | null;
}

interface Row extends Cve {
  readonly outcome: "missed" | "found" | "cleared" | "failed";
  readonly note: string;
}

const program = new Command("npx tsx bench/java-cves.ts")
  .argument("<list>", "the CVEs, as JSON Lines")
  .argument("<repositories>", `${REPOSITORIES_HELP}, or with ready trees as CVE/vulnerable and CVE/fixed`)
  .option("--only <names>", "only the CVEs whose id or repository holds one of these", nameList)
  .addOption(threatsOption())
  .option("--jobs <n>", "the most threads to use", positiveInteger)
  .option("--output <file>", "a row for each CVE")
  .parse();
const { only, threats, jobs, output } = program.opts<{
  only?: string[];
  threats?: Threat[];
  jobs?: number;
  output?: string;
}>();
const [list, folder] = program.args;

function scanSide(cve: Cve, side: "vulnerable" | "fixed"): Promise<Scanned> {
  const ready = join(folder, cve.cve, side);
  return existsSync(ready)
    ? scanFolder(ready, cve.root, { threats, jobs })
    : scanCommit(folder, { repo: cve.repo, commit: cve[side], part: cve.root }, { threats, jobs });
}

async function judge(cve: Cve): Promise<Row> {
  const vulnerable = await scanSide(cve, "vulnerable");
  const hits = hitsIn(vulnerable, cve.cwe, cve.methods);
  const total = vulnerable.functions.flatMap(({ findings }) => findings).length;
  const note = `${hits.length} of ${total} findings`;
  if (hits.length === 0) return { ...cve, outcome: "missed", note };
  const fixed = await scanSide(cve, "fixed");
  const left = leftIn(fixed, vulnerable, cve.cwe, cve.methods);
  // A finding that goes with its function's analysis is not cleared.
  const lost = fixed.skipped.filter(({ path }) => hits.some(({ steps }) => steps.some((step) => step.path === path)));
  const places = [
    ...left.map(({ owner, line }) => `${owner.path}:${line}`),
    ...lost.map(({ path }) => `${path}, skipped`),
  ];
  if (places.length === 0) return { ...cve, outcome: "cleared", note };
  return { ...cve, outcome: "found", note: `${note}; ${places.length} left, first at ${places[0]}` };
}

function tallyOf(rows: readonly Row[]): Record<string, number> {
  const count = (holds: (row: Row) => unknown): number => rows.filter(holds).length;
  return {
    CVEs: rows.length,
    found: count(({ outcome }) => outcome === "found" || outcome === "cleared"),
    cleared: count(({ outcome }) => outcome === "cleared"),
    failed: count(({ outcome }) => outcome === "failed"),
    CodeQL: count(({ codeql }) => codeql),
    IRIS: count(({ iris }) => iris),
    "no peer's result": count(({ codeql, iris }) => codeql === null && iris === null),
  };
}

const chosen = readList<Cve>(list).filter(
  ({ cve, repo }) => only?.some((name) => `${cve} ${repo}`.includes(name)) ?? true,
);
if (chosen.length === 0) program.error("no CVE of the list is chosen");
const rows: Row[] = [];
for (const cve of chosen) {
  const row = await judge(cve).catch((error): Row => {
    if (error instanceof UserError) return { ...cve, outcome: "failed", note: error.message };
    throw error;
  });
  rows.push(row);
  console.log(`${row.outcome.padEnd(8)}${cve.cve.padEnd(18)}${cve.cwe.padEnd(8)}${cve.repo}: ${row.note}`);
}
if (output) writeFileSync(output, rows.map((row) => `${JSON.stringify(row)}\n`).join(""));
const groups = [...[...groupBy(rows, ({ cwe }) => cwe)].sort(), ["all", rows] as const];
console.table(Object.fromEntries(groups.map(([name, its]) => [name, tallyOf(its)])));
if (rows.some(({ outcome }) => outcome === "failed")) process.exitCode = 1;
