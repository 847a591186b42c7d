import { existsSync, realpathSync, statSync } from "node:fs";
import { dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { UserError } from "../../base/errors.js";
import { causeOf } from "../../base/system-error.js";

/** A folder that may be the project's root, unless it has more entries than `limit`. */
export interface RootChoice {
  readonly folder: string;
  readonly limit: number;
}

/** A folder that no one called a project, and is larger than this, is more likely a home or a heap of projects. */
const LARGEST_GUESS = 10_000;
const LARGEST_REPOSITORY = 500_000;

export function holds(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way !== ".." && !way.startsWith(`..${sep}`) && !isAbsolute(way);
}

/** With forward slashes. */
export function fromFolder(folder: string, path: string): string {
  return relative(folder, path).replaceAll(sep, "/");
}

/** The top folder of the git repository that holds a folder. */
export function repositoryOf(inner: string): string | undefined {
  for (let folder = inner; dirname(folder) !== folder; folder = dirname(folder)) {
    if (existsSync(join(folder, ".git"))) return folder;
  }
  return undefined;
}

function realPathOf(path: string): string {
  try {
    return realpathSync.native(path);
  } catch (error) {
    throw new UserError(`cannot scan ${path === "" ? "an empty path" : path}: ${causeOf(error)}`);
  }
}

/** The innermost folder that holds all the paths, with its links resolved. */
export function commonFolder(paths: readonly string[]): string {
  const places = paths.map(realPathOf);
  let common = statSync(places[0]).isDirectory() ? places[0] : dirname(places[0]);
  while (!places.every((place) => holds(common, place)) && dirname(common) !== common) common = dirname(common);
  return common;
}

/** In order of preference. The first ones do not depend on which of a project's files are scanned. */
export function rootChoices(paths: readonly string[], root: string | undefined): RootChoice[] {
  if (root !== undefined) return [{ folder: folderNamed(root), limit: Infinity }];
  const common = commonFolder(paths);
  const repository = repositoryOf(common);
  const choices: RootChoice[] = repository === undefined ? [] : [{ folder: repository, limit: LARGEST_REPOSITORY }];
  const working = realpathSync.native(resolve());
  if (holds(working, common) && working !== common) choices.push({ folder: working, limit: LARGEST_GUESS });
  return [...choices, { folder: common, limit: paths.map(realPathOf).includes(common) ? Infinity : LARGEST_GUESS }];
}

/** The root, unless that has too many files to index. */
export function projectFolder(paths: readonly string[], root: string | undefined): string {
  return rootChoices(paths, root)[0].folder;
}

function folderNamed(root: string): string {
  try {
    if (statSync(root).isDirectory()) return realpathSync.native(root);
  } catch (error) {
    throw new UserError(`cannot use the root ${root}: ${causeOf(error)}`);
  }
  throw new UserError(`cannot use the root ${root}: it is not a folder`);
}
