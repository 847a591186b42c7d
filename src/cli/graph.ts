import { relative, sep } from "node:path";
import { type Command, Option } from "commander";
import { UserError } from "../base/errors.js";
import type { ViewOptions } from "../report/graph/view.js";
import { positiveInteger } from "./options.js";
import { writeMessage, writeResult } from "./output.js";

const RENDERERS = {
  json: async () => (await import("../report/graph/json.js")).graphsAsJson,
  dot: async () => (await import("../report/graph/dot.js")).graphsAsDot,
  svg: async () => (await import("../report/graph/svg.js")).graphsAsSvg,
} as const;

interface GraphFlags extends ViewOptions {
  readonly format: keyof typeof RENDERERS;
  readonly output?: string;
}

export function registerGraph(program: Command): void {
  program
    .command("graph")
    .description("print each function's control flow, data dependence and control dependence")
    .argument("<file>", "a C, C++ or Java file")
    .option("--function <name>", "only the functions of this name")
    .addOption(new Option("--format <format>", "the output's format").choices(Object.keys(RENDERERS)).default("json"))
    .option("--syntax", "add the syntax tree")
    .option("--slice <line>", "keep only the slice of the statements on this line", positiveInteger)
    .addOption(
      new Option("--direction <direction>", "the slice's direction (default: forward)").choices([
        "forward",
        "backward",
      ]),
    )
    .option("--output <file>", "write to a file instead of standard output")
    .action(runGraph);
}

async function runGraph(file: string, { format, output, ...options }: GraphFlags): Promise<void> {
  if (options.direction && options.slice === undefined) throw new UserError("--direction needs --slice");
  const [{ languageOfPath, parseFile }, { viewGraphs }, render] = await Promise.all([
    import("../code/source/files.js"),
    import("../report/graph/view.js"),
    RENDERERS[format](),
  ]);
  if (output !== undefined && languageOfPath(output)) {
    throw new UserError(`cannot write ${output}: it has the name of a source file`);
  }
  const path = relative(".", file).split(sep).join("/");
  const { functions, skipped } = await parseFile(file).catch((error: unknown) => {
    throw error instanceof UserError ? new UserError(`${file}: ${error.message}`) : error;
  });
  for (const { name, line, reason } of skipped) writeMessage(`${path}:${line}: skipped ${name}: ${reason}`);
  await writeResult(await render(viewGraphs(path, functions, options)), output);
}
