import { accessSync, constants, fsyncSync, realpathSync, type Stats, statSync } from "node:fs";
import { chmod, open, rename } from "node:fs/promises";
import { dirname, join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { UserError } from "./errors.js";
import { causeOf } from "./system-error.js";
import { withTemporary } from "./temporary.js";

/** Text may come in pieces, since a large report is longer than the longest string. */
export type Content = string | Uint8Array | Iterable<string> | AsyncIterable<string>;

/** What Windows answers while another program, such as a virus scanner or an editor, has either file open. */
const IN_USE = ["EPERM", "EACCES", "EBUSY"];
const PAUSES_IN_MILLISECONDS = [10, 20, 50, 100, 200, 500, 1000, 1000, 2000];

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
    if (existing && !existing.isFile()) await write(target, content, "w");
    else await replace(target, content, existing?.mode);
  } catch (error) {
    throw cannotWrite(path, error);
  }
}

/** Renames a file or a folder. On Windows it waits some seconds for one that is in use. */
export async function renameWhenFree(from: string, to: string): Promise<void> {
  for (const milliseconds of process.platform === "win32" ? PAUSES_IN_MILLISECONDS : []) {
    try {
      return await rename(from, to);
    } catch (error) {
      if (!IN_USE.includes((error as NodeJS.ErrnoException).code ?? "")) throw error;
    }
    await pause(milliseconds);
  }
  await rename(from, to);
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

function replace(target: string, content: Content, mode: number | undefined): Promise<void> {
  return withTemporary(join(dirname(target), ".part-"), async (temporary) => {
    await write(temporary, content, "wx", mode);
    if (mode !== undefined) await chmod(temporary, mode);
    await renameWhenFree(temporary, target);
  });
}

/** A new file is flushed. Under Yarn's Plug'n'Play, `writeFile` refuses pieces and a FileHandle lacks `sync`. */
async function write(path: string, content: Content, flags: "w" | "wx", mode?: number): Promise<void> {
  const pieces = typeof content === "string" || content instanceof Uint8Array ? [content] : content;
  const file = await open(path, flags, mode);
  try {
    for await (const piece of pieces) await file.writeFile(piece);
    if (flags === "wx") fsyncSync(file.fd);
  } finally {
    await file.close();
  }
}

function cannotWrite(path: string, error: unknown): UserError {
  return new UserError(`cannot write ${path}: ${causeOf(error)}`);
}
