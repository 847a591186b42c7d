// Measures a scan on the flawed endpoints of deliberately vulnerable applications, and on their safe twins. See --help.
import { Command } from "commander";
import { packagePath } from "../src/base/package.js";
import { positiveInteger } from "../src/cli/options.js";
import { groupBy } from "../src/learning/metrics/groups.js";
import { findingsOf, isWithin, REPOSITORIES_HELP, readList, type Scanned, scanCommit } from "./java-projects.js";

/** Model-labelled, by reading each application and not its findings. */
interface Endpoint {
  readonly repo: string;
  readonly commit: string;
  readonly path: string;
  readonly function: string;
  readonly cwe: string;
  readonly isFlawed: boolean;
}

const program = new Command("npx tsx bench/java-endpoints.ts")
  .argument("<repositories>", REPOSITORIES_HELP)
  .option("--list <file>", "the endpoints", packagePath("bench", "verdicts", "java-endpoints.jsonl"))
  .option("--jobs <n>", "the most threads to use", positiveInteger)
  .parse();
const { list, jobs } = program.opts<{ list: string; jobs?: number }>();

/** A finding of its weakness is in it, or has a step in it. */
function isFlagged(endpoint: Endpoint, scanned: Scanned): boolean {
  const own = scanned.functions.filter(
    ({ path, name }) => path === endpoint.path && name.replace(/.*\./, "") === endpoint.function,
  );
  if (own.length !== 1) program.error(`${endpoint.path} has ${own.length} functions named ${endpoint.function}`);
  return findingsOf(scanned, endpoint.cwe).some(
    ({ owner, steps }) => owner === own[0] || steps.some((step) => isWithin(step, own[0])),
  );
}

const rows: (Endpoint & { isFlagged: boolean })[] = [];
for (const endpoints of groupBy(readList<Endpoint>(list), ({ repo, commit }) => `${repo} ${commit}`).values()) {
  const scanned = await scanCommit(program.args[0], { ...endpoints[0], part: "src/main" }, { jobs, all: true });
  rows.push(...endpoints.map((endpoint) => ({ ...endpoint, isFlagged: isFlagged(endpoint, scanned) })));
}
for (const row of rows.filter(({ isFlawed, isFlagged }) => isFlawed !== isFlagged))
  console.log(`${row.isFlawed ? "missed " : "flagged"} ${row.cwe.padEnd(8)}${row.path} ${row.function}`);
const groups = [...groupBy(rows, ({ repo }) => repo), ["all", rows] as const];
const tallies = groups.map(([name, its]) => {
  const [flawed, safe] = [true, false].map((side) => its.filter(({ isFlawed }) => isFlawed === side));
  const [found, flagged] = [flawed, safe].map((side) => side.filter(({ isFlagged }) => isFlagged).length);
  return [name, { flawed: flawed.length, found, "safe twins": safe.length, flagged }];
});
console.table(Object.fromEntries(tallies));
