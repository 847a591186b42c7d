import { isJavaProjectFile } from "../../analysis/java.js";
import { isProjectFile } from "../../analysis/project/paths.js";
import { Shelf as CShelf } from "../../analysis/project/shelf.js";
import { defaultThreads } from "../../base/pool.js";
import { isJava, type SourceKind } from "../../code/source/files.js";
import { MAX_FILE_BYTES } from "../../code/source/limits.js";
import { listProject, type SourceFile } from "../files/discover.js";
import { fromFolder, holds, rootChoices } from "../files/root.js";
import type { ProjectOptions, ScanOptions } from "../types.js";
import { furtherHeaders, indexText, textAt } from "./c-indexing.js";
import { CProject, type SharedCProject } from "./c-project.js";
import { type Description, describeAlone, describeProject, macrosOf } from "./description.js";
import { indexAll } from "./index-cache.js";
import { JavaProject, javaEntryOf } from "./java-project.js";
import type { Lookups, TracedProject } from "./traced-project.js";

/** Plain data, from which each thread makes its own `Codebase`. */
export interface SharedCodebase extends Description {
  readonly root?: string;
  readonly c?: SharedCProject;
  readonly java?: Uint8Array;
}

/** A family of languages is indexed only if some of it is scanned. */
interface Projects {
  readonly root?: string;
  /** The absolute paths of the project's files. Only the thread that found them has any. */
  readonly files?: readonly string[];
  readonly c?: CProject;
  readonly java?: JavaProject;
}

/** The tokens of more source than this would be dropped before the analysis asked for them. */
const MOST_SHELVED_BYTES = 16 * 2 ** 20;

/** What surrounds the scanned files: their project, and the libraries that it uses. */
export class Codebase {
  readonly root: string | undefined;
  readonly files: readonly string[];
  readonly c: CProject | undefined;
  readonly java: JavaProject | undefined;

  constructor(
    readonly description: Description,
    { root, files = [], c, java }: Projects = {},
  ) {
    [this.root, this.files, this.c, this.java] = [root, files, c, java];
  }

  static from({ root, c, java, ...description }: SharedCodebase): Codebase {
    return new Codebase(description, {
      root,
      c: c && CProject.from(c, description),
      java: java && JavaProject.from(java, description),
    });
  }

  share(): SharedCodebase {
    const { libraryFiles, threats, flags } = this.description;
    const shared = { root: this.root, c: this.c?.share(), java: this.java?.share() };
    // The compile commands are many, and go with the project.
    return { ...shared, libraryFiles, threats, flags: macrosOf(flags) };
  }

  /** From the root, with forward slashes. */
  pathOf(real: string): string {
    return fromFolder(this.root ?? "", real);
  }

  /** The same project with other texts for some files, and without some. Paths are absolute. */
  with(texts: ReadonlyMap<string, string>, without: Iterable<string> = []): Codebase {
    const { root } = this;
    if (root === undefined) return this;
    const known = new Set(this.files);
    const own = [...texts].filter(([real]) => known.has(real) || holds(root, real));
    const gone = new Set(without);
    const files = [...new Set([...this.files.filter((real) => !gone.has(real)), ...own.map(([real]) => real)])];
    const changes = own.map(([real, text]): [string, string] => [this.pathOf(real), text]);
    const removed = Array.from(gone, (real) => this.pathOf(real));
    const c = this.c?.with(new Map(changes.filter(([path]) => isProjectFile(path))), removed);
    const java = this.java?.with(new Map(changes.filter(([path]) => isJavaProjectFile(path))), removed);
    return new Codebase(this.description, { root, files, c, java });
  }

  /** The same, as if a source file were saved with this text. */
  withSaved(real: string, text: string): Codebase {
    const path = this.pathOf(real);
    const family = isJavaProjectFile(path) ? "java" : "c";
    const project = this[family];
    if (!project || project.holds(path, text)) return this;
    return new Codebase(this.description, { ...this, [family]: project.with(new Map([[path, text]])) });
  }

  projectFor(kind: SourceKind): TracedProject | undefined {
    return isJava(kind) ? this.java : this.c;
  }

  /** A project that has only this file. */
  alone(path: string, text: string): TracedProject {
    const { description } = this;
    const empty = isJavaProjectFile(path) ? new JavaProject("", [], description) : CProject.of("", [], description);
    return empty.with(new Map([[path, text]]));
  }

  /** Whether the analysis of a file of this kind would take the same from this project. */
  satisfies(kind: SourceKind, used: Lookups): boolean {
    return this.projectFor(kind)?.satisfies(used) ?? false;
  }
}

/**
 * Finds the root of the scanned `paths` and indexes it. `scanned` count as part of it even if they are ignored, and
 * if there are none, any file may come. `described` stands in for the files of settings on disk.
 */
export async function openCodebase(
  paths: readonly string[],
  scanned: readonly SourceFile[],
  options: ProjectOptions & Pick<ScanOptions, "staged">,
  described?: Description,
): Promise<Codebase> {
  const isOpen = scanned.length === 0 || options.staged;
  const hasJava = isOpen || scanned.some(({ language }) => isJava(language));
  const hasC = isOpen || scanned.some(({ language }) => !isJava(language));
  const reals = scanned.map(({ real }) => real);
  for (const { folder: root, limit } of rootChoices(paths, options.root)) {
    const listed = await listProject(root, limit, reals);
    if (!listed) continue;
    const description = described ?? (await describeProject(root, options, hasC));
    const files = [...new Set([...listed, ...reals])];
    const places = files.map((real) => fromFolder(root, real));
    const [cPlaces, javaPlaces] = [places.filter(isProjectFile), places.filter(isJavaProjectFile)];
    const c = hasC ? await openC(root, cPlaces, description, options) : undefined;
    const java = hasJava ? await openJava(root, javaPlaces, description, options) : undefined;
    return new Codebase(description, { root, files, c, java });
  }
  return new Codebase(described ?? (await describeAlone(options)));
}

async function openC(
  root: string,
  listed: readonly string[],
  description: Description,
  options: ProjectOptions,
): Promise<CProject> {
  const shelf = CShelf.among(options.jobs ?? defaultThreads());
  const entries = await indexAll(
    [...new Set([...listed, ...furtherHeaders(root, listed, description.flags)])],
    {
      context: { family: "c", root },
      mostBytes: MAX_FILE_BYTES,
      index: (paths, bytes) =>
        paths.map((path) => indexText(path, textAt(root, path), bytes <= MOST_SHELVED_BYTES ? shelf : undefined)),
    },
    options,
  );
  return CProject.of(root, entries, description, shelf, options.cache);
}

async function openJava(
  root: string,
  listed: readonly string[],
  description: Description,
  options: ProjectOptions,
): Promise<JavaProject> {
  const entries = await indexAll(
    listed,
    {
      context: { family: "java", root },
      mostBytes: MAX_FILE_BYTES,
      index: (paths) => paths.map((path) => javaEntryOf(path, textAt(root, path))),
    },
    options,
  );
  return new JavaProject(root, entries, description);
}
