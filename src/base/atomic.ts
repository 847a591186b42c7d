import { randomUUID } from "node:crypto";
import { accessSync, constants, realpathSync, type Stats, statSync } from "node:fs";
import { chmod, rename, rm, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { UserError } from "./errors.js";
import { causeOf } from "./system-error.js";

/** Text may come in pieces, since a large report is longer than the longest string. */
export type Content = string | Uint8Array | Iterable<string> | AsyncIterable<string>;

/** Throws a UserError now for a path that `writeAtomically` would refuse after hours of work. */
export function checkWritable(path: string): void {
  try {
    locate(path);
  } catch (error) {
    throw cannotWrite(path, error);
  }
}

/** Whatever interrupts it, `path` holds either all of the old content or all of the new. */
export async function writeAtomically(path: string, content: Content): Promise<void> {
  try {
    const { target, existing } = locate(path);
    // Renaming over a device or a named pipe would destroy it.
    if (existing && !existing.isFile()) await writeFile(target, content);
    else await replace(target, content, existing?.mode);
  } catch (error) {
    throw cannotWrite(path, error);
  }
}

function locate(path: string): { target: string; existing?: Stats } {
  if (path === "") throw new Error("the file name is empty");
  const existing = statSync(path, { throwIfNoEntry: false });
  if (existing?.isDirectory() || path.endsWith("/")) throw new Error("it names a folder");
  if (existing) accessSync(path, constants.W_OK);
  if (existing && !existing.isFile()) return { target: path, existing };
  const target = existing ? realpathSync(path) : path;
  accessSync(dirname(target), constants.W_OK);
  return { target, existing };
}

async function replace(target: string, content: Content, mode: number | undefined): Promise<void> {
  const temporary = join(dirname(target), `.vulnlens-${randomUUID()}.tmp`);
  try {
    await writeFile(temporary, content, { flag: "wx", mode, flush: true });
    if (mode !== undefined) await chmod(temporary, mode);
    await rename(temporary, target);
  } finally {
    await rm(temporary, { force: true });
  }
}

function cannotWrite(path: string, error: unknown): UserError {
  return new UserError(`cannot write ${path}: ${causeOf(error)}`);
}
