import { type Command, Option } from "commander";
import { writeResult } from "./output.js";
import { statusLine } from "./status.js";

export function registerDataAudit(data: Command): void {
  data
    .command("audit")
    .description("report class balance, parse coverage, duplicates, conflicts and how well size predicts the label")
    .argument("<data>", "a data set: a folder, or a .jsonl or .jsonl.gz file")
    .addOption(new Option("--format <format>", "the report's format").choices(["text", "json"]).default("text"))
    .option("--output <file>", "write the report to a file instead of standard output")
    .action(runAudit);
}

async function runAudit(path: string, { format, output }: { format: "text" | "json"; output?: string }): Promise<void> {
  if (output !== undefined) (await import("../base/atomic.js")).checkWritable(output);
  const { auditDataset } = await import("../research/audit/audit.js");
  const { auditAsText } = await import("../report/data/audit-text.js");
  const status = statusLine();
  const audit = await auditDataset(path, { onRows: (rows) => status.show(`${rows} rows read`) }).finally(status.clear);
  await writeResult(format === "json" ? `${JSON.stringify(audit, null, 2)}\n` : auditAsText(audit), output);
}
