import { chmodSync, existsSync, renameSync, rmSync, statSync } from "node:fs";
import { mkdir, mkdtemp, readdir, readFile, realpath, rm, stat } from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";
import { z } from "zod";
import { UserError } from "../../base/errors.js";
import { causeOf } from "../../base/system-error.js";
import { MANIFEST_NAME } from "../dataset.js";

/** Only an import writes `files`, so a manifest that someone wrote by hand marks nothing as ours to delete. */
const manifestSchema = z.object({ schemaVersion: z.int(), files: z.array(z.string()) });
const DESKTOP_LITTER = [".DS_Store", "Thumbs.db"];

const unfinished = new Set<string>();

/** Has `fill` write a new folder beside `path`, then swaps it in. Until then, `path` is not touched. */
export async function replaceFolder<Result>(path: string, fill: (folder: string) => Promise<Result>): Promise<Result> {
  let work: string | undefined;
  try {
    if (path === "") throw new UserError("the output folder's name is empty");
    const target = existsSync(path) ? await realpath(path) : resolve(path);
    await checkReplaceable(target, path);
    await mkdir(dirname(target), { recursive: true });
    work = await mkdtemp(join(dirname(target), `.${basename(target)}.import-`));
    unfinished.add(work);
    const fresh = join(work, "new");
    await mkdir(fresh);
    const result = await fill(fresh);
    // An import can take many minutes, in which someone may have saved a file there.
    await checkReplaceable(target, path);
    swap(fresh, target, `${work}-old`);
    return result;
  } catch (error) {
    const isSystemFault = (error as NodeJS.ErrnoException).syscall !== undefined;
    throw isSystemFault ? new UserError(`cannot write ${path}: ${causeOf(error)}`) : error;
  } finally {
    if (work) {
      await rm(work, { recursive: true, force: true });
      unfinished.delete(work);
    }
  }
}

/** For a process that is about to end on a signal: an import's work can take gigabytes. */
export function removeUnfinishedWork(): void {
  for (const work of unfinished) rmSync(work, { recursive: true, force: true });
}

/** Synchronous, so that no signal's handler runs while the old folder is aside. */
function swap(fresh: string, target: string, aside: string): void {
  const exists = existsSync(target);
  if (exists) {
    chmodSync(fresh, statSync(target).mode);
    renameSync(target, aside);
  }
  try {
    renameSync(fresh, target);
  } catch (error) {
    if (exists) renameSync(aside, target);
    throw error;
  }
  rmSync(aside, { recursive: true, force: true });
}

async function checkReplaceable(target: string, path: string): Promise<void> {
  if (!existsSync(target)) return;
  if (!(await stat(target)).isDirectory()) throw new UserError(`cannot write ${path}: it is a file, not a folder`);
  if (target === process.cwd()) throw new UserError(`cannot replace ${path}: it is the working folder`);
  const ours = await readFile(join(target, MANIFEST_NAME), "utf8")
    .then((text) => [MANIFEST_NAME, ...manifestSchema.parse(JSON.parse(text)).files])
    .catch((): string[] => []);
  const foreign = (await readdir(target)).find((name) => !ours.includes(name) && !DESKTOP_LITTER.includes(name));
  if (foreign !== undefined) {
    throw new UserError(`will not replace ${path}: it holds ${foreign}, which no import wrote; choose another folder`);
  }
}
