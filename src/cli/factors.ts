import { join } from "node:path";
import { type Command, Option } from "commander";
import type { FactorsOptions } from "../research/factors/factors.js";
import { nameList, positiveInteger, wholeNumber } from "./options.js";
import { writeMessage } from "./output.js";
import { withStages } from "./stages.js";

interface FactorsFlags extends Pick<FactorsOptions, "output" | "preset" | "parts" | "mask" | "cwes" | "seed"> {
  readonly groups?: string;
}

export function registerFactors(program: Command): void {
  program
    .command("factors")
    .description(
      "find which constructs and tokens drive a classifier, and which CWEs are alike; run it again to resume",
    )
    .argument("<data...>", "data sets with CWE labels: folders, or .jsonl or .jsonl.gz files")
    .requiredOption("--output <folder>", "where the work and the report go")
    .addOption(new Option("--preset <name>", "how much to do").choices(["quick", "standard"]).default("standard"))
    .option(
      "--parts <names>",
      "some of constructs, text, detectors and retraining, separated by commas (default: all but retraining)",
      nameList,
    )
    .addOption(
      new Option("--mask <where>", "where on a path a construct must be to mask it")
        .choices(["branch", "anywhere"])
        .default("branch"),
    )
    .option("--groups <file>", 'your own groups of like CWEs, as JSON: {"paths": ["CWE-22", "CWE-23"]}')
    .option("--cwes <n>", "the most CWEs with a construct profile in each data set", positiveInteger)
    .option("--seed <n>", "decides the samples and the models (default: 1)", wholeNumber)
    .action(runFactors);
}

async function runFactors(paths: string[], { groups: file, ...flags }: FactorsFlags): Promise<void> {
  const [{ factors }, { readGroups }, { writeFactors }] = await Promise.all([
    import("../research/factors/factors.js"),
    import("../research/factors/similarity/groups.js"),
    import("../report/factors/write.js"),
  ]);
  const groups = file === undefined ? undefined : readGroups(file);
  const results = await withStages((onProgress) => factors(paths, { ...flags, groups, onProgress }));
  await writeFactors(results, flags.output);
  for (const warning of results.warnings) writeMessage(`warning: ${warning}`);
  writeMessage(`wrote ${join(flags.output, "report.html")}, with results.json beside it`);
}
