import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import { Cache, cacheKey } from "../../base/cache.js";
import { UserError } from "../../base/errors.js";
import { packagePath } from "../../base/package.js";
import { defaultThreads, runJob } from "../../base/pool.js";
import { spellingErrors } from "../../base/spelling.js";
import { buildStamps } from "../../base/stamps.js";
import type { SourceFunction } from "../../code/source/syntax.js";
import { type SourceUnit, unitOf } from "../../code/source/unit.js";
import { situate } from "../../facts/facts.js";
import { Libraries } from "../../facts/library.js";
import { LONGEST_SHARED_FILE, Project } from "../../facts/project.js";
import { buildIndex, type FileEntries, type ProjectIndex } from "../../facts/project-index.js";
import { ProjectView } from "../../facts/project-view.js";
import type { LibraryFile } from "../../facts/rules.js";
import { Shelf } from "../../facts/shelf.js";
import { listProject, type SourceFile } from "../files/discover.js";
import { fileWithin, readJson } from "../files/json-file.js";
import { fromFolder, holds, rootChoices } from "../files/root.js";
import { describeIssue } from "../files/validate.js";
import type { ProjectOptions } from "../types.js";
import { type IndexContext, indexFiles } from "./indexing.js";
import { OverlaidProject, type Overlay, overlayOf } from "./overlay.js";

/** Plain data, from which each thread makes its own `Codebase`. */
export interface CodebaseData {
  readonly index?: ProjectIndex;
  readonly overlay?: Overlay;
  readonly libraryFiles: readonly LibraryFile[];
}

export const OWN_LIBRARY: string = "vulnlens.library.json";
const BYTES_PER_CHUNK = 512 * 1024;
const BYTES_PER_THREAD = 8 * 2 ** 20;

/** What surrounds the scanned files: their project, and the libraries that it uses. */
export class Codebase {
  readonly project: Project | undefined;
  private readonly libraries: Libraries;

  /** Only the thread that made the index has the `entries` that it was made from, and a `shelf` of their files. */
  constructor(
    readonly data: CodebaseData,
    private readonly entries: readonly FileEntries[] = [],
    shelf?: Shelf,
    /** What the overlay was made from. */
    private readonly texts: ReadonlyMap<string, string> = new Map(),
  ) {
    this.project =
      data.index && (data.overlay ? new OverlaidProject(data.index, data.overlay) : new Project(data.index, shelf));
    this.libraries = new Libraries(data.libraryFiles);
  }

  /** From the root, with forward slashes. */
  pathOf(real: string): string {
    return fromFolder(this.project?.index.root ?? "", real);
  }

  /** The absolute paths of the project's files. */
  files(): string[] {
    return this.entries.map(({ path }) => join(this.data.index?.root ?? "", path));
  }

  /** The same project with other texts for some files, and without some. Paths are absolute. */
  with(texts: ReadonlyMap<string, string>, without: Iterable<string> = []): Codebase {
    if (!this.data.index) return this;
    const { root } = this.data.index;
    const replaced = new Set([...texts.keys(), ...without].map((real) => this.pathOf(real)));
    const known = new Set(this.files());
    const shared = new Map(
      [...texts]
        .filter(
          ([real, text]) => (known.has(real) || holds(root, real)) && Buffer.byteLength(text) <= LONGEST_SHARED_FILE,
        )
        .map(([real, text]) => [this.pathOf(real), text]),
    );
    const kept = this.entries.filter(({ path }) => !replaced.has(path));
    const entries = [...kept, ...indexFiles([...shared.keys()], root, this.libraries, { texts: shared })];
    const all = new Map([...this.texts, ...shared]);
    return new Codebase(
      { ...this.data, index: buildIndex(root, entries), overlay: overlayOf(all) },
      entries,
      undefined,
      all,
    );
  }

  /** Lets a parsed file's functions see their project. The view then tells what they took from it. */
  place(functions: readonly SourceFunction[], real?: string): ProjectView | undefined {
    const unit = functions.length > 0 ? unitOf(functions[0]) : undefined;
    return unit && this.placeUnit(unit, real);
  }

  placeUnit(unit: SourceUnit, real?: string): ProjectView | undefined {
    const view =
      this.project && real !== undefined ? new ProjectView(this.project, this.pathOf(real), unit) : undefined;
    situate(unit, this.libraries, view);
    return view;
  }
}

