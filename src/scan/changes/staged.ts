import { realpathSync } from "node:fs";
import { resolve } from "node:path";
import { kindOfPath, readSource } from "../../code/source/files.js";
import type { SourceFile } from "../files/discover.js";
import { fromFolder, holds } from "../files/root.js";
import { type Change, changeSince } from "./change.js";
import { type History, historyOf } from "./history.js";

/** What turns the work tree back into the index: `before` has the staged texts, and `added` the untracked files. */
export function unstagedChange(history: History, present: Iterable<string>): Promise<Change> {
  return changeSince(history.index, { ...history, isStaged: false }, present);
}

/** The source under `paths` as it is staged, given that which was `found` there on disk. */
export function stagedFiles(
  paths: readonly string[],
  found: readonly SourceFile[],
  { before, added }: Change,
): SourceFile[] {
  const files = new Map(found.filter(({ real }) => !added.has(real)).map((file) => [file.real, file]));
  const places = paths.map((path) => realpathSync.native(path));
  for (const [real, text] of before) {
    const language = kindOfPath(real);
    if (!language || !places.some((place) => holds(place, real))) continue;
    const path = files.get(real)?.path ?? fromFolder(resolve(), real);
    files.set(real, { path, real, language, text, bytes: Buffer.byteLength(text) });
  }
  return [...files.values()];
}

/** Reads the staged text of a reported path, for a report to quote. */
export async function stagedReader(paths: readonly string[]): Promise<(path: string) => Promise<string>> {
  const { index } = await historyOf(paths, { staged: true });
  return async (path) => {
    const real = await index.follow(resolve(path));
    return (await index.texts([real])).get(real) ?? readSource(path);
  };
}
