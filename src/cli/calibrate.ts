import type { Command } from "commander";
import { UserError } from "../base/errors.js";
import type { CalibrateOptions } from "../scan/calibrate.js";
import { fraction, positiveInteger } from "./options.js";
import { writeResult } from "./output.js";
import { withProgress } from "./progress.js";

export function registerCalibrate(program: Command): void {
  program
    .command("calibrate")
    .description("set a model's thresholds on ordinary code")
    .argument("<tree...>", "folders of ordinary code; each is measured on its own")
    .requiredOption("--output <file>", "the model file to write")
    .option("--model <model>", "a bundled model's name or a model file", "lens")
    .option("--share <share>", "the most of any tree's functions to flag, 0 to 1", fraction, 0.01)
    .option("--jobs <n>", "the most threads to use (default: one per core, up to 8)", positiveInteger)
    .action(runCalibrate);
}

async function runCalibrate(trees: string[], flags: CalibrateOptions): Promise<void> {
  const [{ calibrate }, { kindOfPath }] = await Promise.all([
    import("../scan/calibrate.js"),
    import("../code/source/files.js"),
  ]);
  if (kindOfPath(flags.output)) throw new UserError(`cannot write ${flags.output}: it has the name of a source file`);
  const calibrations = await withProgress("files", (onProgress) => calibrate(trees, { ...flags, onProgress }));
  await writeResult(
    calibrations.map(({ language, threshold, hazardThreshold, trees: count }) => {
      const basis = count === 0 ? "unchanged: too few functions" : `from ${count} of ${trees.length} trees`;
      const traced = hazardThreshold === undefined ? "" : `; traced flaws from ${hazardThreshold.toFixed(4)}`;
      return `${language}: ${threshold.toFixed(4)} (${basis}${traced})\n`;
    }),
  );
}
