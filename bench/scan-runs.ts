// Runs and times whole commands, start-up included.
import { spawnSync } from "node:child_process";
import { packagePath } from "../src/base/package.js";

export interface Run {
  readonly seconds: number;
  readonly stdout: string;
  readonly stderr: string;
}

/** Makes the main thread print the whole process's peak memory, in kilobytes. */
export const REPORT_MEMORY: readonly string[] = [
  "--import",
  `data:text/javascript,import { isMainThread } from "node:worker_threads";
  if (isMainThread) process.on("exit", () => console.error(process.resourceUsage().maxRSS));`,
];

export function run(command: string, args: readonly string[], env: NodeJS.ProcessEnv = {}): Run {
  const options = { encoding: "utf8", maxBuffer: 2 ** 30, env: { ...process.env, ...env } } as const;
  const start = performance.now();
  const { status, stdout, stderr, error } = spawnSync(command, args, options);
  const seconds = (performance.now() - start) / 1000;
  if (error) throw new Error(`cannot run ${command}: ${error.message}`);
  // A scan exits with 1 when it has a finding, and a crash that does the same leaves no report.
  if (status !== 0 && (status !== 1 || stdout === "")) throw new Error(`${command} failed: ${stderr.slice(-500)}`);
  return { seconds, stdout, stderr };
}

/** A default scan, held to two threads so that the targets mean the same on a larger machine. */
export function runScan(path: string, cache: string, nodeOptions: readonly string[] = []): Run {
  const args = [...nodeOptions, packagePath("dist", "cli.js"), "scan", path, "--jobs", "2"];
  return run(process.execPath, args, { VULNLENS_CACHE: cache });
}

/** Each task's median time. They take turns, so that a busy moment falls on all alike. */
export function medians(turns: number, ...tasks: (() => Run)[]): number[] {
  const times = Array.from({ length: turns }, () => tasks.map((task) => task().seconds));
  return tasks.map((_, task) => times.map((turn) => turn[task]).sort((a, b) => a - b)[turns >> 1]);
}
