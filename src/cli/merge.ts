import type { Command } from "commander";
import { addReportOptions, checkOutputs, configFor, deliver, type ReportFlags } from "./scan-reports.js";

export function registerMerge(program: Command): void {
  const command = program
    .command("merge")
    .description("join the JSON reports of a scan's shards into the report of the whole scan")
    .argument("<report...>", "one JSON report for each shard");
  addReportOptions(command).action(runMerge);
}

async function runMerge(reports: string[], flags: ReportFlags): Promise<void> {
  const config = await configFor(flags, ["."]);
  await checkOutputs(flags, reports);
  const { mergeShards } = await import("../scan/findings/merge.js");
  await deliver(mergeShards(reports), flags, config);
}
