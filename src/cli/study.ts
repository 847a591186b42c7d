import { join } from "node:path";
import { type Command, Option } from "commander";
import { UserError } from "../base/errors.js";
import { parseShard, type Shard } from "../base/shard.js";
import type { DeviceOptions } from "../learning/tensor/index.js";
import type { PresetName, StudySettings } from "../research/study/presets.js";
import type { SeedOptions } from "../research/study/seeds.js";
import { cacheFolder } from "./cache.js";
import { deviceOption, fraction, positiveInteger, wholeNumber } from "./options.js";
import { writeMessage } from "./output.js";
import { withStages } from "./stages.js";

interface StudyFlags extends Partial<StudySettings>, SeedOptions, DeviceOptions {
  readonly output?: string;
  readonly preset: PresetName;
  readonly detectors?: string[];
  readonly explainers?: string[];
  readonly model?: string[];
  readonly twin?: string[];
  readonly export?: string;
  readonly explanations?: string[];
  readonly k?: number;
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
    .option(
      "--explainers <names>",
      "separated by commas, or all (default: the paper's six); baselines always run",
      list,
    )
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
    .option(
      "--k <percent>",
      "explain with up to this share of statements, and test there (default: 20)",
      positiveInteger,
    )
    .option("--seed <n>", "stands for each of the next three that is not given (default: 1)", wholeNumber)
    .option("--sample-seed <n>", "decides the functions and their clones", wholeNumber)
    .option("--model-seed <n>", "decides new models and the untrained weights", wholeNumber)
    .option("--explainer-seed <n>", "decides the explainers' noise", wholeNumber)
    .option("--seeds <n>", "make and pool this many runs (default: 1)", positiveInteger)
    .option(
      "--vary <seeds>",
      "which of sample, model and explainer change between runs (default: model,explainer)",
      list,
    )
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
  const { output, export: graphs, cache, ...options } = flags;
  if (graphs !== undefined) {
    const { preset, maxStatements, seed, sampleSeed } = options;
    const { exportStudy } = await import("../research/study/export.js");
    const summary = await withStages((onProgress) =>
      exportStudy(data, { output: graphs, preset, maxStatements, seed, sampleSeed, onProgress }),
    );
    return writeMessage(`wrote ${summary.functions} functions and clones to ${graphs}`);
  }
  if (output === undefined) throw new UserError("give --output <folder>, or --export <file>");
  const [{ study }, { writeStudy }] = await Promise.all([
    import("../research/study/study.js"),
    import("../report/study/write.js"),
  ]);
  const chosen = { ...options, output, cache: cacheFolder(cache) };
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
  writeMessage(`wrote ${join(output, "report.html")}, with its data, tables and charts beside it`);
}
