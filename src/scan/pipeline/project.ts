import { existsSync } from "node:fs";
import { join } from "node:path";
import { isProjectFile } from "../../analysis/project/paths.js";
import { Shelf as CShelf } from "../../analysis/project/shelf.js";
import { MAX_FILE_BYTES } from "../../code/source/limits.js";
import type { SourceFunction } from "../../code/source/syntax.js";
import { type SourceUnit, unitOf } from "../../code/source/unit.js";
import { situate } from "../../facts/facts.js";
import { Libraries } from "../../facts/library.js";
import { type Dependencies, LONGEST_SHARED_FILE } from "../../facts/project.js";
import { ProjectView } from "../../facts/project-view.js";
import { commonPartOf } from "../../facts/rules.js";
import { Shelf } from "../../facts/shelf.js";
import { listProject, type SourceFile } from "../files/discover.js";
import { fileWithin } from "../files/json-file.js";
import { fromFolder, holds, rootChoices } from "../files/root.js";
import type { ProjectOptions, ScanOptions } from "../types.js";
import { furtherHeaders, indexText, textAt } from "./c-indexing.js";
import { CProject, type Lookups, type SharedCProject } from "./c-project.js";
import { type Description, describeAlone, flagsOf, macrosOf, OWN_LIBRARY, readLibraries } from "./description.js";
import { indexAll } from "./index-cache.js";
import { indexFiles } from "./indexing.js";
import { JavaProject, type SharedJavaProject } from "./java-project.js";

/** What a file's analysis took from the rest of its project. */
export type Used = Dependencies | Lookups;

/** Plain data, from which each thread makes its own `Codebase`. */
export interface SharedCodebase extends Description {
  readonly root?: string;
  readonly c?: SharedCProject;
  readonly java?: SharedJavaProject;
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
  private readonly libraries: Libraries;

  constructor(
    readonly description: Description,
    { root, files = [], c, java }: Projects = {},
  ) {
    [this.root, this.files, this.c, this.java] = [root, files, c, java];
    this.libraries = new Libraries(description.libraryFiles.map(commonPartOf));
  }

  static from({ root, c, java, ...description }: SharedCodebase): Codebase {
    return new Codebase(description, {
      root,
      c: c && CProject.from(c, description),
      java: java && new JavaProject(java),
    });
  }

  share(): SharedCodebase {
    const { libraryFiles, flags } = this.description;
    const shared = { root: this.root, c: this.c?.share(), java: this.java?.shared };
    // The compile commands are many, and go with the project.
    return { ...shared, libraryFiles, flags: macrosOf(flags) };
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
    const java = this.java?.with(new Map(changes.filter(([path]) => !isProjectFile(path))), removed, this.libraries);
    return new Codebase(this.description, { root, files, c, java });
  }

  /** The same, as if a C or C++ file were saved with this text. */
  withSaved(real: string, text: string): Codebase {
    const path = this.pathOf(real);
    if (!this.c || !isProjectFile(path) || this.c.holds(path, text)) return this;
    return new Codebase(this.description, { ...this, c: this.c.with(new Map([[path, text]])) });
  }

  /** Whether an analysis would take the same from this project. */
  satisfies(used: Used): boolean {
    return ("lookups" in used ? this.c?.satisfies(used) : this.java?.project.satisfies(used)) ?? false;
  }

  /** Lets a parsed file's facts see the libraries and, in Java, the project. The view tells what they took from it. */
  place(functions: readonly SourceFunction[], real?: string): ProjectView | undefined {
    const unit = functions.length > 0 ? unitOf(functions[0]) : undefined;
    return unit && this.placeUnit(unit, real);
  }

  placeUnit(unit: SourceUnit, real?: string): ProjectView | undefined {
    const project = unit.language === "java" ? this.java?.project : undefined;
    const view = project && real !== undefined ? new ProjectView(project, this.pathOf(real), unit) : undefined;
    situate(unit, this.libraries, view);
    return view;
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
  const hasJava = isOpen || scanned.some(({ language }) => language === "java");
  const hasC = isOpen || scanned.some(({ language }) => language !== "java");
  for (const { folder: root, limit } of rootChoices(paths, options.root)) {
    const listed = await listProject(root, limit);
    if (!listed) continue;
    const own = existsSync(join(root, OWN_LIBRARY)) ? [fileWithin(root, OWN_LIBRARY)] : [];
    const description = described ?? {
      libraryFiles: await readLibraries([...own, ...(options.libraries ?? [])]),
      flags: hasC ? flagsOf(root, options) : {},
    };
    const files = [...new Set([...listed, ...scanned.map(({ real }) => real)])];
    const places = files.map((real) => fromFolder(root, real));
    const [cPlaces, javaPlaces] = [places.filter(isProjectFile), places.filter((path) => !isProjectFile(path))];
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
  const shelf = new CShelf();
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
  return CProject.of(root, entries, description, shelf);
}

async function openJava(
  root: string,
  listed: readonly string[],
  description: Description,
  options: ProjectOptions,
): Promise<JavaProject> {
  const libraryFiles = description.libraryFiles.map(commonPartOf);
  const [shelf, libraries] = [new Shelf(), new Libraries(libraryFiles)];
  const entries = await indexAll(
    listed,
    {
      context: { family: "java", root, libraryFiles },
      mostBytes: LONGEST_SHARED_FILE,
      index: (paths) => indexFiles(paths, root, libraries, { shelf }),
    },
    options,
  );
  return JavaProject.of(root, entries, shelf);
}
