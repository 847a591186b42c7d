import { readdirSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { messageOf, UserError } from "../../../base/errors.js";
import { causeOf } from "../../../base/system-error.js";
import { readSource } from "../../../code/source/files.js";
import { type Outline, outline } from "./outline.js";

export interface SuiteOptions {
  /** Give rows a `context`, and keep the cases whose flow crosses functions. */
  readonly callees?: boolean;
  readonly keepComments?: boolean;
}

/** The absolute paths of the files under a folder, in order. Hidden names and links to folders are passed over. */
export function filesUnder(folder: string): string[] {
  try {
    return readdirSync(folder, { withFileTypes: true })
      .filter(({ name }) => !name.startsWith("."))
      .sort((a, b) => (a.name < b.name ? -1 : 1))
      .flatMap((entry) => (entry.isDirectory() ? filesUnder(join(folder, entry.name)) : resolve(folder, entry.name)));
  } catch (error) {
    throw error instanceof UserError ? error : new UserError(`${folder}: ${causeOf(error)}`);
  }
}

/** A file's folder and those around it, nearest first. */
export function foldersAbove(file: string): string[] {
  const folder = dirname(file);
  return folder === file ? [] : [folder, ...foldersAbove(folder)];
}

export async function readText(file: string): Promise<string> {
  try {
    return (await readSource(file)).replace(/\r\n?/g, "\n");
  } catch (error) {
    throw new UserError(`${file}: ${messageOf(error)}`);
  }
}

export async function readOutline(file: string): Promise<Outline> {
  return outline(await readText(file), file.endsWith(".java"));
}
