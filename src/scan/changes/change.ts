import { createHash } from "node:crypto";
import { lstatSync, readFileSync } from "node:fs";
import { attempt } from "../../base/cache-sweep.js";
import { kindOfPath, readSourceNow } from "../../code/source/files.js";
import { isPartOfProject } from "../files/discover.js";
import { compareText } from "../files/order.js";
import { holds } from "../files/root.js";
import type { History } from "./history.js";
import { findRenames } from "./renames.js";
import type { Snapshot } from "./snapshot.js";

/** How the source differs from a base's. Paths are absolute. */
export interface Change {
  /** The base's text of each file that was edited or deleted. */
  readonly before: ReadonlyMap<string, string>;
  readonly added: ReadonlySet<string>;
  /** The earlier path of each added file that has one. */
  readonly renames: ReadonlyMap<string, string>;
}

/** Whether a file on disk is this blob. Git's own comparison would run the repository's filters on the file. */
export function hasContent(real: string, blob: string): boolean {
  const matches = (content: Buffer): boolean =>
    createHash(blob.length === 40 ? "sha1" : "sha256")
      .update(`blob ${content.length}\0`)
      .update(content)
      .digest("hex") === blob;
  const isSame = attempt(() => {
    const bytes = readFileSync(real);
    return matches(bytes) || matches(Buffer.from(bytes.toString("latin1").replaceAll("\r\n", "\n"), "latin1"));
  });
  return isSame ?? false;
}

/**
 * `present` are the files that the scan and its project consist of, tracked or not. `staged` holds the texts of those
 * that are not to be read from disk.
 */
export async function changeSince(
  base: Snapshot,
  { index, sparse, isStaged }: History,
  present: Iterable<string>,
  staged: ReadonlyMap<string, string> = new Map(),
): Promise<Change> {
  const isSame = (real: string, id: string): boolean =>
    isStaged ? index.blobs.get(real)?.id === id : hasContent(real, id);
  const isGone = (real: string): boolean =>
    isStaged ? !index.blobs.has(real) : !sparse.has(real) && !attempt(() => lstatSync(real).isFile());
  const unseen = new Set([...present].filter((real) => holds(base.folder, real)));
  const edited: string[] = [];
  const deleted = new Set<string>();
  for (const [real, { id, kind }] of base.blobs) {
    if (kind !== "file" || !isPartOfProject(real)) continue;
    if (unseen.delete(real)) {
      if (!isSame(real, id)) edited.push(real);
    } else if (isGone(real)) deleted.add(real);
  }
  // A submodule whose earlier commit is not at hand is all new, unless it has not moved.
  const unmoved = [...base.submodules].filter(
    ([folder, { id, isRead, checkedOut }]) => !isRead && !checkedOut && index.submodules.get(folder)?.id === id,
  );
  const added = [...unseen].filter((real) => !unmoved.some(([folder]) => holds(folder, real))).sort(compareText);

  const before = await base.texts([...edited, ...deleted]);
  function* addedTexts(): Generator<[string, string]> {
    if (deleted.size === 0) return;
    for (const real of added) yield [real, staged.get(real) ?? attempt(() => readSourceNow(real)) ?? ""];
  }
  const sources = [...before].filter(([real]) => deleted.has(real) && kindOfPath(real));
  return { before, added: new Set(added), renames: findRenames(new Map(sources), addedTexts()) };
}

/** The submodules that the change adds or moves to a commit that the scan does not see. */
export function unseenSubmodules({ bases, index, isStaged }: History): string[] {
  return [...index.submodules]
    .filter(([folder, { id, isRead, checkedOut }]) => {
      const earlier = bases.map(({ submodules }) => submodules.get(folder)?.id);
      return !earlier.includes(id) && (isStaged ? !isRead : checkedOut !== id);
    })
    .map(([folder]) => folder);
}
