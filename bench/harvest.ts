/** Harvests the judge's data set from many repositories: a file of hazards for each, which is not made twice. */
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Command } from "commander";
import { nameList } from "../src/cli/options.js";
import { readFixList } from "../src/data/mine/fix-list.js";
import { groupBy } from "../src/learning/metrics/groups.js";
import { harvest, type Verdict } from "../src/scan/harvest/harvest.js";
import { REPOSITORIES_HELP, readList } from "./java-projects.js";
import { cloneOf } from "./repositories.js";

const program = new Command("npx tsx bench/harvest.ts")
  .argument("<repositories>", REPOSITORIES_HELP)
  .argument("<output>", "a folder")
  .option("--fixes <list>")
  .option("--split <names>", "only these splits of the fixes", nameList, ["train", "valid"])
  .option("--verdicts <files...>", "findings that were read, as in bench/verdicts")
  .option("--repo <names>", "only these repositories, in this order", nameList)
  .option("--before <date>", "hazards have lasted if they are in the last commit before this", "2023-07-01")
  .parse();
const flags = program.opts<{ fixes?: string; split: string[]; verdicts?: string[]; repo?: string[]; before: string }>();
const [folder, output] = program.args;

const listed = flags.fixes ? await readFixList(flags.fixes) : [];
const fixes = groupBy(
  listed.filter(({ split = "" }) => flags.split.includes(split)),
  ({ repo = "" }) => repo,
);
const read = (flags.verdicts ?? []).flatMap((file) => readList<Verdict & { repo: string }>(file));
const verdicts = groupBy(read, ({ repo }) => repo);

mkdirSync(output, { recursive: true });
for (const project of flags.repo ?? new Set([...fixes.keys(), ...verdicts.keys()])) {
  const file = join(output, `${project.replace("/", "+")}.jsonl`);
  const clone = cloneOf(folder, project);
  if (!clone) console.error(`${folder} has no clone of ${project}`);
  if (!clone || existsSync(file)) continue;
  const started = performance.now();
  const until = execFileSync("git", ["-C", clone, "rev-list", "-1", `--before=${flags.before}`, "HEAD"]).toString();
  const asked = { fixes: fixes.get(project), verdicts: verdicts.get(project), until: until.trim() || undefined };
  const { rows, problems } = await harvest(clone, { ...asked, project, config: false });
  writeFileSync(file, rows.map((row) => `${JSON.stringify(row)}\n`).join(""));
  const counts = [...groupBy(rows, ({ label }) => label)].map(([label, its]) => `${its.length} ${label}`);
  console.log(`${project}: ${counts.join(", ")} in ${((performance.now() - started) / 1000).toFixed(0)} s`);
  for (const { commit, problem } of problems) console.error(`${project} ${commit}: ${problem}`);
}
