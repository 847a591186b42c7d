import { resolve } from "node:path";
import type { Command } from "commander";
import { UserError } from "../base/errors.js";
import { cacheFolder } from "./cache.js";
import { addBuildOptions, type BuildFlags, buildOptionsOf, libraryOption } from "./options.js";
import { writeMessage, writeResult } from "./output.js";
import { withProgress } from "./progress.js";

interface HarvestFlags extends BuildFlags {
  readonly fixes: string;
  readonly output: string;
  readonly until?: string;
  readonly project?: string;
  readonly library?: string[];
  readonly cache: boolean;
}

export function registerDataHarvest(data: Command): void {
  const command = data
    .command("harvest")
    .description("label the hazards in a git repository's past, for train --from judge")
    .argument("<repo>", "a git repository on this machine")
    .requiredOption("--fixes <file>", "its past fixes, as data mine --fixes lists them")
    .requiredOption("--output <file>", "the .jsonl file to write")
    .option("--until <commit>", "a hazard has lasted if this commit still has it (default: HEAD)")
    .option("--project <name>", "the rows' project (default: the repository's folder name)")
    .option("--no-cache", "neither read nor keep results in the cache");
  addBuildOptions(command).addOption(libraryOption()).action(runHarvest);
}

async function runHarvest(path: string, flags: HarvestFlags): Promise<void> {
  const [{ harvest }, { checkWritable }] = await Promise.all([
    import("../scan/harvest/harvest.js"),
    import("../base/atomic.js"),
  ]);
  const { fixes, output, until, project, library: libraries } = flags;
  if (!/\.jsonl$/i.test(output)) throw new UserError(`cannot write ${output}: hazards go in a .jsonl file`);
  if (resolve(output) === resolve(fixes)) throw new UserError(`cannot write ${output}: it is the list of fixes`);
  checkWritable(output);
  const options = { ...buildOptionsOf(flags), fixes, until, project, libraries, cache: cacheFolder(flags.cache) };
  const { rows, problems } = await withProgress("fixes", (onProgress) => harvest(path, { ...options, onProgress }));
  for (const { commit, problem } of problems) writeMessage(`${commit}: ${problem}`);
  if (rows.length === 0) throw new UserError("no listed fix removes a hazard, so there is nothing to learn from");
  await writeResult(
    rows.map((row) => `${JSON.stringify(row)}\n`),
    output,
  );
  const fixed = rows.filter(({ label }) => label === "fixed").length;
  writeMessage(`wrote ${fixed} fixed and ${rows.length - fixed} lasting hazards to ${output}`);
}
