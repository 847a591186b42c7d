import { Command, CommanderError } from "commander";
import { messageOf, UserError } from "../base/errors.js";
import { packageManifest } from "../base/package.js";
import { forbidCompiling } from "../learning/tensor/compiling.js";
import { writeMessage } from "./output.js";
import { addOwnDetectorOptions } from "./own-detectors.js";

const EXIT_ERROR = 2;
/** These spend little of their time in a network, and would take longer to compile its kernels than they would save. */
const QUICK_COMMANDS = ["scan", "lsp", "merge", "rules"];

async function createProgram(): Promise<Command> {
  const manifest = packageManifest();
  // Finding the back end loads or compiles the native addon, which most commands have no use for.
  const wantsVersion = process.argv.some((argument) => argument === "--version" || argument.startsWith("-V"));
  const backend = wantsVersion ? (await import("../learning/tensor/backends.js")).describeBackend() : undefined;
  const program = new Command("vulnlens")
    .description(manifest.description)
    .version(`${manifest.version} (${backend})`, "-V, --version", "print the version and the back end in use")
    .exitOverride()
    .hook("preAction", (_, command) => {
      if (QUICK_COMMANDS.includes(command.name())) forbidCompiling();
    })
    .configureOutput({
      outputError: (text) => writeMessage(text.replace(/^error: |\n$/g, "").replaceAll("\n", " ")),
    });
  return program;
}

function fail(error: unknown): void {
  if (error instanceof CommanderError) {
    // Commander has already printed the help, the version or its complaint.
    process.exitCode = error.exitCode === 0 ? 0 : EXIT_ERROR;
    return;
  }
  writeMessage(error instanceof UserError ? error.message : `internal error: ${messageOf(error)}`);
  if (process.env.VULNLENS_DEBUG) console.error(error);
  process.exitCode = EXIT_ERROR;
}

/** Runs the command line, with the commands that `register` adds. */
export function runProgram(register: (program: Command) => void | Promise<void>): void {
  // `writeResult` handles failed writes. Unheard, the stream's own event would end the process with a stack.
  process.stdout.on("error", () => {});
  process.stderr.on("error", () => {});
  // Node's own exit code for a crash is 1, which here means a finding.
  process.on("uncaughtException", (error) => {
    fail(error);
    process.exit();
  });

  createProgram()
    .then(async (program) => {
      await register(program);
      addOwnDetectorOptions(program);
      await program.parseAsync();
    })
    .catch(fail);
}
