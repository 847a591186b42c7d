import { readdirSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { type FileIndex, indexFile } from "../../analysis/project/file-index.js";
import { isHeader, isProjectFile } from "../../analysis/project/paths.js";
import type { Shelf } from "../../analysis/project/shelf.js";
import { digestOf } from "../../analysis/project/tree.js";
import { attempt } from "../../base/cache-sweep.js";
import { readSourceNow } from "../../code/source/files.js";
import { fromFolder, holds } from "../files/root.js";
import type { Description } from "./description.js";

export interface StampedIndex extends FileIndex {
  /** A hash of the text that was indexed. */
  readonly stamp: string;
}

export function stampOf(text: string): string {
  return digestOf([text]);
}

/** A file that cannot be read is empty. If it is scanned, the scan gives the reason. */
export function textAt(root: string, path: string): string {
  return attempt(() => readSourceNow(join(root, path))) ?? "";
}

/** A `shelf` keeps the tokens for the analysis. A file that cannot be indexed declares nothing. */
export function indexText(path: string, text: string, shelf?: Shelf): StampedIndex {
  const stamp = stampOf(text);
  const tree = { paths: [path], read: () => text, stamp: () => stamp };
  const index = attempt(() => shelf?.indexOf(tree, path) ?? indexFile(path, text));
  return { ...(index ?? indexFile(path, "")), stamp };
}

/**
 * The headers in include paths that have none of the `listed` files, as when a build makes them in a folder that git
 * ignores. Compile commands come with the tree, so theirs may not lead out of it.
 */
export function furtherHeaders(root: string, listed: readonly string[], flags: Description["flags"]): string[] {
  const commanded = new Set(Object.values(flags.commands ?? {}).flatMap(({ includePaths = [] }) => includePaths));
  const isInside = (folder: string): boolean =>
    attempt(() => holds(root, realpathSync.native(join(root, folder)))) ?? false;
  const isUnlisted = (folder: string): boolean =>
    !holds(join(root, folder), root) && !listed.some((path) => path.startsWith(`${folder}/`));
  return [...(flags.includePaths ?? []), ...[...commanded].filter(isInside)]
    .filter(isUnlisted)
    .flatMap((folder) => attempt(() => readdirSync(join(root, folder), { recursive: true, withFileTypes: true })) ?? [])
    .filter((entry) => entry.isFile() && isProjectFile(entry.name) && isHeader(entry.name))
    .map((entry) => fromFolder(root, join(entry.parentPath, entry.name)));
}
