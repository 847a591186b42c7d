import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import { isJavaProjectFile } from "../../analysis/java.js";
import { isProjectFile } from "../../analysis/project/paths.js";
import { UserError } from "../../base/errors.js";
import type { Repository } from "../../base/git.js";
import { isJava, kindOfPath } from "../../code/source/files.js";
import type { ListedFix } from "../../data/mine/fix-list.js";
import { isPartOfProject } from "../files/discover.js";

/** A tree before or after a fix. */
export interface Side {
  /** The blob of each file that the analysis may read, by path. */
  readonly blobs: ReadonlyMap<string, string>;
  /** The files that the fix changes, in the same order on both sides. */
  readonly paths: readonly string[];
}

export interface Sides {
  /** The fix's full id. */
  readonly commit: string;
  readonly before: Side;
  readonly after: Side;
}

const LACKING = "the repository has no such commit";
const FULL_ID = /^(?:[\da-f]{40}|[\da-f]{64})$/;

/** Throws a `UserError` that says what the repository lacks. It starts few processes, as each is slow once memory has filled. */
export async function sidesOf(repository: Repository, fix: ListedFix): Promise<Sides> {
  const lacking = new UserError(LACKING);
  const commit = FULL_ID.test(fix.commit) ? fix.commit : await repository.resolve(fix.commit);
  if (!commit) throw lacking;
  const parent = `${commit}^`;
  const [olds, news] = await Promise.all([blobsOf(repository, parent), blobsOf(repository, commit)]).catch(
    async (error) => {
      if (!(await repository.resolve(commit))) throw lacking;
      throw (await repository.resolve(parent)) ? error : new UserError("the repository has no commit before it");
    },
  );

  // Java may be mended in a mapper or a `.properties` file.
  const hasJava = [...olds.keys()].some((path) => isJava(kindOfPath(path)));
  const isSource = (path: string): boolean => kindOfPath(path) !== undefined || (hasJava && isJavaProjectFile(path));
  const named = (fix.files ? Object.keys(fix.files) : [...olds.keys()]).filter(isSource);
  const nowAt = new Map<string, string>();
  for (const path of named)
    if (olds.has(path) && news.has(path) && olds.get(path) !== news.get(path)) nowAt.set(path, path);
  const removed = new Set(named.filter((path) => !news.has(path)));
  for (const { path, after } of removed.size > 0 ? await repository.changedFiles(parent, commit) : []) {
    const renamed = removed.has(path) && [...news].find(([name, id]) => id === after && !olds.has(name));
    if (renamed) nowAt.set(path, renamed[0]);
  }
  const unchanged = fix.files && named.find((path) => !nowAt.has(path));
  if (unchanged) throw new UserError(`it does not modify ${unchanged}`);
  if (nowAt.size === 0) throw new UserError("it modifies no source file");
  return { commit, before: sideOf(olds, [...nowAt.keys()]), after: sideOf(news, [...nowAt.values()]) };
}

/** The tree of any commit, for the sake of some files. */
export async function sideAt(repository: Repository, name: string, files: readonly { path: string }[]): Promise<Side> {
  const commit = await repository.resolve(name);
  if (!commit) throw new UserError(LACKING);
  return sideOf(await blobsOf(repository, commit), [...new Set(files.map(({ path }) => path))]);
}

/** Keeps only the files of the same families of languages as `paths`. */
function sideOf(blobs: Side["blobs"], paths: readonly string[]): Side {
  const families = [isProjectFile, isJavaProjectFile].filter((isOwn) => paths.some(isOwn));
  return { blobs: new Map([...blobs].filter(([path]) => families.some((isOwn) => isOwn(path)))), paths };
}

async function blobsOf(repository: Repository, commit: string): Promise<Map<string, string>> {
  const blobs = new Map<string, string>();
  for (const { path, id, kind } of await repository.tree(commit)) {
    if (kind === "file" && isPartOfProject(path)) blobs.set(path, id);
  }
  return blobs;
}

/** So many that few processes start, and so few that they fit in one reply. */
const BLOBS_AT_ONCE = 2000;

export async function* textsOf(
  repository: Repository,
  ids: readonly string[],
): AsyncGenerator<[id: string, text: string]> {
  for (let at = 0; at < ids.length; at += BLOBS_AT_ONCE) {
    const batch = ids.slice(at, at + BLOBS_AT_ONCE);
    for (const [index, bytes] of (await repository.blobs(batch)).entries()) {
      yield [batch[index], legacyHookDecode(bytes, "utf-8")];
    }
  }
}
