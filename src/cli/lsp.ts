import { type Command, Option } from "commander";
import type { Override } from "../scan/types.js";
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
import { ruleOption } from "./rule-option.js";
import { threatsOption } from "./threats.js";

interface LspFlags extends BuildFlags {
  readonly config?: string;
  readonly baseline?: string | false;
  readonly marks?: string | false;
  readonly rule?: Override[];
  readonly model?: string;
  readonly threshold?: number;
  readonly root?: string;
  readonly library?: string[];
  readonly cache: boolean;
}

export function registerLsp(program: Command): void {
  const command = program
    .command("lsp")
    .description("serve findings to an editor, by the Language Server Protocol on standard input and output")
    .option("--config <file>", "a config file to use instead of the project's own")
    .option("--model <model>", "a bundled model's name or a model file (default: lens)")
    .option("--threshold <score>", "report findings from this score, 0 to 1 (default: the judge's, or 0.5)", fraction)
    .addOption(rootOption())
    .addOption(libraryOption())
    .addOption(threatsOption());
  addKnownOptions(command).addOption(ruleOption());
  addBuildOptions(command)
    .option("--no-cache", "neither use nor keep the project's index")
    // Clients add these unasked. The protocol's library reads the second itself.
    .addOption(new Option("--stdio").hideHelp())
    .addOption(new Option("--clientProcessId <id>").hideHelp())
    .action(runLsp);
}

async function runLsp({ cache, library, rule, ...options }: LspFlags): Promise<void> {
  const [{ createConnection }, { Server }] = await Promise.all([
    import("vscode-languageserver/node"),
    import("../lsp/server.js"),
  ]);
  const connection = createConnection(process.stdin, process.stdout);
  new Server(connection, {
    ...options,
    ...buildOptionsOf(options),
    libraries: library,
    overrides: rule,
    cache: cacheFolder(cache),
  }).listen();
}