export async function readLibraries(paths: readonly string[], read?: (path: string) => string): Promise<LibraryFile[]> {
  if (paths.length === 0) return [];
  const { checkLibraryFile, libraryFileSchema } = await import("../../facts/rules.js");
  return paths.map((path) => {
    const stored = readJson(path, read);
    const { error } = libraryFileSchema.safeParse(stored, { error: spellingErrors });
    const misspelt = error?.issues.find(({ code }) => code === "unrecognized_keys" || code === "invalid_value");
    if (misspelt) throw new UserError(`${path}: ${describeIssue(misspelt)}`);
    return checkLibraryFile(stored, path);
  });
}

/**
 * Finds the root of the scanned `paths` and indexes it. `scanned` count as part of it even if they are ignored.
 * `described` stands in for the library files on disk.
 */
export async function openCodebase(
  paths: readonly string[],
  scanned: readonly SourceFile[],
  options: ProjectOptions,
  described?: readonly LibraryFile[],
): Promise<Codebase> {
  for (const { folder: root, limit } of rootChoices(paths, options.root)) {
    const listed = await listProject(root, limit);
    if (!listed) continue;
    const own = existsSync(join(root, OWN_LIBRARY)) ? [fileWithin(root, OWN_LIBRARY)] : [];
    const libraryFiles = described ?? (await readLibraries([...own, ...(options.libraries ?? [])]));
    const files = new Set([...listed, ...scanned.map(({ real }) => real)].map((real) => fromFolder(root, real)));
    const shelf = new Shelf();
    const entries = await entriesFor([...files], { root, libraryFiles }, shelf, options);
    return new Codebase({ index: buildIndex(root, entries), libraryFiles }, entries, shelf);
  }
  return new Codebase({ libraryFiles: described ?? (await readLibraries(options.libraries ?? [])) });
}

/** A file's state on disk, its content's hash, and its two lists of keys in base64. */
type Stored = [state: string, contentHash: number, declared: string, assigned: string];

async function entriesFor(
  paths: readonly string[],
  context: IndexContext,
  shelf: Shelf,
  options: ProjectOptions,
): Promise<FileEntries[]> {
  const cache = options.cache === undefined ? undefined : Cache.open(options.cache);
  const key = cacheKey("project index", buildStamps().whole, JSON.stringify(context));
  const stored = new Map(cache?.get<[string, Stored][]>(key));
  const states = new Map<string, string>();
  const entries: FileEntries[] = [];
  const missed: { path: string; bytes: number }[] = [];
  for (const path of paths) {
    const state = stateOf(join(context.root, path));
    if (!state || state.bytes > LONGEST_SHARED_FILE) continue;
    states.set(path, state.stamp);
    const [stamp, contentHash, declared, assigned] = stored.get(path) ?? ["", 0, "", ""];
    if (stamp === state.stamp)
      entries.push({ path, contentHash, declared: unpack(declared), assigned: unpack(assigned) });
    else missed.push({ path, bytes: state.bytes });
  }
  if (missed.length === 0) return entries;

  options.onStart?.(missed.reduce((sum, { bytes }) => sum + bytes, 0));
  const libraries = new Libraries(context.libraryFiles);
  await runJob<(typeof missed)[number], IndexContext, FileEntries>({
    items: missed,
    context,
    work: async (files) =>
      indexFiles(
        files.map(({ path }) => path),
        context.root,
        libraries,
        { shelf },
      ),
    worker: packagePath("dist", "index.worker.js"),
    threads: options.jobs ?? defaultThreads(),
    sizeOf: ({ bytes }) => bytes,
    chunkSize: BYTES_PER_CHUNK,
    sizePerThread: BYTES_PER_THREAD,
    onResult: (_, file) => {
      entries.push(file);
      options.onIndex?.(entries.length, states.size);
    },
    onCrash: () => {},
  });
  const packed = entries.map(({ path, contentHash, declared, assigned }) => [
    path,
    [states.get(path), contentHash, pack(declared), pack(assigned)],
  ]);
  cache?.set(key, packed);
  return entries;
}

/** The time of the last change cannot be set back, so an edit always changes this. */
function stateOf(path: string): { stamp: string; bytes: number } | undefined {
  try {
    const stats = statSync(path);
    return stats.isFile()
      ? { stamp: `${stats.size} ${stats.mtimeMs} ${stats.ctimeMs} ${stats.ino}`, bytes: stats.size }
      : undefined;
  } catch {
    return undefined;
  }
}

function pack(keys: Int32Array): string {
  return Buffer.from(keys.buffer, keys.byteOffset, keys.byteLength).toString("base64");
}

function unpack(text: string): Int32Array {
  return new Int32Array(new Uint8Array(Buffer.from(text, "base64")).buffer);
}
