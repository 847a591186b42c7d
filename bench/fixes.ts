// Replays a list of fixes over all its repositories, with vulnlens or cppcheck. See --help.
import { appendFileSync, existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Command, Option } from "commander";
import { UserError } from "../src/base/errors.js";
import { Repository } from "../src/base/git.js";
import { Random } from "../src/base/random.js";
import { fraction, nameList, positiveInteger } from "../src/cli/options.js";
import { inDateOrder, type ListedFix, readFixList } from "../src/data/mine/fix-list.js";
import { groupBy } from "../src/learning/metrics/groups.js";
import { summaryAsLines, tallyTable } from "../src/report/replay/text.js";
import type { Failure, Outcome, ReplayedFix } from "../src/scan/replay/outcome.js";
import { summaryOf, tallyOf } from "../src/scan/replay/summary.js";
import { cloneOf } from "./repositories.js";

interface Flags {
  readonly split?: string[];
  readonly repo?: string[];
  readonly kind?: string[];
  readonly commit?: string[];
  readonly sample?: number;
  readonly tool: "vulnlens" | "cppcheck";
  readonly changed?: boolean;
  readonly threshold?: number;
  readonly judge?: string | false;
  readonly seconds: number;
  readonly output?: string;
  readonly resume?: boolean;
}

type Tool = (fix: ListedFix) => Promise<Outcome | Failure>;

const program = new Command("npx tsx bench/fixes.ts")
  .argument("<list>", "the fixes")
  .argument("<repositories>", "a folder with each clone as owner+name/repo, owner+name, owner/name or name")
  .option("--split <names>", "only these splits", nameList)
  .option("--repo <names>", "only the repositories whose names hold one of these", nameList)
  .option("--kind <names>", "only these kinds", nameList)
  .option("--commit <ids>", "only the commits that start so", nameList)
  .option("--sample <n>", "a seeded sample of them", positiveInteger)
  .addOption(new Option("--tool <name>").choices(["vulnlens", "cppcheck"]).default("vulnlens"))
  .option(
    "--changed",
    "vulnlens: only the changed functions, keeping every hazard; cppcheck: their callers and callees too",
  )
  .option("--threshold <score>", "vulnlens: hazards count from this score up", fraction)
  .option("--judge <model>", "vulnlens: another judge")
  .option("--no-judge", "vulnlens: the analysis' own scores")
  .option("--seconds <n>", "cppcheck: the processor time for one run on a file", positiveInteger, 60)
  .option("--output <file>", "a row for each fix, written as it is done")
  .option("--resume", "keep the rows that the output already has")
  .parse();
const flags = program.opts<Flags>();
const [list, folder] = program.args;

function isChosen({ split = "", repo = "", kind, commit }: ListedFix): boolean {
  return (
    (flags.split?.includes(split) ?? true) &&
    (flags.kind?.includes(kind) ?? true) &&
    (flags.commit?.some((start) => commit.startsWith(start)) ?? true) &&
    (flags.repo?.some((name) => repo.toLowerCase().includes(name.toLowerCase())) ?? true)
  );
}

function keyOf({ repo, commit, kind }: ListedFix): string {
  return `${repo} ${commit} ${kind}`;
}

/** A line that a kill cut short is left out. */
function earlierRows(): ReplayedFix[] {
  if (!flags.resume || !flags.output || !existsSync(flags.output)) return [];
  return readFileSync(flags.output, "utf8")
    .split("\n")
    .slice(0, -1)
    .map((line) => JSON.parse(line));
}

async function toolFor(repo: string, scratch: string): Promise<Tool> {
  const clone = cloneOf(folder, repo);
  if (!clone) return async () => ({ outcome: "missing", problem: `${folder} has no clone of ${repo}` });
  const repository = await Repository.open(clone);
  const changedOnly = flags.changed ?? false;
  if (flags.tool === "cppcheck") {
    const { Cppcheck } = await import("./fixes-cppcheck.js");
    const cppcheck = new Cppcheck(repository, join(scratch, repo.replace("/", "+")), {
      seconds: flags.seconds,
      changedOnly,
    });
    return (fix) =>
      cppcheck.replay(fix).catch((error) => {
        if (error instanceof UserError) return { outcome: "missing", problem: error.message };
        throw error;
      });
  }
  const { Replayer } = await import("../src/scan/replay/replayer.js");
  const replayer = new Replayer(repository, { changedOnly, threshold: flags.threshold, judge: flags.judge });
  return (fix) => replayer.replay(fix);
}

const chosen = new Random(1).shuffle((await readFixList(list)).filter(isChosen)).slice(0, flags.sample);
if (chosen.length === 0) program.error("no fix of the list is chosen");
const done = new Map(earlierRows().map((row) => [keyOf(row), row]));
if (flags.output) writeFileSync(flags.output, [...done.values()].map((row) => `${JSON.stringify(row)}\n`).join(""));

const scratch = mkdtempSync(join(tmpdir(), "vulnlens-fixes-"));
const pending = inDateOrder(chosen.filter((fix) => !done.has(keyOf(fix))));
try {
  for (const [repo, fixes] of groupBy(pending, (fix) => fix.repo ?? "")) {
    const started = performance.now();
    const tool = await toolFor(repo, scratch);
    for (const fix of fixes) {
      const row = { ...fix, ...(await tool(fix)) };
      done.set(keyOf(fix), row);
      if (flags.output) appendFileSync(flags.output, `${JSON.stringify(row)}\n`);
    }
    console.error(`${repo}: ${fixes.length} fixes in ${((performance.now() - started) / 1000).toFixed(1)} s`);
  }
} finally {
  rmSync(scratch, { recursive: true, force: true });
}

const rows = chosen.flatMap((fix) => done.get(keyOf(fix)) ?? []);
const byRepository = [...groupBy(rows, (row) => row.repo ?? "")].map(([repo, its]) => [repo, tallyOf(its)] as const);
console.log(
  [
    ...tallyTable(
      "repository",
      byRepository.sort(([a], [b]) => a.localeCompare(b)),
    ),
    "",
    ...summaryAsLines(summaryOf(rows)),
  ].join("\n"),
);
const reasons = rows.flatMap((row) =>
  "skipped" in row ? [...new Set(row.skipped.map((one) => one.replace(/.*?: /, "")))] : [],
);
for (const [reason, its] of groupBy(reasons, (reason) => reason))
  console.log(`Fixes with code skipped for "${reason}": ${its.length}`);
for (const row of rows) if ("problem" in row) console.log(`${row.outcome}: ${row.repo} ${row.commit}: ${row.problem}`);
