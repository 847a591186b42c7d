import { statSync } from "node:fs";
import { resolve } from "node:path";
import { attempt } from "../../base/cache-sweep.js";
import { UserError } from "../../base/errors.js";
import { shareOf } from "../../base/shard.js";
import type { LeftOut, ScanOptions, Skipped } from "../types.js";
import { type Discovery, discover, type SourceFile } from "./discover.js";
import { type Exclusions, exclusionsFor } from "./exclusions.js";
import { compareText } from "./order.js";

/** What one run reports on. What concerns no scanned file falls to the first shard. */
export interface Scope extends Pick<Discovery, "files" | "skipped"> {
  /** Every file under the paths. They are all part of the project, so that neither excluding nor sharding changes a score. */
  readonly found: readonly SourceFile[];
  /** Those that any shard scans. */
  readonly included: readonly SourceFile[];
  readonly leftOut: Partial<LeftOut>;
  /** What the present settings exclude. */
  readonly exclusions: Exclusions;
  /** Whether this run does. */
  readonly excludes: (real: string, isFolder?: boolean) => boolean;
}

const isFolder = (path: string): boolean => attempt(() => statSync(path).isDirectory()) ?? false;

/** With the exclusions of a base, only what those exclude too is left out. */
export async function scopeOf(paths: readonly string[], options: ScanOptions, earlier?: Exclusions): Promise<Scope> {
  const { files: found, skipped: all, ignored, unsupported } = await discover(paths);
  const exclusions = exclusionsFor(paths, options);
  const excludes = (real: string, isFolder?: boolean): boolean =>
    exclusions.has(real, isFolder) && (earlier?.has(real, isFolder) ?? true);
  const included = found.filter(({ real }) => !excludes(real));
  const skipped = all.filter(({ path }) => !excludes(resolve(path), isFolder(path)));
  const excluded = found.length - included.length;
  const ignoredFolders = ignored.filter((entry) => entry.isFolder).length;
  const leftOut: LeftOut = { excluded, ignoredFiles: ignored.length - ignoredFolders, ignoredFolders, unsupported: {} };
  for (const { real, extension } of unsupported.toSorted((a, b) => compareText(a.extension, b.extension))) {
    if (!excludes(real)) leftOut.unsupported[extension] = (leftOut.unsupported[extension] ?? 0) + 1;
  }
  // A hook names the files of a commit, which may all be excluded ones.
  const isExpected = options.diff !== undefined || options.staged || (excluded > 0 && !paths.some(isFolder));
  if (included.length === 0 && !isExpected) throw nothingScanned(paths, skipped, leftOut);

  const { shard } = options;
  if (!shard) return { found, included, exclusions, excludes, files: included, skipped, leftOut };
  // Dealt out by size, so that the shards take about as long as each other.
  included.sort((a, b) => b.bytes - a.bytes || compareText(a.path, b.path));
  const rest = shard.index === 1 ? { skipped, leftOut } : { skipped: [], leftOut: {} };
  return { found, included, exclusions, excludes, files: shareOf(included, shard), ...rest };
}

export function nothingScanned(
  paths: readonly string[],
  skipped: readonly Skipped[],
  { excluded = 0, unsupported = {} }: Partial<LeftOut> = {},
): UserError {
  const where = paths.length === 1 ? paths[0] : `the ${paths.length} paths given`;
  const more = skipped.length > 1 ? `; ${skipped.length - 1} more skipped` : "";
  const others = Object.keys(unsupported).join(", ");
  const unseen =
    excluded > 0 ? `${excluded} excluded` : others ? `${others} files are not supported` : ".gitignore is honoured";
  const why = skipped.length > 0 ? `${skipped[0].path}: ${skipped[0].reason}${more}` : unseen;
  return new UserError(`no C, C++ or Java source to scan in ${where} (${why})`);
}
