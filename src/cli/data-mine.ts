import { type Command, Option } from "commander";
import { UserError } from "../base/errors.js";
import type { MineOptions } from "../data/mine/mine.js";
import { positiveInteger, wholeNumber } from "./options.js";
import { writeMessage, writeResult } from "./output.js";
import { statusLine } from "./status.js";

type MineFlags = MineOptions & { readonly format: "text" | "json"; readonly fixes?: boolean };

export function registerDataMine(data: Command): void {
  data
    .command("mine")
    .description("turn a git repository's fix commits into pairs and neighbours, or into a list of fixes to replay")
    .argument("<repo>", "a git repository on this machine")
    .requiredOption(
      "--output <path>",
      "the data set's folder: a new one, or an earlier import's to replace; with --fixes, a file",
    )
    .addOption(
      new Option(
        "--fixes",
        "list the small commits whose subject names one kind of bug, for evaluate --fixes",
      ).conflicts(["maxFunctions", "keepComments", "seed"]),
    )
    .option("--commits <commit...>", "the fixes")
    .option("--list <file>", "a file with one fix's id or address on each line")
    .option("--grep <pattern>", "take the commits whose message matches this extended regular expression")
    .option("--range <range>", "the history that --grep searches, such as v1.0..main (default: HEAD)")
    .option("--max-functions <n>", "leave out commits that change more functions (default: 3)", positiveInteger)
    .option("--project <name>", "the rows' project (default: the repository's folder name)")
    .option("--keep-comments", "keep comments and layout, which can give labels away")
    .option("--seed <n>", "decides the splits (default: 0)", wholeNumber)
    .addOption(new Option("--format <format>", "the report's format").choices(["text", "json"]).default("text"))
    .action((path: string, flags: MineFlags) => (flags.fixes ? runListFixes(path, flags) : runMine(path, flags)));
}

async function runListFixes(path: string, flags: MineFlags): Promise<void> {
  const { listFixes } = await import("../data/mine/list-fixes.js");
  const { listingAsText } = await import("../report/replay/text.js");
  const { checkWritable } = await import("../base/atomic.js");
  checkWritable(flags.output);
  const status = statusLine();
  const onProgress = (count: number): void => status.show(`${count} fixes found`);
  const listing = await listFixes(path, { ...flags, onProgress }).finally(status.clear);
  const { fixes, leftOut, problems } = listing;
  for (const { at, problem } of problems) writeMessage(`${at}: ${problem}`);
  if (fixes.length === 0) {
    const reasons = Object.entries(leftOut).map(([reason, count]) => `; ${reason}: ${count}`);
    throw new UserError(`no commit is a fix that can be listed${reasons.join("")}`);
  }
  await writeResult(
    fixes.map((fix) => `${JSON.stringify(fix)}\n`),
    flags.output,
  );
  const json = `${JSON.stringify({ fixes: fixes.length, leftOut, problems }, null, 2)}\n`;
  await writeResult(flags.format === "json" ? json : listingAsText(listing, flags.output));
}

async function runMine(path: string, flags: MineFlags): Promise<void> {
  const { mineRepository } = await import("../data/mine/mine.js");
  const { importAsText, importWarnings } = await import("../report/data/import-text.js");
  const status = statusLine();
  const onProgress = (rows: number): void => status.show(`${rows} rows mined`);
  const report = await mineRepository(path, { ...flags, onProgress }).finally(status.clear);
  for (const warning of importWarnings(report)) writeMessage(warning);
  const json = flags.format === "json";
  await writeResult(json ? `${JSON.stringify(report, null, 2)}\n` : importAsText(report, flags.output));
}
