// Runs and times whole commands, start-up included.
import { spawnSync } from "node:child_process";
import { dirname } from "node:path";
import { pathToFileURL } from "node:url";
import { packagePath } from "../src/base/package.js";

export interface Run {
  readonly seconds: number;
  readonly stdout: string;
  readonly stderr: string;
}

export interface Weighed extends Run {
  readonly megabytes: number;
  /** The main thread's busy time, as a share of all threads' processor time. */
  readonly mainShare: number;
}

/** Makes the main thread print what the whole process has used, and its own busy milliseconds. */
const REPORT_USAGE: readonly string[] = [
  "--import",
  `data:text/javascript,import { isMainThread } from "node:worker_threads";
  if (isMainThread) process.on("exit", () => console.error(JSON.stringify({
    ...process.resourceUsage(),
    ...performance.eventLoopUtilization(),
  })));`,
];

export function run(command: string, args: readonly string[], env: NodeJS.ProcessEnv = {}, input?: string): Run {
  const options = { encoding: "utf8", maxBuffer: 2 ** 30, input, env: { ...process.env, ...env } } as const;
  const start = performance.now();
  const { status, stdout, stderr, error } = spawnSync(command, args, options);
  const seconds = (performance.now() - start) / 1000;
  if (error) throw new Error(`cannot run ${command}: ${error.message}`);
  // A scan exits with 1 when it has a finding, and a crash that does the same leaves no report.
  if (status !== 0 && (status !== 1 || stdout === "")) throw new Error(`${command} failed: ${stderr.slice(-500)}`);
  return { seconds, stdout, stderr };
}

/** A default scan, held to two threads so that the targets mean the same on a larger machine. */
function commandFor(path: string): string[] {
  return [packagePath("dist", "cli.js"), "scan", path, "--jobs", "2"];
}

/** clang's analyser on each C file, two at a time, with every header's folder as an include path. */
export function runClang(paths: readonly string[]): Run {
  const folders = new Set(paths.filter((path) => path.endsWith(".h")).map((path) => `-I${dirname(path)}`));
  const input = paths.filter((path) => path.endsWith(".c")).join("\0");
  const clang = ["clang", "--analyze", "--analyzer-output", "text", ...folders];
  return run("xargs", ["-0", "-n1", "-P2", ...clang], {}, input);
}

export function runScan(path: string, cache: string, ...options: string[]): Run {
  return run(process.execPath, [...commandFor(path), ...options], { VULNLENS_CACHE: cache });
}

/** The same scan, by the command or by a program that calls the library. */
export function weighScan(by: "command" | "library", path: string, cache: string): Weighed {
  const program = `import(${JSON.stringify(pathToFileURL(packagePath("dist", "index.js")).href)}).then(async ({ scan }) => {
    const { summary } = await scan([process.argv[1]], { jobs: 2, cache: process.env.VULNLENS_CACHE });
    console.log(summary);
  });`;
  const args = by === "library" ? ["-e", program, path] : commandFor(path);
  const result = run(process.execPath, [...REPORT_USAGE, ...args], { VULNLENS_CACHE: cache });
  const { maxRSS, userCPUTime, systemCPUTime, active } = JSON.parse(result.stderr);
  return { ...result, megabytes: (maxRSS * 1024) / 1e6, mainShare: (1000 * active) / (userCPUTime + systemCPUTime) };
}

/** Commits all that is in a folder, which becomes a repository the first time. */
export function commit(folder: string): void {
  const git = [
    "-C",
    folder,
    "-c",
    "user.name=bench",
    "-c",
    "user.email=bench@example.org",
    "-c",
    "commit.gpgSign=false",
  ];
  for (const command of ["init -q", "add -A", "commit -q --allow-empty -m edit"])
    run("git", [...git, ...command.split(" ")]);
}

export function median(values: readonly number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1];
}

/** Each task's median time. They take turns, so that a busy moment falls on all alike. */
export function medians(turns: number, ...tasks: (() => Run)[]): number[] {
  const times = Array.from({ length: turns }, () => tasks.map((task) => task().seconds));
  return tasks.map((_, task) => median(times.map((turn) => turn[task])));
}
