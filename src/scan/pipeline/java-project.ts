import type { Libraries } from "../../facts/library.js";
import { LONGEST_SHARED_FILE, Project } from "../../facts/project.js";
import { buildIndex, type FileEntries, type ProjectIndex } from "../../facts/project-index.js";
import type { Shelf } from "../../facts/shelf.js";
import { indexFiles } from "./indexing.js";
import { OverlaidProject, type Overlay, overlayOf } from "./overlay.js";

export interface SharedJavaProject {
  readonly index: ProjectIndex;
  readonly overlay?: Overlay;
}

/** One thread's way into a project's Java and `.properties` files. Paths are from the root. */
export class JavaProject {
  readonly project: Project;

  /** Only the thread that made the index has the `entries` that it was made from, and a `shelf` of their files. */
  constructor(
    readonly shared: SharedJavaProject,
    private readonly entries: readonly FileEntries[] = [],
    shelf?: Shelf,
    /** What the overlay was made from. */
    private readonly texts: ReadonlyMap<string, string> = new Map(),
  ) {
    const { index, overlay } = shared;
    this.project = overlay ? new OverlaidProject(index, overlay) : new Project(index, shelf);
  }

  static of(root: string, entries: readonly FileEntries[], shelf: Shelf): JavaProject {
    return new JavaProject({ index: buildIndex(root, entries) }, entries, shelf);
  }

  /** The same project with other texts for some files, and without some. */
  with(changes: ReadonlyMap<string, string>, without: readonly string[], libraries: Libraries): JavaProject {
    const { root } = this.shared.index;
    const replaced = new Set([...changes.keys(), ...without]);
    const texts = new Map([...changes].filter(([, text]) => Buffer.byteLength(text) <= LONGEST_SHARED_FILE));
    const kept = this.entries.filter(({ path }) => !replaced.has(path));
    const entries = [...kept, ...indexFiles([...texts.keys()], root, libraries, { texts })];
    const all = new Map([...this.texts, ...texts]);
    return new JavaProject({ index: buildIndex(root, entries), overlay: overlayOf(all) }, entries, undefined, all);
  }
}
