import { Command, CommanderError } from "commander";
import { messageOf, UserError } from "../base/errors.js";
import { packageManifest } from "../base/package.js";
import { forbidCompiling } from "../learning/tensor/compiling.js";
import { registerCalibrate } from "./calibrate.js";
import { registerData } from "./data.js";
import { registerEvaluate } from "./evaluate.js";
import { registerExplain } from "./explain.js";
import { registerFactors } from "./factors.js";
import { registerGraph } from "./graph.js";
import { registerLsp } from "./lsp.js";
import { registerMerge } from "./merge.js";
import { registerMutate } from "./mutate.js";
import { writeMessage } from "./output.js";
import { registerScan } from "./scan.js";
import { registerStudy } from "./study.js";
import { registerTrain } from "./train.js";
import { registerTrainExplainer } from "./train-explainer.js";

const EXIT_ERROR = 2;
/** These spend little of their time in a network, and would take longer to compile its kernels than they would save. */
const QUICK_COMMANDS = ["scan", "lsp", "merge"];

/** Each command's file only declares its options here, and imports its body when it runs. */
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
  registerScan(program);
  registerMerge(program);
  registerExplain(program);
  registerGraph(program);
  registerMutate(program);
  registerLsp(program);
  registerData(program);
  const train = registerTrain(program);
  registerTrainExplainer(program);
  registerEvaluate(program);
  registerCalibrate(program);
  registerStudy(program);
  registerFactors(program);
  // Listing the settings loads every detector, which no other command should wait for.
  if (process.argv.includes("train")) await (await import("./settings.js")).addSettingOptions(train);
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

// `writeResult` handles failed writes. Unheard, the stream's own event would end the process with a stack.
process.stdout.on("error", () => {});
process.stderr.on("error", () => {});
// Node's own exit code for a crash is 1, which here means a finding.
process.on("uncaughtException", (error) => {
  fail(error);
  process.exit();
});

createProgram()
  .then((program) => program.parseAsync())
  .catch(fail);
