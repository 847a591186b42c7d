import { type Command, InvalidArgumentError, Option } from "commander";
import type { Device } from "../learning/tensor/index.js";
import type { BuildOptions } from "../scan/types.js";

/** Commander calls these with an option's text. */
export type OptionParser<Value> = (text: string) => Value;

function numberParser(expected: string, accepts: (value: number) => boolean): OptionParser<number> {
  return (text) => {
    const value = text.trim() === "" ? Number.NaN : Number(text);
    if (!Number.isFinite(value) || !accepts(value)) throw new InvalidArgumentError(`Expected ${expected}.`);
    return value;
  };
}

export const positiveInteger: OptionParser<number> = numberParser(
  "a whole number of 1 or more",
  (value) => Number.isSafeInteger(value) && value >= 1,
);

export const wholeNumber: OptionParser<number> = numberParser(
  "a whole number of 0 or more",
  (value) => Number.isSafeInteger(value) && value >= 0,
);

export const fraction: OptionParser<number> = numberParser("a number from 0 to 1", (value) => value >= 0 && value <= 1);

export function rootOption(): Option {
  return new Option("--root <folder>", "where to look for callees and constants (default: the git repository)");
}

export function deviceOption(): Option {
  const devices: Device[] = ["cpu", "gpu"];
  return new Option("--device <device>", "where networks run; gpu needs the package webgpu (default: cpu)").choices(
    devices,
  );
}

const more = (value: string, values: string[] = []): string[] => [...values, value];

export function libraryOption(): Option {
  return new Option("--library <file>", "a description of further library calls; may be repeated").argParser(more);
}

export function addKnownOptions(command: Command): Command {
  return command
    .option("--baseline <file>", "hide the known findings in a file")
    .option("--no-baseline", "hide none, whatever the config file says")
    .option("--marks <file>", "hide what a file marks as false or accepted (default: vulnlens.marks.json)")
    .option("--no-marks", "apply no marks");
}

export interface BuildFlags {
  readonly define?: string[];
  readonly undefine?: string[];
  readonly includePath?: string[];
}

export function addBuildOptions(command: Command): Command {
  return command
    .option("-D, --define <name[=value]>", "define a C or C++ macro; may be repeated", more)
    .option("-U, --undefine <name>", "keep a C or C++ macro undefined; may be repeated", more)
    .option("-I, --include-path <folder>", "look for headers there first; may be repeated", more)
    .option("--compile-commands <file>", "a compile_commands.json (default: the one in the root or in build/)");
}

export function buildOptionsOf({ define, undefine, includePath }: BuildFlags): BuildOptions {
  return { defines: define, undefines: undefine, includePaths: includePath };
}

/** For an option that takes names separated by commas, and may be repeated. */
export function nameList(text: string, earlier: string[] = []): string[] {
  return [...earlier, ...text.trim().split(/\s*,\s*/)];
}
