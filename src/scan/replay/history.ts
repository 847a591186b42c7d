import { type Project, projectOf, Shelf } from "../../analysis/project/project.js";
import type { Repository } from "../../base/git.js";
import { type Side, textsOf } from "./sides.js";

/** Of the texts that the present trees do not have. */
const MAX_SPARE_CHARACTERS = 2 ** 25;

/** Makes projects of a repository's trees. A file is read and indexed once, however many trees in a row have it. */
export class History {
  /** By blob, in the order in which they were read. */
  private readonly texts: Map<string, string> = new Map();
  private readonly shelf: Shelf = new Shelf();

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

  /** For a tree that was loaded last. */
  projectOf({ blobs }: Side, prelude: string): Project {
    const stamp = (path: string): string => blobs.get(path) ?? "";
    const read = (path: string): string | undefined => this.texts.get(stamp(path));
    return projectOf({ paths: [...blobs.keys()], stamp, read }, { prelude, shelf: this.shelf });
  }

  textOf(id: string): string {
    return this.texts.get(id) ?? "";
  }
}
