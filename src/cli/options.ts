import { InvalidArgumentError, Option } from "commander";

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

export function libraryOption(): Option {
  const more = (file: string, files: string[] = []): string[] => [...files, file];
  return new Option("--library <file>", "a description of further library calls; may be repeated").argParser(more);
}

/** For an option that takes names separated by commas, and may be repeated. */
export function nameList(text: string, earlier: string[] = []): string[] {
  return [...earlier, ...text.trim().split(/\s*,\s*/)];
}
