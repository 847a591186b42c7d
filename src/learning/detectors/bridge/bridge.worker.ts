/** Runs the other program and passes lines to and from it, while the calling thread is blocked. */
import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { type MessagePort, parentPort, workerData } from "node:worker_threads";
import { findProgram } from "../../../base/programs.js";
import { causeOf } from "../../../base/system-error.js";
import type { CommandLine, Heard } from "./program.js";

export interface ProgramSetup {
  readonly command: CommandLine;
  readonly port: MessagePort;
  /** Counts what the worker has posted. */
  readonly signal: Int32Array;
}

const { command, port, signal } = workerData as ProgramSetup;

function tell(heard: Heard): void {
  port.postMessage(heard);
  Atomics.add(signal, 0, 1);
  Atomics.notify(signal, 0);
}

const [program, ...rest] = [command].flat();
const shell = typeof command === "string";
const child = spawn(shell || /[\\/]/.test(program) ? program : (findProgram(program) ?? program), rest, {
  shell,
  stdio: ["pipe", "pipe", "inherit"],
  // Or Windows would look for the program among the scanned files.
  env: { ...process.env, NoDefaultCurrentDirectoryInExePath: "1" },
});
// A broken pipe is reported as the program's end.
child.stdin.on("error", () => {});
child.on("error", (error) => tell({ end: `cannot start: ${causeOf(error)}` }));
child.on("close", (code, by) => tell({ end: `ended with ${by ?? `exit code ${code}`}` }));
createInterface({ input: child.stdout }).on("line", (line) => line.trim() !== "" && tell({ line: line.trim() }));
port.on("message", (line: string) => child.stdin.write(`${line}\n`));
port.on("close", () => child.stdin.end());
parentPort?.postMessage(child.pid);
