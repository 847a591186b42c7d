import { type Command, Option } from "commander";
import { UserError } from "../base/errors.js";
import { EXPLAINER_NAMES } from "../explainers/registry.js";
import { cacheFolder } from "./cache.js";
import { fraction, libraryOption, positiveInteger, rootOption } from "./options.js";
import { wantsColour, writeResult } from "./output.js";
import { withProgress } from "./progress.js";
import { tuneForScan } from "./tuning.js";

const EXIT_FINDINGS = 1;

interface ScanFlags {
  readonly format: "text" | "json";
  readonly output?: string;
  readonly all?: boolean;
  readonly top?: number;
  readonly model?: string;
  readonly explainer?: string;
  readonly root?: string;
  readonly library?: string[];
  readonly jobs?: number;
  readonly threshold?: number;
  readonly cache: boolean;
}

export function registerScan(program: Command): void {
  program
    .command("scan")
    .description("find the functions most worth a look, and the statements behind each")
    .argument("<path...>", "C, C++ or Java files, or folders of them")
    .addOption(new Option("--format <format>", "the report's format").choices(["text", "json"]).default("text"))
    .option("--output <file>", "write the report to a file instead of standard output")
    .option("--all", "list every function, with all its statements ranked")
    .option("--top <n>", "list the n highest-scoring functions, flagged or not", positiveInteger)
    .option("--model <model>", "a bundled model's name or a model file (default: lens)")
    .addOption(
      new Option("--explainer <name>", "what ranks the statements (default: the model's)").choices(EXPLAINER_NAMES),
    )
    .addOption(rootOption())
    .addOption(libraryOption())
    .option("--jobs <n>", "the most threads to use (default: one per core, up to 8)", positiveInteger)
    .option("--threshold <score>", "flag functions from this score, 0 to 1 (default: the model's own)", fraction)
    .option("--no-cache", "neither use nor keep the results of earlier scans")
    .addHelpText("after", "\nExits with 0 when no function is flagged, 1 when one is, and 2 on an error.")
    .action(runScan);
}

async function runScan(paths: string[], { format, output, cache, library, ...options }: ScanFlags): Promise<void> {
  const [{ scan }, { languageOfPath, readSource }, { checkWritable }, { scanAsJson }, { scanAsText }] =
    await Promise.all([
      import("../scan/scan.js"),
      import("../source/files.js"),
      import("../base/atomic.js"),
      import("../report/scan-json.js"),
      import("../report/scan-text.js"),
    ]);
  if (output !== undefined) {
    // `--output *.c` is an easy slip, and would replace the first of those files.
    if (languageOfPath(output)) throw new UserError(`cannot write ${output}: it has the name of a source file`);
    checkWritable(output);
  }
  const result = await withProgress("files", (onProgress) =>
    scan(paths, {
      ...options,
      libraries: library,
      cache: cacheFolder(cache),
      onStart: tuneForScan,
      onIndex: onProgress,
      onProgress,
    }),
  );
  const report =
    format === "json" ? scanAsJson(result) : scanAsText(result, { readSource, colour: wantsColour(output) });
  await writeResult(report, output);
  if (result.summary.flagged > 0) process.exitCode = EXIT_FINDINGS;
}
