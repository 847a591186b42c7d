import { existsSync } from "node:fs";
import { chmod, mkdir, readdir, readFile, realpath, stat } from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";
import { z } from "zod";
import { renameWhenFree } from "../../base/atomic.js";
import { UserError } from "../../base/errors.js";
import { causeOf } from "../../base/system-error.js";
import { uninterrupted, withTemporary } from "../../base/temporary.js";
import { MANIFEST_NAME } from "../dataset.js";

/** Only an import writes `files`, so a manifest that someone wrote by hand marks nothing as ours to delete. */
const manifestSchema = z.object({ schemaVersion: z.int(), files: z.array(z.string()) });
const DESKTOP_LITTER = [".DS_Store", "Thumbs.db"];

/** Has `fill` write a new folder beside `path`, then swaps it in. Until then, `path` is not touched. */
export async function replaceFolder<Result>(path: string, fill: (folder: string) => Promise<Result>): Promise<Result> {
  try {
    if (path === "") throw new UserError("the output folder's name is empty");
    const target = existsSync(path) ? await realpath(path) : resolve(path);
    await checkReplaceable(target, path);
    await mkdir(dirname(target), { recursive: true });
    return await withTemporary(join(dirname(target), `.${basename(target)}.import-`), async (work) => {
      const fresh = join(work, "new");
      await mkdir(work, { mode: 0o700 });
      await mkdir(fresh);
      const result = await fill(fresh);
      // An import can take many minutes, in which someone may have saved a file there.
      await checkReplaceable(target, path);
      await uninterrupted(swap(fresh, target, work));
      return result;
    });
  } catch (error) {
    const isSystemFault = (error as NodeJS.ErrnoException).syscall !== undefined;
    throw isSystemFault ? new UserError(`cannot write ${path}: ${causeOf(error)}`) : error;
  }
}

/** The old folder waits outside `work` until the new one is in place, so that no tidying up can remove the only copy. */
async function swap(fresh: string, target: string, work: string): Promise<void> {
  if (!existsSync(target)) return renameWhenFree(fresh, target);
  const aside = `${work}-old`;
  await chmod(fresh, (await stat(target)).mode);
  await renameWhenFree(target, aside);
  try {
    await renameWhenFree(fresh, target);
  } catch (error) {
    await renameWhenFree(aside, target);
    throw error;
  }
  await renameWhenFree(aside, join(work, "old"));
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
