import { type Command, Option } from "commander";
import type { MineOptions } from "../data/mine/mine.js";
import { positiveInteger, wholeNumber } from "./options.js";
import { writeMessage, writeResult } from "./output.js";
import { statusLine } from "./status.js";

export function registerDataMine(data: Command): void {
  data
    .command("mine")
    .description("turn a git repository's fix commits into pairs and neighbours")
    .argument("<repo>", "a git repository on this machine")
    .requiredOption("--output <dir>", "the data set's folder: a new one, or an earlier import's to replace")
    .option("--commits <commit...>", "the fixes")
    .option("--list <file>", "a file with one fix's id or address on each line")
    .option("--grep <pattern>", "take the commits whose message matches this extended regular expression")
    .option("--range <range>", "the history that --grep searches, such as v1.0..main (default: HEAD)")
    .option("--max-functions <n>", "leave out commits that change more functions (default: 3)", positiveInteger)
    .option("--project <name>", "the rows' project (default: the repository's folder name)")
    .option("--keep-comments", "keep comments and layout, which can give labels away")
    .option("--seed <n>", "decides the splits (default: 0)", wholeNumber)
    .addOption(new Option("--format <format>", "the report's format").choices(["text", "json"]).default("text"))
    .action(runMine);
}

async function runMine(path: string, flags: MineOptions & { readonly format: "text" | "json" }): Promise<void> {
  const { mineRepository } = await import("../data/mine/mine.js");
  const { importAsText, importWarnings } = await import("../report/data/import-text.js");
  const status = statusLine();
  const onProgress = (rows: number): void => status.show(`${rows} rows mined`);
  const report = await mineRepository(path, { ...flags, onProgress }).finally(status.clear);
  for (const warning of importWarnings(report)) writeMessage(warning);
  const json = flags.format === "json";
  await writeResult(json ? `${JSON.stringify(report, null, 2)}\n` : importAsText(report, flags.output));
}
