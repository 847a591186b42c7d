import { relative, sep } from "node:path";
import { type Command, InvalidArgumentError, Option } from "commander";
import { messageOf, UserError } from "../base/errors.js";
import type { CloneOptions } from "../code/clones/clone.js";
import { parseTransforms } from "../code/clones/transforms.js";
import { wholeNumber } from "./options.js";
import { writeMessage, writeResult } from "./output.js";

interface MutateFlags extends CloneOptions {
  readonly origins?: string;
}

function transformList(text: string): number[] {
  try {
    return parseTransforms(text);
  } catch (error) {
    throw new InvalidArgumentError(`${messageOf(error)}.`);
  }
}

export function registerMutate(program: Command): void {
  program
    .command("mutate")
    .description("print a file rewritten in ways that keep its behaviour")
    .argument("<file>", "a C, C++ or Java file")
    .addOption(
      new Option("--transforms <list>", "the transformations to apply, such as 1,3,5-7")
        .argParser(transformList)
        .default(parseTransforms("1-15"), "1-15"),
    )
    .option("--seed <number>", "the seed of every random choice", wholeNumber, 0)
    .option("--every-site", "rewrite every place that allows it, and not a random share")
    .option("--origins <file>", "write each statement's origin and the counts of sites changed, as JSON")
    .action(runMutate);
}

async function runMutate(file: string, { origins, ...options }: MutateFlags): Promise<void> {
  const [{ languageOfPath, readSource }, { cloneSource }, { originsAsJson }] = await Promise.all([
    import("../code/source/files.js"),
    import("../code/clones/clone.js"),
    import("../code/clones/origins-json.js"),
  ]);
  if (origins !== undefined && languageOfPath(origins)) {
    throw new UserError(`cannot write ${origins}: it has the name of a source file`);
  }
  const language = languageOfPath(file);
  if (!language) throw new UserError(`${file}: not a C, C++ or Java file`);
  const clone = await readSource(file)
    .then((text) => cloneSource(text, language, options))
    .catch((error: unknown) => {
      throw error instanceof UserError ? new UserError(`${file}: ${error.message}`) : error;
    });
  const path = relative(".", file).split(sep).join("/");
  const unchanged = clone.functions
    .map(({ original }) => original.source)
    .filter(({ parse }) => parse === "partial")
    .map(({ name, startLine }) => ({ name, line: startLine, reason: "only partly parsed" }));
  for (const { name, line, reason } of [...clone.skipped, ...unchanged]) {
    writeMessage(`${path}:${line}: left ${name} as it is: ${reason}`);
  }
  if (clone.code.includes("\uFFFD")) writeMessage(`${path}: bytes that are not UTF-8 were replaced with U+FFFD`);
  if (origins !== undefined) await writeResult(originsAsJson(path, clone, options), origins);
  await writeResult(clone.code);
}
