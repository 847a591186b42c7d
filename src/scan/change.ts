import { createHash } from "node:crypto";
import { existsSync, readFileSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import { attempt } from "../base/cache-sweep.js";
import { UserError } from "../base/errors.js";
import { Repository } from "../base/git.js";
import { languageOfPath, readSourceNow } from "../source/files.js";
import { MAX_FILE_BYTES } from "../source/limits.js";
import { compareText } from "./order.js";
import { findRenames } from "./renames.js";
import { holds } from "./root.js";

/** The commit that a work tree is compared with. */
export interface Base {
  readonly folder: string;
  readonly repository: Repository;
  /** Absent before a repository's first commit. */
  readonly commit?: string;
}

/** How a work tree's source differs from the base's. Paths are absolute. */
export interface Change {
  /** The base's text of each file that was edited or deleted. */
  readonly before: ReadonlyMap<string, string>;
  readonly added: ReadonlySet<string>;
  /** The earlier path of each added file that has one. */
  readonly renames: ReadonlyMap<string, string>;
}

const DEEPEN = "run `git fetch --unshallow`, or check out with `fetch-depth: 0`";

export async function mergeBase(ref: string, folder: string | undefined): Promise<Base> {
  if (folder === undefined) throw new UserError("--diff needs the scanned paths to be in one git repository");
  const repository = await Repository.open(folder);
  const [head, other] = await Promise.all([repository.resolve("HEAD"), repository.resolve(ref)]);
  if (!head && ref === "HEAD") return { folder, repository };
  const commit = head && other && (await repository.mergeBase(head, other));
  if (commit) return { folder, repository, commit };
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

/** Git's own comparison would run the repository's filters on the file. */
function hasContent(real: string, blob: string): boolean {
  const bytes = attempt(() => (statSync(real).size > MAX_FILE_BYTES ? undefined : readFileSync(real)));
  // A file that cannot be read is skipped, and has no findings to compare.
  if (!bytes) return true;
  const matches = (content: Buffer): boolean =>
    createHash(blob.length === 40 ? "sha1" : "sha256")
      .update(`blob ${content.length}\0`)
      .update(content)
      .digest("hex") === blob;
  return matches(bytes) || matches(Buffer.from(bytes.toString("latin1").replaceAll("\r\n", "\n"), "latin1"));
}

/** `present` are the files that the scan and its project consist of, tracked or not. */
export async function changeSince({ folder, repository, commit }: Base, present: Iterable<string>): Promise<Change> {
  const [entries, index] = await Promise.all([commit ? repository.tree(commit) : [], repository.index()]);
  const sparse = new Set(index.filter(({ isSparse }) => isSparse).map(({ path }) => path));
  const unseen = new Set([...present].filter((real) => holds(folder, real)));
  const submodules = new Set<string>();
  const edited = new Map<string, string>();
  const deleted = new Map<string, string>();
  for (const { path, id, kind } of entries) {
    const real = join(folder, path);
    if (kind === "submodule") submodules.add(real);
    if (kind !== "file" || !(languageOfPath(path) || path.endsWith(".properties"))) continue;
    if (unseen.delete(real)) {
      if (!hasContent(real, id)) edited.set(real, id);
    } else if (!sparse.has(path) && !existsSync(real)) deleted.set(real, id);
  }
  const isInSubmodule = (path: string): boolean =>
    path !== folder && (submodules.has(path) || isInSubmodule(dirname(path)));
  const added = [...unseen].filter((real) => !isInSubmodule(real)).sort(compareText);

  const blobs = await repository.blobs([...edited.values(), ...deleted.values()]);
  const before = new Map(
    [...edited.keys(), ...deleted.keys()].map((real, at) => [real, legacyHookDecode(blobs[at], "utf-8")]),
  );
  function* addedTexts(): Generator<[string, string]> {
    if (deleted.size > 0) for (const real of added) yield [real, attempt(() => readSourceNow(real)) ?? ""];
  }
  const renames = findRenames(new Map([...before].filter(([real]) => deleted.has(real))), addedTexts());
  return { before, added: new Set(added), renames };
}
