import { spawn } from "node:child_process";
import { outOfAddressSpace } from "../base/address-space.js";
import { defaultThreads } from "../base/pool.js";
import { MAXIMUM_PAGES, PAGE_BYTES } from "../learning/tensor/kernels.js";
import { writeMessage } from "./output.js";

const BYTES_FOR_NODE = 2 ** 30;
/** A thread has a parser's memory and an engine's, and its heap and code need as much again. */
const SHARES_PER_THREAD = 4;
const FEWEST_PAGES = 1024;
const FORWARDED: readonly NodeJS.Signals[] = ["SIGINT", "SIGTERM", "SIGHUP"];
/** How V8 ends a process whose allocation fails. */
const CRASHES: readonly NodeJS.Signals[] = ["SIGABRT", "SIGTRAP", "SIGILL", "SIGSEGV"];

/**
 * Runs the command again, in a Node whose WebAssembly memories fit in this many bytes of address space. By default each
 * reserves gigabytes, and only an option at Node's start changes that.
 */
export function relaunchWithin(limit: number): void {
  const share = (limit - BYTES_FOR_NODE) / SHARES_PER_THREAD / defaultThreads();
  const pages = Math.min(MAXIMUM_PAGES, Math.max(FEWEST_PAGES, Math.floor(share / PAGE_BYTES)));
  const options = [...process.execArgv, "--disable-wasm-trap-handler", `--wasm-max-mem-pages=${pages}`];
  // glibc otherwise reserves 64 MB for each thread.
  const env = { MALLOC_ARENA_MAX: "2", ...process.env };
  const child = spawn(process.execPath, [...options, ...process.argv.slice(1)], { stdio: "inherit", env });
  for (const signal of FORWARDED) process.on(signal, () => child.kill(signal));
  child.on("error", fail).on("exit", (code, signal) => {
    if (!signal) process.exitCode = code ?? undefined;
    else if (CRASHES.includes(signal)) fail(signal);
    else process.removeAllListeners(signal).kill(process.pid, signal);
  });
}

function fail(cause: unknown): void {
  writeMessage(outOfAddressSpace(cause).message);
  process.exitCode = 2;
}
