import type { Command } from "commander";
import { UserError } from "../base/errors.js";
import type { Override, ScanOptions } from "../scan/types.js";
import { cacheFolder } from "./cache.js";
import {
  addBuildOptions,
  addKnownOptions,
  type BuildFlags,
  buildOptionsOf,
  fraction,
  libraryOption,
  rootOption,
} from "./options.js";
import { wantsColour, writeResult } from "./output.js";
import { ruleOption } from "./rule-option.js";
import { choiceOption, configFor } from "./scan-reports.js";
import { threatsOption } from "./threats.js";

interface WhyNotFlags extends BuildFlags, Omit<ScanOptions, "config" | "cache"> {
  readonly format: "text" | "json";
  readonly rule?: Override[];
  readonly library?: string[];
  readonly config?: string | false;
}

export function registerWhyNot(program: Command): void {
  const command = program
    .command("why-not")
    .description("say why a scan does not report a line")
    .argument("<file:line>", "a line of C, C++, Java or JSP, such as src/read.c:120")
    .addOption(choiceOption("--format <format>", "the answer's format", ["text", "json"]).default("text"))
    .option("--threshold <score>", "report findings from this score, 0 to 1, as the scan does", fraction)
    .option("--model <model>", "a bundled model's name or a model file (default: lens)")
    .option("--config <file>", "a config file (default: vulnlens.config.json at the project's root)")
    .option("--no-config", "read no config file")
    .addOption(ruleOption())
    .addOption(rootOption())
    .addOption(libraryOption())
    .addOption(threatsOption());
  addBuildOptions(addKnownOptions(command)).action(runWhyNot);
}

async function runWhyNot(place: string, flags: WhyNotFlags): Promise<void> {
  // A compiler's place may also have a column, and a colon at its end.
  const [, file, line] = /^(.+?):(\d+)(?::\d+)?:?$/s.exec(place) ?? [];
  if (file === undefined) throw new UserError(`expected a file and a line, such as src/read.c:120, not ${place}`);
  const [{ whyNot }, { whyNotAsText }, config] = await Promise.all([
    import("../scan/inquiry/why-not.js"),
    import("../report/inquiry/text.js"),
    configFor({ format: flags.format, config: flags.config }, [file], flags.root),
  ]);
  const answer = await whyNot(file, Number(line), {
    ...flags,
    ...buildOptionsOf(flags),
    config: flags.config === false ? false : config,
    libraries: flags.library,
    overrides: flags.rule,
    cache: cacheFolder(true),
  });
  await writeResult(
    flags.format === "json" ? `${JSON.stringify(answer, null, 2)}\n` : whyNotAsText(answer, wantsColour()),
  );
}
