import { join } from "node:path";
import { UserError } from "../../base/errors.js";
import { Repository } from "../../base/git.js";
import { commonFolder, repositoryOf } from "../files/root.js";
import type { ScanOptions } from "../types.js";
import { Snapshot } from "./snapshot.js";

/** What git knows of a change. */
export interface History {
  /** What it is compared with: the merge base or, for the staged files of a merge, each parent, from HEAD on. */
  readonly bases: readonly Snapshot[];
  readonly index: Snapshot;
  /** The tracked files that a sparse checkout leaves out of the work tree. */
  readonly sparse: ReadonlySet<string>;
  /** The index is judged, and not the work tree. */
  readonly isStaged: boolean;
}

const DEEPEN = "run `git fetch --unshallow`, or check out with `fetch-depth: 0`";

export async function historyOf(
  paths: readonly string[],
  { diff, staged = false }: Pick<ScanOptions, "diff" | "staged">,
): Promise<History> {
  const folder = repositoryOf(commonFolder(paths));
  if (folder === undefined) {
    throw new UserError(`${staged ? "--staged" : "--diff"} needs the scanned paths to be in one git repository`);
  }
  const repository = await Repository.open(folder);
  const merging = staged ? await repository.mergeHeads() : [];
  const commits =
    diff === undefined || diff === "HEAD"
      ? [await repository.resolve("HEAD"), ...merging]
      : [await mergeBase(diff, merging, repository, folder)];
  const entries = await repository.index(staged ? await repository.indexOfHook() : undefined);
  const conflict = staged && entries.find(({ hasConflict }) => hasConflict);
  if (conflict) throw new UserError(`--staged: ${conflict.path} has a merge conflict; resolve it and run \`git add\``);
  const bases = commits.map(async (commit) =>
    Snapshot.of(folder, repository, commit ? await repository.tree(commit) : [], commit),
  );
  return {
    bases: await Promise.all(bases),
    index: await Snapshot.of(folder, repository, entries),
    sparse: new Set(entries.filter(({ isSparse }) => isSparse).map(({ path }) => join(folder, path))),
    isStaged: staged,
  };
}

async function mergeBase(
  ref: string,
  merging: readonly string[],
  repository: Repository,
  folder: string,
): Promise<string> {
  const [head, other] = await Promise.all([repository.resolve("HEAD"), repository.resolve(ref)]);
  const commit = head && other && (await repository.mergeBase(other, head, ...merging));
  if (commit) return commit;
  if (!other && (await repository.resolve(`origin/${ref}`))) {
    throw new UserError(`--diff: there is no commit "${ref}" here; did you mean "origin/${ref}"?`);
  }
  if (await repository.isShallow()) {
    const lacks = other ? `the merge base with "${ref}"` : `"${ref}"`;
    throw new UserError(
      `--diff: this is a shallow clone that lacks ${lacks}; ${other ? "" : "fetch it and "}${DEEPEN}`,
    );
  }
  throw new UserError(
    other ? `--diff: "${ref}" shares no history with HEAD` : `--diff: there is no commit "${ref}" in ${folder}`,
  );
}
