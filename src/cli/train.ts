import { type Command, Option } from "commander";
import { UserError } from "../base/errors.js";
import { JUDGE } from "../learning/detectors/judging.js";
import { readModel } from "../learning/detectors/model-file.js";
import { DETECTOR_NAMES } from "../learning/detectors/registry.js";
import type { DeviceOptions } from "../learning/tensor/index.js";
import type { TrainingCounts } from "../learning/training/train.js";
import { cacheFolder } from "./cache.js";
import { deviceOption, positiveInteger } from "./options.js";
import { writeMessage } from "./output.js";
import type { SettingFlags } from "./settings.js";
import { statusLine } from "./status.js";

interface TrainFlags extends SettingFlags, DeviceOptions {
  readonly detector?: string;
  readonly from?: string;
  readonly output: string;
  readonly jobs?: number;
  readonly cache: boolean;
}

export function registerTrain(program: Command): Command {
  return program
    .command("train")
    .description("train a detector on data sets; run it again to resume")
    .argument(
      "<data...>",
      "data sets: folders, or .jsonl or .jsonl.gz files; for a judge, harvested hazards and marks files",
    )
    .addOption(new Option("--detector <name>", "the architecture (default: lens)").choices(DETECTOR_NAMES))
    .option("--from <model>", "fine-tune this lens model or judge, bundled or a file, with gentler default settings")
    .requiredOption("--output <file>", "the model file to write")
    .option("--config <file>", "a JSON object of settings, which options override")
    .option("--jobs <n>", "the threads to use (default: one per core, up to 8)", positiveInteger)
    .addOption(deviceOption())
    .option("--no-cache", "neither read nor keep graphs in the cache")
    .action(runTrain);
}

async function runTrain(paths: string[], given: TrainFlags): Promise<void> {
  const { detector, from, output, jobs, device, cache, ...flags } = given;
  if (/\.jsonl(\.gz)?$/i.test(output)) throw new UserError(`cannot write ${output}: it has the name of a data set`);
  const [{ train }, { settingsFrom }] = await Promise.all([
    import("../learning/training/train.js"),
    import("./settings.js"),
  ]);
  if (detector === JUDGE || (from !== undefined && readModel(from).description.detector === JUDGE)) {
    if (detector !== undefined && detector !== JUDGE)
      throw new UserError(`${from} is a judge, and not a ${detector} model`);
    const { runTrainJudge } = await import("./train-judge.js");
    return runTrainJudge(paths, { from, output, settings: await settingsFrom(flags) });
  }
  const status = statusLine();
  const say = (message: string): void => {
    status.clear();
    writeMessage(message);
  };
  let validates = true;
  const { best } = await train(paths, {
    detector,
    from,
    output,
    jobs,
    device,
    settings: await settingsFrom(flags),
    cache: cacheFolder(cache),
    onRows: (done) => status.show(`building graphs: ${done} rows`),
    onStart(counts) {
      validates = counts.validates;
      say(describe(counts));
      if (!validates) say("too few flaws to validate on, so the epoch with the lowest loss will be kept");
    },
    onStep: (epoch, done, total, stage) => status.show(`${stage}, epoch ${epoch}: step ${done} of ${total}`),
    onEpoch: ({ epoch, loss, merit }, stage) =>
      say(`${stage}, epoch ${epoch}: loss ${loss.toFixed(4)}${validates ? `, validation ${merit.toFixed(4)}` : ""}`),
  }).finally(status.clear);
  say(`wrote ${output} with the weights of epoch ${best.epoch}`);
}

function describe({ training, validation, unparsed, oversized, resumedStage, resumedEpochs }: TrainingCounts): string {
  const resumed = resumedEpochs === undefined ? "" : `; resuming the ${resumedStage} after ${resumedEpochs} epochs`;
  const left = `${unparsed} that do not parse and ${oversized} past maxNodes are left out`;
  return `${training} functions to train on and ${validation} to validate on; ${left}${resumed}`;
}
