import { type Command, Option } from "commander";
import type { Split } from "../data/rows.js";
import { neutralise } from "../report/common/terminal.js";
import { writeResult } from "./output.js";
import { statusLine } from "./status.js";

interface ExportFlags {
  readonly output: string;
  readonly split?: Split[];
}

export function registerDataExport(data: Command): void {
  data
    .command("export")
    .description("write a data set's graphs, labels and line maps, for PyTorch Geometric or any other tool")
    .argument("<data>", "a data set: a folder, or a .jsonl or .jsonl.gz file")
    .requiredOption("--output <file>", "the JSON Lines file to write")
    .addOption(new Option("--split <split...>", "only these splits").choices(["train", "valid", "test"]))
    .action(runExport);
}

async function runExport(path: string, { output, split }: ExportFlags): Promise<void> {
  const { exportDataset } = await import("../research/export/export.js");
  const status = statusLine();
  const onRows = (rows: number): void => status.show(`${rows} rows exported`);
  const { functions, unparsed } = await exportDataset(path, { output, splits: split, onRows }).finally(status.clear);
  await writeResult(`Wrote ${functions} functions to ${neutralise(output)}, of which ${unparsed} have no graph\n`);
}
