import { type Dirent, readdirSync, realpathSync, type Stats, statSync } from "node:fs";
import { dirname, join, relative, resolve, sep } from "node:path";
import { isJavaProjectFile } from "../../analysis/java.js";
import { isProjectFile } from "../../analysis/project/paths.js";
import { attempt } from "../../base/cache-sweep.js";
import { UserError } from "../../base/errors.js";
import { causeOf } from "../../base/system-error.js";
import { kindOfPath, relatedExtension, type SourceKind } from "../../code/source/files.js";
import type { Skipped } from "../types.js";
import type { IgnoreRules } from "./gitignore.js";
import { compareText } from "./order.js";

export interface SourceFile {
  /** Relative to the working directory, with forward slashes. */
  readonly path: string;
  /** Absolute, with its links resolved. */
  readonly real: string;
  readonly language: SourceKind;
  readonly bytes: number;
  /** Analysed in place of what is on disk. */
  readonly text?: string;
}

export interface Discovery {
  readonly files: readonly SourceFile[];
  readonly skipped: readonly Skipped[];
  /** The source files and the folders that git ignores. Such a folder is not looked into. */
  readonly ignored: readonly { readonly real: string; readonly isFolder: boolean }[];
  /** Related source that no parser reads. */
  readonly unsupported: readonly { readonly real: string; readonly extension: string }[];
}

/** A path as the user would write it (made absolute), and the same with its links resolved. */
interface Place {
  readonly path: string;
  readonly real: string;
}

/** Finds each source file under `paths` once. A glob library would hide the folders that it could not read. */
export async function discover(paths: readonly string[]): Promise<Discovery> {
  // Outer folders go first, so that the order of overlapping paths makes no difference.
  const roots = paths.map(locate).sort((a, b) => compareText(a.real, b.real) || compareText(a.path, b.path));
  const walk = new Walk();
  for (const root of roots) {
    if (root.isFolder) {
      const { IgnoreRules } = await import("./gitignore.js");
      await walk.addFolder(root, await IgnoreRules.inside(root.real, (path, reason) => walk.skip(path, reason)));
    } else walk.addFile(root);
  }
  return walk.finish();
}

/** Source, the fragments that C includes, and the XML and `.properties` files that Java may use. */
export function isPartOfProject(path: string): boolean {
  return isProjectFile(path) || isJavaProjectFile(path);
}

/**
 * The files of the project under a root. Undefined if that takes looking at more than `limit` entries. An ignored
 * folder counts if it holds one of the `scanned` files, whose headers and callees mostly lie in it too.
 */
export async function listProject(
  root: string,
  limit: number,
  scanned: readonly string[] = [],
): Promise<string[] | undefined> {
  const { IgnoreRules } = await import("./gitignore.js");
  const files: string[] = [];
  const holders = foldersAbove(scanned);
  const pending: [string, IgnoreRules][] = [[root, await IgnoreRules.inside(root)]];
  let seen = 0;
  for (let next = pending.pop(); next; next = pending.pop()) {
    const [folder, rules] = next;
    const entries = attempt(() => readdirSync(folder, { withFileTypes: true })) ?? [];
    seen += entries.length;
    if (seen > limit) return undefined;
    for (const entry of entries) {
      const isWanted = entry.isFile() && isPartOfProject(entry.name);
      const path = join(folder, entry.name);
      if (!(isWanted || entry.isDirectory()) || entry.name === ".git") continue;
      if (await rules.ignores(path, !isWanted)) {
        if (holders.has(path)) pending.push([path, await rules.admit(path)]);
      } else if (isWanted) files.push(path);
      else pending.push([path, await rules.enter(path)]);
    }
  }
  return files;
}

function foldersAbove(files: readonly string[]): Set<string> {
  const folders = new Set<string>();
  for (const file of files)
    for (let folder = dirname(file); !folders.has(folder); folder = dirname(folder)) folders.add(folder);
  return folders;
}

function locate(path: string): Place & { readonly isFolder: boolean } {
  try {
    return { isFolder: statSync(path).isDirectory(), path: resolve(path), real: realpathSync.native(path) };
  } catch (error) {
    throw new UserError(`cannot scan ${path === "" ? "an empty path" : path}: ${causeOf(error)}`);
  }
}

class Walk {
  private readonly workingDirectory = resolve();
  private readonly files: SourceFile[] = [];
  private readonly reasons = new Map<string, string>();
  private readonly seen = new Set<string>();
  private readonly links: string[] = [];
  private readonly ignored = new Map<string, boolean>();
  private readonly unsupported: Discovery["unsupported"][number][] = [];

  skip(path: string, reason: string): void {
    this.reasons.set(this.shown(path), reason);
  }

  addFile({ path, real }: Place): void {
    const language = kindOfPath(path);
    if (!language) {
      this.skip(path, "not a C, C++, Java or JSP file name");
      return;
    }
    if (!this.claim(real)) return;
    try {
      const stats = statSync(real);
      if (stats.isFile()) this.files.push({ path: this.shown(path), real, language, bytes: stats.size });
      else this.skip(path, "not a regular file");
    } catch (error) {
      this.skip(path, causeOf(error));
    }
  }

  async addFolder(folder: Place, rules: IgnoreRules): Promise<void> {
    if (!this.claim(folder.real)) return;
    for (const entry of this.entriesOf(folder)) {
      const isFolder = entry.isDirectory();
      const isCounted = isFolder || kindOfPath(entry.name);
      const extension = entry.isFile() ? relatedExtension(entry.name) : undefined;
      if (!(isCounted || extension || entry.isSymbolicLink()) || entry.name === ".git") continue;
      const child = { path: join(folder.path, entry.name), real: join(folder.real, entry.name) };
      if (await rules.ignores(child.real, isFolder)) {
        if (isCounted) this.ignored.set(child.real, isFolder);
      } else if (isFolder) await this.addFolder(child, await rules.enter(child.real));
      else if (extension) this.unsupported.push({ real: child.real, extension });
      else if (entry.isSymbolicLink()) this.links.push(child.path);
      else this.addFile(child);
    }
  }

  finish(): Discovery {
    for (const link of this.links) this.accountFor(link);
    return {
      files: this.files,
      skipped: Array.from(this.reasons, ([path, reason]) => ({ path, reason })),
      // What is named is scanned, ignored or not.
      ignored: Array.from(this.ignored, ([real, isFolder]) => ({ real, isFolder })).filter(
        ({ real }) => !this.seen.has(real),
      ),
      unsupported: this.unsupported,
    };
  }

  /** A link in an untrusted tree may lead anywhere, so it is not followed, but listed if that leaves source out. */
  private accountFor(link: string): void {
    let target: Stats;
    try {
      if (this.seen.has(realpathSync.native(link))) return;
      target = statSync(link);
    } catch (error) {
      if (kindOfPath(link)) this.skip(link, `a broken link: ${causeOf(error)}`);
      return;
    }
    if (target.isDirectory() || kindOfPath(link)) this.skip(link, "a link, which is followed only when named");
  }

  private entriesOf(folder: Place): Dirent[] {
    try {
      return readdirSync(folder.real, { withFileTypes: true });
    } catch (error) {
      this.skip(folder.path, `cannot read the folder: ${causeOf(error)}`);
      return [];
    }
  }

  private claim(real: string): boolean {
    if (this.seen.has(real)) return false;
    this.seen.add(real);
    return true;
  }

  private shown(path: string): string {
    return relative(this.workingDirectory, path).replaceAll(sep, "/") || ".";
  }
}
