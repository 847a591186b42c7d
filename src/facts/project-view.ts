import { posix } from "node:path";
import type { SourceUnit } from "../code/source/unit.js";
import { keyOf, type NameKind } from "./entries.js";
import { type Asked, addAsked, nothingAsked, partsOf } from "./parts.js";
import type { Dependencies, Project, UsedFile } from "./project.js";
import { ANY_FILE } from "./project-index.js";
import type { Neighbourhood } from "./surroundings.js";

function sharedFolders(a: string, b: string): number {
  let count = 0;
  for (let at = 0; at < a.length && a[at] === b[at]; at++) if (a[at] === "/") count++;
  return count;
}

/** A project as one Java file sees it, with a record of what that file has asked. */
export class ProjectView implements Neighbourhood {
  private readonly keys: Set<number> = new Set();
  private readonly files: Map<number, SourceUnit | undefined> = new Map();
  private readonly asked: Map<SourceUnit, Asked> = new Map();
  private inherited: readonly UsedFile[] = [];

  /** `path` is from the root. */
  constructor(
    private readonly project: Project,
    private readonly path: string,
    private readonly own: SourceUnit,
  ) {}

  private candidates(kind: NameKind, name: string): number[] {
    const key = keyOf(kind, name);
    this.keys.add(key);
    return this.project.candidates(key, this.path);
  }

  has(kind: NameKind, name: string): boolean {
    return this.candidates(kind, name).length > 0;
  }

  /** The nearest file that declares a name. A tie is no answer. */
  private nearest(kind: NameKind, name: string): number | undefined {
    let best: number | undefined;
    let bestRank = -1;
    for (const candidate of this.candidates(kind, name)) {
      const rank = candidate >> 1 === ANY_FILE ? -1 : sharedFolders(this.project.pathOf(candidate >> 1), this.path);
      if (rank < bestRank || rank < 0) continue;
      best = rank > bestRank ? candidate : undefined;
      bestRank = rank;
    }
    return best;
  }

  unitWith(kind: NameKind, name: string, flags: number = 0): SourceUnit | undefined {
    const found = this.nearest(kind, name);
    if (found === undefined || (found & flags) !== flags) return undefined;
    if (this.project.pathOf(found >> 1) === this.path) return this.own;
    const unit = this.files.get(found >> 1) ?? this.project.unit(found >> 1, this.own.language);
    this.files.set(found >> 1, unit);
    return unit;
  }

  properties(name: string): ReadonlyMap<string, string> | undefined {
    const found = this.nearest("properties", name);
    if (found === undefined) return undefined;
    this.files.set(found >> 1, undefined);
    const lines =
      this.project.text(found >> 1)?.matchAll(/^[ \t]*([^#!\s=:][^\s=:]*)(?:[ \t]*[=:]|[ \t])(.*)$/gm) ?? [];
    return new Map(Array.from(lines, ([, key, value]) => [key, value.trim()]));
  }

  askedIn(unit: SourceUnit): Asked {
    let asked = this.asked.get(unit);
    if (!asked) {
      asked = nothingAsked();
      this.asked.set(unit, asked);
    }
    return asked;
  }

  /** Takes on what an earlier analysis used, for the functions whose results are taken from it. */
  inherit({ keys, files }: Dependencies): void {
    const { project } = this;
    for (const key of keys) this.keys.add(key);
    this.inherited = files;
    for (const used of files) {
      const file = project.numberOf(used.path);
      if (file !== undefined && !project.isUnchanged(used)) this.files.set(file, project.unit(file, this.own.language));
    }
  }

  /** A result depends on the whole text of the files whose lines it has `quoted`, by paths from this one's folder. */
  dependencies(quoted: readonly string[]): Dependencies {
    const { project } = this;
    const whole = new Set(quoted.map((path) => posix.join(posix.dirname(this.path), path)));
    const files = new Map(this.inherited.map((used): [string, UsedFile] => [used.path, { ...used, isQuoted: false }]));
    for (const [file, unit] of this.files) {
      const path = project.pathOf(file);
      const earlier = files.get(path)?.parts;
      if (unit && earlier) addAsked(this.askedIn(unit), earlier);
      const parts = unit && partsOf(unit, this.askedIn(unit));
      files.set(path, { path, contentHash: project.index.contentHashes[file], parts, isQuoted: whole.has(path) });
    }
    const keys = [...this.keys];
    return { language: this.own.language, keys, digest: project.digestOf(keys), files: [...files.values()] };
  }
}
