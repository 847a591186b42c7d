import { basename, resolve } from "node:path";
import { type Command, InvalidArgumentError, Option } from "commander";
import { UserError } from "../base/errors.js";
import { suggestion } from "../base/spelling.js";
import { FAIL_LEVELS } from "../scan/files/fail-levels.js";
import { MARKS_FILE } from "../scan/findings/marks-format.js";
import { fails } from "../scan/findings/verdict.js";
import type { Config, FailLevel, ScanResult } from "../scan/types.js";
import { wantsColour, writeResult } from "./output.js";
import { type ReportContext, SCAN_FORMATS } from "./scan-formats.js";

const EXIT_FINDINGS = 1;

/** The options that `scan` and `merge` share. */
export interface ReportFlags {
  readonly format: string;
  readonly output?: string;
  readonly [extra: `${string}Output`]: string | undefined;
  readonly failOn?: FailLevel;
  readonly strict?: boolean;
  readonly config?: string | false;
}

interface Destination {
  readonly format: string;
  /** Standard output if absent. */
  readonly path?: string;
}

/** An option with a closed set of values, which names the nearest to a misspelt one. */
export function choiceOption(flags: string, help: string, choices: readonly string[]): Option {
  return new Option(flags, help).choices(choices).argParser((text) => {
    if (choices.includes(text)) return text;
    throw new InvalidArgumentError(`Allowed choices are ${choices.join(", ")}${suggestion(text, choices) || "."}`);
  });
}

export function addReportOptions(command: Command): Command {
  const formats = Object.keys(SCAN_FORMATS);
  command
    .addOption(choiceOption("--format <format>", "the report's format", formats).default("text"))
    .option("--output <file>", "write the report to a file instead of standard output");
  for (const format of formats) command.option(`--${format}-output <file>`, `also write a ${format} report to a file`);
  return command
    .addOption(
      choiceOption("--fail-on <severity>", "the lowest severity that exits with 1 (default: low)", FAIL_LEVELS),
    )
    .option("--strict", "exit with 2 when a file or function is skipped")
    .option("--no-strict", "do not, whatever the config file says")
    .option("--config <file>", "a config file (default: vulnlens.config.json at the project's root)")
    .option("--no-config", "read no config file")
    .addHelpText("after", "\nExits with 1 when a finding reaches --fail-on, 0 when none does, and 2 on an error.");
}

export async function configFor(
  { config }: ReportFlags,
  paths: readonly string[],
  root?: string,
): Promise<Config | undefined> {
  if (config === false) return undefined;
  const { findConfig, readConfig } = await import("../scan/files/config.js");
  return config === undefined ? findConfig(paths, root) : readConfig(config);
}

/** Files come first, so that a reader who closes standard output early loses none. */
function destinationsOf(flags: ReportFlags): Destination[] {
  const extras = Object.keys(SCAN_FORMATS).map((format) => ({ format, path: flags[`${format}Output`] }));
  return [...extras.filter(({ path }) => path !== undefined), { format: flags.format, path: flags.output }];
}

/** Refuses now what would fail, or destroy something, after the work. */
export async function checkOutputs(
  flags: ReportFlags,
  inputs: readonly (string | undefined)[],
  otherOutput?: string,
): Promise<void> {
  const outputs = [...destinationsOf(flags).map(({ path }) => path), otherOutput].filter((path) => path !== undefined);
  if (outputs.length === 0) return;
  const [{ kindOfPath }, { checkWritable }] = await Promise.all([
    import("../code/source/files.js"),
    import("../base/atomic.js"),
  ]);
  const read = new Set(inputs.map((path) => path && resolve(path)));
  const written = new Set<string>();
  for (const path of outputs) {
    // `--output *.c` is an easy slip, and would replace the first of those files.
    if (kindOfPath(path)) throw new UserError(`cannot write ${path}: it has the name of a source file`);
    if (basename(path) === MARKS_FILE) throw new UserError(`cannot write ${path}: it has the name of the marks file`);
    checkWritable(path);
    if (read.has(resolve(path))) throw new UserError(`cannot write ${path}: this run reads it`);
    if (written.has(resolve(path))) throw new UserError(`cannot write ${path}: two outputs have that name`);
    written.add(resolve(path));
  }
}

/** Writes every report, and sets the exit code. */
export async function deliver(
  result: ScanResult,
  flags: ReportFlags,
  config: Config | undefined,
  read?: ReportContext["readSource"],
): Promise<void> {
  const readSource = read ?? (await import("../code/source/files.js")).readSource;
  const base = result.diff?.base;
  for (const { format, path } of destinationsOf(flags)) {
    await writeResult(await SCAN_FORMATS[format](result, { readSource, colour: wantsColour(path) }), path);
  }
  const [first, ...others] = result.skipped;
  if (first && (flags.strict ?? (config?.strict || base?.strict))) {
    const place = first.name === undefined ? first.path : `${first.name} in ${first.path}`;
    const more = others.length > 0 ? `, and ${others.length} more` : "";
    throw new UserError(`a strict scan may skip nothing, but it skipped ${place} (${first.reason})${more}`);
  }
  const levels = flags.failOn ? [flags.failOn] : [config?.failOn, base?.failOn ?? "none"];
  if (levels.some((level) => fails(result.summary.severities, level))) process.exitCode = EXIT_FINDINGS;
}
