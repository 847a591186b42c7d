import { join } from "node:path";
import { type Command, Option } from "commander";
import { UserError } from "../base/errors.js";
import { parseShard, type Shard } from "../base/shard.js";
import type { DeviceOptions } from "../learning/tensor/index.js";
import type { PresetName, StudySettings } from "../research/study/presets.js";
import { cacheFolder } from "./cache.js";
import { deviceOption, fraction, positiveInteger, wholeNumber } from "./options.js";
import { writeMessage } from "./output.js";
import { withStages } from "./stages.js";

interface StudyFlags extends Partial<StudySettings>, DeviceOptions {
  readonly output?: string;
  readonly preset: PresetName;
  readonly detectors?: string[];
  readonly explainers?: string[];
  readonly model?: string[];
  readonly twin?: string[];
  readonly export?: string;
  readonly explanations?: string[];
  readonly trainOnly?: boolean;
  readonly shard?: Shard;
  readonly jobs?: number;
  readonly cache: boolean;
}

const each = (text: string, earlier: string[] = []): string[] => [...earlier, text];
const list = (text: string, earlier: string[] = []): string[] => [...earlier, ...text.trim().split(/\s*,\s*/)];

export function registerStudy(program: Command): void {
  program
    .command("study")
    .description("measure how far explainers can be trusted; run it again to resume")
    .argument("<data>", "a data set: a folder, or a .jsonl or .jsonl.gz file")
    .option("--output <folder>", "where the models, the work and the report go")
    .addOption(
      new Option("--preset <name>", "how much to do").choices(["quick", "standard", "paper"]).default("standard"),
    )
    .option("--detectors <names>", "separated by commas (default: those of --model, or the paper's four)", list)
    .option("--explainers <names>", "separated by commas (default: the paper's six); baselines always run", list)
    .option("--model <model>", "use a bundled model or a model file in place of training; repeatable", each)
    .option("--twin <file>", "use a model file as its detector's twin; repeatable", each)
    .option("--functions <n>", "the most functions behind a figure", positiveInteger)
    .option(
      "--subgraphx-functions <n>",
      "how many of them SubgraphX, the slowest, explains (default: all)",
      positiveInteger,
    )
    .option("--max-statements <n>", "explain no function with more statements", positiveInteger)
    .option("--threshold <score>", "scores from this up count as vulnerable (default: 0.5)", fraction)
    .option("--seed <n>", "decides the sample, the clones and new models (default: 1)", wholeNumber)
    .addOption(
      new Option("--export <file>", "only write the graphs and clones, for another program to explain").conflicts([
        "explanations",
        "trainOnly",
        "shard",
      ]),
    )
    .option("--explanations <file>", "add another program's scores and explanations; repeatable", each)
    .option("--train-only", "stop once the models are trained")
    .option("--shard <i/n>", "do one of n parts; a last run without it merges them", parseShard)
    .option("--jobs <n>", "the most threads to use (default: one per core, up to 8)", positiveInteger)
    .addOption(deviceOption())
    .option("--no-cache", "neither read nor keep graphs in the cache")
    .action(runStudy);
}

async function runStudy(data: string, flags: StudyFlags): Promise<void> {
  const { output, preset, export: graphs, model, twin, cache, ...rest } = flags;
  const { functions, subgraphxFunctions, maxStatements, threshold, seed, ...options } = rest;
  const settings = { functions, subgraphxFunctions, maxStatements, threshold, seed };
  if (graphs !== undefined) {
    const { exportStudy } = await import("../research/study/export.js");
    const summary = await withStages((onProgress) =>
      exportStudy(data, { output: graphs, preset, settings, onProgress }),
    );
    return writeMessage(`wrote ${summary.functions} functions and clones to ${graphs}`);
  }
  if (output === undefined) throw new UserError("give --output <folder>, or --export <file>");
  const [{ study }, { writeStudy }] = await Promise.all([
    import("../research/study/study.js"),
    import("../report/study/write.js"),
  ]);
  const chosen = { ...options, output, preset, settings, models: model, twins: twin, cache: cacheFolder(cache) };
  const results = await withStages((onProgress) => study(data, { ...chosen, onProgress }));
  if (!results) {
    const part = flags.shard ? `shard ${flags.shard.index} of ${flags.shard.count} is done` : "the models are trained";
    const next = flags.trainOnly
      ? "run without --train-only"
      : `copy every shard's ${output} into one, and run without --shard`;
    return writeMessage(`${part}; ${next}`);
  }
  await writeStudy(results, output);
  for (const warning of results.warnings) writeMessage(`warning: ${warning}`);
  writeMessage(`wrote ${join(output, "report.html")}, with results.json, results.csv and functions.csv beside it`);
}
