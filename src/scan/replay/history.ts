import { isJavaProjectFile } from "../../analysis/java.js";
import {
  type Project,
  type ProjectOptions,
  projectOf,
  Shelf,
  type Tree,
  treeOf,
} from "../../analysis/project/project.js";
import type { Repository } from "../../base/git.js";
import { type JavaEntry, JavaProject, type JavaSettings, javaEntryOf } from "../pipeline/java-project.js";
import { type Side, textsOf } from "./sides.js";

/** Of the texts that the present trees do not have. */
const MAX_SPARE_CHARACTERS = 2 ** 25;

/** Makes projects of a repository's trees. A file is read and indexed once, however many trees in a row have it. */
export class History {
  /** By blob, in the order in which they were read. */
  private readonly texts: Map<string, string> = new Map();
  private readonly shelf: Shelf = new Shelf();
  /** Of the last tree, by blob and path. */
  private javaEntries: Map<string, JavaEntry> = new Map();

  constructor(private readonly repository: Repository) {}

  /** Reads what these trees need, and may drop what earlier ones did. */
  async load(sides: readonly Side[]): Promise<void> {
    const present = new Set(sides.flatMap(({ blobs }) => [...blobs.values()]));
    const absent = [...present].filter((id) => !this.texts.has(id));
    for await (const [id, text] of textsOf(this.repository, absent)) this.texts.set(id, text);
    let spare = 0;
    for (const [id, text] of [...this.texts].filter(([id]) => !present.has(id)).reverse()) {
      spare += text.length;
      if (spare > MAX_SPARE_CHARACTERS) this.texts.delete(id);
    }
  }

  /** For a tree that was loaded last. `further` are headers from outside git, by path. */
  cProjectOf(side: Side, options: ProjectOptions, further: Readonly<Record<string, string>> = {}): Project {
    const [own, other] = [this.treeOf(side), treeOf(further)];
    const from = (path: string): Tree => (side.blobs.has(path) ? own : other);
    const paths = [...new Set([...own.paths, ...other.paths])];
    const tree: Tree = { paths, stamp: (path) => from(path).stamp(path), read: (path) => from(path).read(path) };
    return projectOf(tree, { ...options, shelf: this.shelf });
  }

  /** The same for Java. */
  javaProjectOf({ blobs }: Side, settings: JavaSettings): JavaProject {
    const files = [...blobs].filter(([path]) => isJavaProjectFile(path));
    const earlier = this.javaEntries;
    this.javaEntries = new Map(
      files.map(([path, id]) => [`${id} ${path}`, earlier.get(`${id} ${path}`) ?? javaEntryOf(path, this.textOf(id))]),
    );
    const texts = new Map(files.map(([path, id]) => [path, this.textOf(id)]));
    return new JavaProject("", [...this.javaEntries.values()], settings, texts);
  }

  private treeOf({ blobs }: Side): Tree {
    const stamp = (path: string): string => blobs.get(path) ?? "";
    return { paths: [...blobs.keys()], stamp, read: (path) => this.texts.get(stamp(path)) };
  }

  textOf(id: string): string {
    return this.texts.get(id) ?? "";
  }
}
