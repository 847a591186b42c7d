import { existsSync, realpathSync, statSync } from "node:fs";
import { dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { UserError } from "../base/errors.js";
import { causeOf } from "../base/system-error.js";

/** A folder that may be the project's root, unless it has more entries than `limit`. */
export interface RootChoice {
  readonly folder: string;
  readonly limit: number;
}

/** A folder that no one called a project, and is larger than this, is more likely a home or a heap of projects. */
const LARGEST_GUESS = 10_000;
const LARGEST_REPOSITORY = 500_000;

function holds(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way !== ".." && !way.startsWith(`..${sep}`) && !isAbsolute(way);
}

/** In order of preference. The first ones do not depend on which of a project's files are scanned. */
export function rootChoices(paths: readonly string[], root: string | undefined): RootChoice[] {
  if (root !== undefined) return [{ folder: folderNamed(root), limit: Infinity }];
  const places = paths.map((path) => realpathSync.native(path));
  let common = statSync(places[0]).isDirectory() ? places[0] : dirname(places[0]);
  while (!places.every((place) => holds(common, place)) && dirname(common) !== common) common = dirname(common);

  const choices: RootChoice[] = [];
  for (let folder = common; choices.length === 0 && dirname(folder) !== folder; folder = dirname(folder)) {
    if (existsSync(join(folder, ".git"))) choices.push({ folder, limit: LARGEST_REPOSITORY });
  }
  const working = realpathSync.native(resolve());
  if (holds(working, common) && working !== common) choices.push({ folder: working, limit: LARGEST_GUESS });
  return [...choices, { folder: common, limit: places.includes(common) ? Infinity : LARGEST_GUESS }];
}

function folderNamed(root: string): string {
  try {
    if (statSync(root).isDirectory()) return realpathSync.native(root);
  } catch (error) {
    throw new UserError(`cannot use the root ${root}: ${causeOf(error)}`);
  }
  throw new UserError(`cannot use the root ${root}: it is not a folder`);
}
