import { existsSync } from "node:fs";
import { type Command, Option } from "commander";
import { UserError } from "../base/errors.js";
import { EXPLAINER_NAMES } from "../learning/explainers/registry.js";
import { PRESETS } from "../learning/explainers/settings.js";
import type { ExplainOptions } from "../scan/explain/explain.js";
import type { ExplainResult } from "../scan/explain/types.js";
import { cacheFolder } from "./cache.js";
import {
  addBuildOptions,
  type BuildFlags,
  buildOptionsOf,
  deviceOption,
  libraryOption,
  rootOption,
  wholeNumber,
} from "./options.js";
import { wantsColour, writeMessage, writeResult } from "./output.js";
import { withProgress } from "./progress.js";
import { threatsOption } from "./threats.js";

type Render = (result: ExplainResult, source: string, colour: boolean) => string;

const RENDERERS: Readonly<Record<string, () => Promise<Render>>> = {
  text: async () => (await import("../report/explain/text.js")).explainAsText,
  json: async () => (await import("../report/explain/json.js")).explainAsJson,
  html: async () => (await import("../report/explain/html.js")).explainAsHtml,
};

interface ExplainFlags extends ExplainOptions, BuildFlags {
  readonly library?: string[];
  readonly format: string;
  readonly output?: string;
}

export function presetOption(): Option {
  return new Option("--preset <preset>", "how much work to spend").choices(Object.keys(PRESETS)).default("standard");
}

export function registerExplain(program: Command): void {
  const command = program
    .command("explain")
    .description("show the statements behind each function's score, by one method or by all side by side")
    .argument("<file>", "a C, C++ or Java file")
    .option("--function <name>", "only the functions of this name")
    .option("--model <model>", "a bundled model's name or a model file (default: the config file's, or lens)")
    .addOption(
      new Option("--explainer <name>", "what ranks the statements (default: the model's)").choices([
        ...EXPLAINER_NAMES,
        "all",
      ]),
    )
    .addOption(new Option("--format <format>", "the report's format").choices(Object.keys(RENDERERS)).default("text"))
    .option("--output <file>", "write the report to a file instead of standard output")
    .addOption(rootOption())
    .addOption(libraryOption())
    .addOption(threatsOption());
  addBuildOptions(command)
    .addOption(presetOption())
    .addOption(deviceOption())
    .option("--walks <n>", "how many of GNN-LRP's walks to list (default: 3)", wholeNumber)
    .option("--seed <n>", "for the methods that draw at random (default: 0)", wholeNumber)
    .action(runExplain);
}

async function runExplain(file: string, { format, output, library, ...options }: ExplainFlags): Promise<void> {
  const [{ explain }, { kindOfPath }, { checkWritable }, render] = await Promise.all([
    import("../scan/explain/explain.js"),
    import("../code/source/files.js"),
    import("../base/atomic.js"),
    RENDERERS[format](),
  ]);
  if (output !== undefined) {
    if (kindOfPath(output)) throw new UserError(`cannot write ${output}: it has the name of a source file`);
    checkWritable(output);
  }
  // Only what changes a score, which must be the one that `scan` gives.
  const config = existsSync(file)
    ? await (await import("../scan/files/config.js")).findConfig([file], options.root)
    : undefined;
  const { withConfig } = await import("../scan/files/with-config.js");
  const { libraries, threats, defines, undefines, includePaths, compileCommands } = withConfig({
    ...buildOptionsOf(options),
    compileCommands: options.compileCommands,
    libraries: library,
    threats: options.threats,
    config,
  });
  const settings = {
    model: options.model ?? config?.model,
    libraries,
    threats,
    defines,
    undefines,
    includePaths,
    compileCommands,
  };
  const result = await withProgress("functions", (onProgress) =>
    explain(file, { ...options, ...settings, cache: cacheFolder(true), onProgress }),
  );
  for (const { explainer, reason } of result.unavailable) writeMessage(`left out ${explainer}: ${reason}`);
  for (const { name, line, reason } of result.skipped) writeMessage(`${file}:${line}: skipped ${name}: ${reason}`);
  await writeResult(render(result, result.source, wantsColour(output)), output);
}
