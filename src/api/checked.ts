import { z } from "zod";
import { checkArgument, checkOptions, TEXT, wholeIn } from "../base/options.js";
import { LANGUAGES } from "../learning/detectors/model-file.js";
import { DEVICES } from "../learning/tensor/index.js";

export const PATHS: z.ZodType = z.array(TEXT);
export const LANGUAGE: z.ZodType = z.enum(LANGUAGES);
export const SOURCE_KIND: z.ZodType = z.enum([...LANGUAGES, "header"]);
export const DEVICE: z.ZodType = z.enum(DEVICES);
export const JOBS: z.ZodType = wholeIn(1);
export const SEED: z.ZodType = wholeIn(0);

/** `work`, after a check of its leading arguments, in the order given, and of the options that follow them. */
export function checked<Arguments extends unknown[], Result>(
  name: string,
  leading: Readonly<Record<string, z.ZodType>>,
  options: z.ZodType,
  work: (...given: Arguments) => Promise<Result>,
): (...given: Arguments) => Promise<Result> {
  const entries = Object.entries(leading);
  return async (...given) => {
    for (const [at, [argument, schema]] of entries.entries()) checkArgument(name, argument, schema, given[at]);
    checkOptions(name, options, given[entries.length]);
    return work(...given);
  };
}
