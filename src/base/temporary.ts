import { createHash, randomBytes } from "node:crypto";
import { lstatSync, lutimesSync, readdirSync, readFileSync, readlinkSync, rmSync } from "node:fs";
import { rm } from "node:fs/promises";
import { hostname } from "node:os";
import { dirname, join } from "node:path";
import { attempt, DAY } from "./cache-sweep.js";

/** A temporary name ends in its owner's machine and process, so that a later run can tell when the owner is gone. */
const OWNED = /vulnlens-([0-9a-f]{8})-([1-9]\d*)-[0-9a-f]{12}\.tmp$/;
/** Another machine's processes cannot be seen, so owners touch their paths, and only a long silence counts as death. */
const HEARTBEAT = DAY / 24;
const LONGEST_SILENCE = 7 * DAY;

const held: Set<string> = new Set();
let delicate: Promise<unknown> = Promise.resolve();

/**
 * Gives `work` a path that starts with `prefix`, at which to make a file or a folder, and removes whatever is there
 * afterwards. It first removes what killed runs left in the same folder.
 */
export async function withTemporary<Result>(prefix: string, work: (path: string) => Promise<Result>): Promise<Result> {
  const machine = thisMachine();
  const path = `${prefix}vulnlens-${machine}-${process.pid}-${randomBytes(6).toString("hex")}.tmp`;
  removeAbandoned(dirname(path), machine);
  const heartbeat = setInterval(() => attempt(() => lutimesSync(path, new Date(), new Date())), HEARTBEAT).unref();
  held.add(path);
  try {
    return await work(path);
  } finally {
    clearInterval(heartbeat);
    // What cannot be removed now is left to a later run, and must not hide the work's own result or error.
    await rm(path, { recursive: true, force: true }).catch(() => {});
    held.delete(path);
  }
}

/** Marks a short step that `tidyUpOnSignals` lets finish. */
export function uninterrupted(step: Promise<void>): Promise<void> {
  delicate = Promise.allSettled([delicate, step]);
  return step;
}

/** Makes Ctrl-C remove temporary paths first. Only for commands that often wait on input, or it would come late. */
export function tidyUpOnSignals(): void {
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"] as const) {
    process.once(signal, async () => {
      await delicate;
      for (const path of held) remove(path);
      process.kill(process.pid, signal);
    });
  }
}

/** Names the space in which a process id means one process. On Linux each boot and each container has its own. */
function thisMachine(): string {
  const boot = attempt(() => readFileSync("/proc/sys/kernel/random/boot_id", "utf8"));
  const container = attempt(() => readlinkSync("/proc/self/ns/pid"));
  return createHash("sha256").update([hostname(), boot, container].join()).digest("hex").slice(0, 8);
}

function removeAbandoned(folder: string, machine: string): void {
  for (const name of attempt(() => readdirSync(folder)) ?? []) {
    const owner = OWNED.exec(name);
    const stats = owner && attempt(() => lstatSync(join(folder, name)));
    // The system's temporary folder also holds other users' files.
    if (!stats || stats.uid !== (process.getuid?.() ?? stats.uid)) continue;
    const isAbandoned =
      owner[1] === machine ? hasEnded(Number(owner[2])) : Date.now() - stats.mtimeMs > LONGEST_SILENCE;
    if (isAbandoned) remove(join(folder, name));
  }
}

function hasEnded(pid: number): boolean {
  try {
    process.kill(pid, 0);
    return false;
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "ESRCH";
  }
}

function remove(path: string): void {
  attempt(() => rmSync(path, { recursive: true, force: true }));
}
