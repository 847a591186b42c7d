import { existsSync } from "node:fs";
import { chmod, mkdir, mkdtemp, readdir, readFile, realpath, rename, rm, stat } from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";
import { z } from "zod";
import { UserError } from "../../base/errors.js";
import { causeOf } from "../../base/system-error.js";
import { MANIFEST_NAME } from "../dataset.js";

/** Only an import writes `files`, so a manifest that someone wrote by hand marks nothing as ours to delete. */
const manifestSchema = z.object({ schemaVersion: z.int(), files: z.array(z.string()) });
const DESKTOP_LITTER = [".DS_Store", "Thumbs.db"];

/** Has `fill` write a new folder beside `path`, then swaps it in. Until then, `path` is not touched. */
export async function replaceFolder<Result>(path: string, fill: (folder: string) => Promise<Result>): Promise<Result> {
  let work: string | undefined;
  try {
    if (path === "") throw new UserError("the output folder's name is empty");
    const target = existsSync(path) ? await realpath(path) : resolve(path);
    await checkReplaceable(target, path);
    await mkdir(dirname(target), { recursive: true });
    work = await mkdtemp(join(dirname(target), `.${basename(target)}.import-`));
    const fresh = join(work, "new");
    await mkdir(fresh);
    const result = await fill(fresh);
    // An import can take many minutes, in which someone may have saved a file there.
    await checkReplaceable(target, path);
    await swap(fresh, target, `${work}-old`);
    return result;
  } catch (error) {
    const isSystemFault = (error as NodeJS.ErrnoException).syscall !== undefined;
    throw isSystemFault ? new UserError(`cannot write ${path}: ${causeOf(error)}`) : error;
  } finally {
    if (work) await rm(work, { recursive: true, force: true });
  }
}

async function swap(fresh: string, target: string, aside: string): Promise<void> {
  if (!existsSync(target)) return rename(fresh, target);
  await chmod(fresh, (await stat(target)).mode);
  await rename(target, aside);
  try {
    await rename(fresh, target);
  } catch (error) {
    await rename(aside, target);
    throw error;
  }
  await rm(aside, { recursive: true });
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
