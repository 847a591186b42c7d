import { existsSync, realpathSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import { attempt } from "../../base/cache-sweep.js";
import { Repository, type TreeEntry } from "../../base/git.js";
import { holds } from "../files/root.js";

interface Blob extends Pick<TreeEntry, "id" | "kind"> {
  readonly repository: Repository;
  /** Absent for the index. */
  readonly commit?: string;
}

interface Submodule {
  /** The commit that its parent records. */
  readonly id: string;
  /** The commit that its work tree is at, if it has one. */
  readonly checkedOut?: string;
  /** The recorded commit is at hand, so its files are among the snapshot's. */
  readonly isRead: boolean;
}

const MOST_LINKS = 40;

/** The files of a commit or of the index, with those of its submodules, by their absolute paths in the work tree. */
export class Snapshot {
  /** Files and links. */
  readonly blobs: Map<string, Blob> = new Map();
  readonly submodules: Map<string, Submodule> = new Map();

  private constructor(
    readonly folder: string,
    /** Absent for the index, and before a repository's first commit. */
    readonly commit?: string,
  ) {}

  static async of(
    folder: string,
    repository: Repository,
    entries: readonly TreeEntry[],
    commit?: string,
  ): Promise<Snapshot> {
    const snapshot = new Snapshot(folder, commit);
    await snapshot.add(folder, repository, entries, commit);
    return snapshot;
  }

  async bytes(reals: readonly string[]): Promise<Map<string, Uint8Array>> {
    const groups = new Map<Repository, [string, Blob][]>();
    for (const real of reals) {
      const blob = this.blobs.get(real);
      if (blob && !groups.get(blob.repository)?.push([real, blob])) groups.set(blob.repository, [[real, blob]]);
    }
    const contents = new Map<string, Uint8Array>();
    for (const [repository, group] of groups) {
      const read = await repository.blobs(
        group.map(([, { id }]) => id),
        group[0][1].commit,
      );
      for (const [at, [real]] of group.entries()) contents.set(real, read[at]);
    }
    return contents;
  }

  async texts(reals: readonly string[]): Promise<Map<string, string>> {
    return new Map(Array.from(await this.bytes(reals), ([real, bytes]) => [real, legacyHookDecode(bytes, "utf-8")]));
  }

  /** Where an absolute path leads by the snapshot's links, and outside the repository by those on disk. */
  async follow(path: string, links: number = 0): Promise<string> {
    if (dirname(path) === path) return path;
    const place = join(await this.follow(dirname(path), links), basename(path));
    if (!holds(this.folder, place)) return attempt(() => realpathSync.native(place)) ?? place;
    if (this.blobs.get(place)?.kind !== "link" || links >= MOST_LINKS) return place;
    return this.follow(resolve(dirname(place), (await this.texts([place])).get(place) ?? ""), links + 1);
  }

  private async add(
    folder: string,
    repository: Repository,
    entries: readonly TreeEntry[],
    commit?: string,
  ): Promise<void> {
    for (const { path, id, kind } of entries) {
      const real = join(folder, path);
      if (kind !== "submodule") this.blobs.set(real, { id, kind, repository, commit });
      else if (real !== folder && holds(folder, real)) await this.addSubmodule(real, id);
    }
  }

  private async addSubmodule(folder: string, id: string): Promise<void> {
    const repository = existsSync(join(folder, ".git"))
      ? await Repository.open(folder).catch(() => undefined)
      : undefined;
    const [checkedOut, commit] = await Promise.all([repository?.resolve("HEAD"), repository?.resolve(id)]);
    this.submodules.set(folder, { id, checkedOut, isRead: commit !== undefined });
    if (repository && commit) await this.add(folder, repository, await repository.tree(commit), commit);
  }
}
