import { type Command, Option } from "commander";
import { UserError } from "../base/errors.js";
import type { Split } from "../data/rows.js";
import { cacheFolder } from "./cache.js";
import { addBuildOptions, type BuildFlags, buildOptionsOf, libraryOption, positiveInteger } from "./options.js";
import { writeResult } from "./output.js";
import { withProgress } from "./progress.js";
import { threatsOption } from "./threats.js";

interface EvaluateFlags extends BuildFlags {
  readonly library?: string[];
  readonly config?: string | false;
  readonly fixes?: string;
  readonly model?: string;
  readonly predictions?: string;
  readonly threshold?: number;
  readonly split: Split;
  readonly language?: string[];
  readonly format: "text" | "json";
  readonly output?: string;
  readonly jobs?: number;
  readonly cache: boolean;
}

export function registerEvaluate(program: Command): void {
  const command = program
    .command("evaluate")
    .description("measure a model on a data set, beside trivial baselines, or replay a repository's fixes")
    .argument("<data...>", "data sets: folders, or .jsonl or .jsonl.gz files; with --fixes, one git repository")
    .addOption(
      new Option("--fixes <file>", "count how many of these past fixes a scan would have caught").conflicts([
        "predictions",
        "language",
      ]),
    )
    .option("--model <model>", "a bundled model's name or a model file (default: lens); with --fixes, a judge")
    .option("--predictions <file>", "measure another tool's scores instead: a table of id and score")
    .option("--threshold <score>", "scores from this up count as vulnerable (default: 0.5)", Number)
    .addOption(
      new Option("--split <split>", "the rows to measure on; with --fixes, all unless it is given")
        .choices(["train", "valid", "test"])
        .default("test"),
    )
    .addOption(new Option("--language <language...>", "only these languages").choices(["c", "cpp", "java"]))
    .addOption(new Option("--format <format>", "the report's format").choices(["text", "json"]).default("text"))
    .option("--output <file>", "write the report to a file instead of standard output")
    .option("--jobs <n>", "the most threads to use (default: one per core, up to 8)", positiveInteger)
    .option("--no-cache", "neither read nor keep graphs or results in the cache");
  const shared = command.options.length;
  addBuildOptions(command.optionsGroup("With --fixes:"))
    .addOption(libraryOption())
    .addOption(threatsOption())
    .option("--config <file>", "a config file to use instead of the repository's own")
    .option("--no-config", "use no config file")
    .action((paths: string[], flags: EvaluateFlags) => {
      if (flags.fixes === undefined) {
        const stray = command.options.slice(shared).find((option) => option.attributeName() in flags);
        if (stray) throw new UserError(`${stray.long} needs --fixes`);
        return runEvaluate(paths, flags);
      }
      return runReplay(
        paths,
        flags.fixes,
        flags,
        command.getOptionValueSource("split") === "default" ? undefined : flags.split,
      );
    });
}

async function runReplay(paths: string[], fixes: string, flags: EvaluateFlags, split?: Split): Promise<void> {
  if (paths.length > 1) throw new UserError(`--fixes takes one repository, and ${paths.length} are named`);
  const { format, output, library: libraries } = flags;
  const [{ replayFixes }, { replayAsText }, { checkWritable }] = await Promise.all([
    import("../scan/replay/replay.js"),
    import("../report/replay/text.js"),
    import("../base/atomic.js"),
  ]);
  if (output !== undefined) checkWritable(output);
  const config =
    typeof flags.config === "string"
      ? await (await import("../scan/files/config.js")).readConfig(flags.config)
      : flags.config;
  const cache = cacheFolder(flags.cache);
  const options = { ...flags, ...buildOptionsOf(flags), fixes, split, judge: flags.model, libraries, config, cache };
  const replay = await withProgress("fixes", (onProgress) => replayFixes(paths[0], { ...options, onProgress }));
  await writeResult(format === "json" ? `${JSON.stringify(replay, null, 2)}\n` : replayAsText(replay), output);
}

async function runEvaluate(paths: string[], { format, output, language, ...flags }: EvaluateFlags): Promise<void> {
  const [{ evaluate }, { evaluationAsText }] = await Promise.all([
    import("../learning/training/evaluate.js"),
    import("../report/evaluation/text.js"),
  ]);
  const evaluation = await evaluate(paths, { ...flags, languages: language, cache: cacheFolder(flags.cache) });
  await writeResult(
    format === "json" ? `${JSON.stringify(evaluation, null, 2)}\n` : evaluationAsText(evaluation),
    output,
  );
}
