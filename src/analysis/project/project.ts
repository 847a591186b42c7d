import { UserError } from "../../base/errors.js";
import type { Declaration, Unit } from "../ir/c/unit.js";
import type { Convention } from "../library/releasers.js";
import { Catalogue } from "./catalogue.js";
import type { Flags } from "./commands.js";
import type { Uncovered } from "./coverage.js";
import { isProjectFile } from "./paths.js";
import { preludeOf, preludeTextOf } from "./prelude.js";
import { linkIndex, type ProjectIndex } from "./project-index.js";
import { Shelf } from "./shelf.js";
import { digestOf, type Tree } from "./tree.js";
import { ANSWERS, type Inputs, type Lookup, Workspace } from "./workspace.js";

export { type CompileCommand, type Flags, flagsOfCommands } from "./commands.js";
export type { Uncovered } from "./coverage.js";
export { type FileIndex, indexFile } from "./file-index.js";
export { isProjectFile } from "./paths.js";
export { PRELUDE_PATH } from "./prelude.js";
export { linkIndex, type ProjectIndex } from "./project-index.js";
export { Shelf } from "./shelf.js";
export { type Tree, treeOf } from "./tree.js";

export interface ProjectOptions extends Flags {
  /** By path, as `flagsOfCommands` gives them. */
  readonly commands?: Readonly<Record<string, Flags>>;
  /** C text that follows the library's own prelude. */
  readonly prelude?: string;
  readonly shelf?: Shelf;
}

/** A unit that lists only some of its functions. */
function narrowed(unit: Unit, functions: readonly Declaration[]): Unit {
  return {
    path: unit.path,
    language: unit.language,
    functions,
    declarationsOf: (name) => unit.declarationsOf(name),
    definitionsOf: (name, owner) => unit.definitionsOf(name, owner),
    initialisersOf: (name) => unit.initialisersOf(name),
    isAssigned: (name, isStatic) => unit.isAssigned(name, isStatic),
    isMacroSomewhere: (name) => unit.isMacroSomewhere(name),
    functionsStoredIn: (field) => unit.functionsStoredIn(field),
    subclassesOf: (name) => unit.subclassesOf(name),
  };
}

/**
 * A tree of C and C++ files, read lazily. No answer depends on what was asked before. To bound its memory, `unit` and
 * `unitsOf` may start afresh and give new objects; the old ones keep working.
 */
export class Project {
  /** Is told the key of each project-wide lookup, also of one whose answer was kept. */
  recorder: ((key: string) => void) | undefined;
  private readonly inputs: Inputs;
  private workspace: Workspace;
  private stamp: string | undefined;

  constructor(
    tree: Tree,
    index: ProjectIndex,
    private readonly options: ProjectOptions = {},
  ) {
    this.inputs = {
      tree,
      catalogue: new Catalogue(index),
      shelf: options.shelf ?? new Shelf(),
      flags: options,
      commands: new Map(Object.entries(options.commands ?? {})),
      preludeOf: (dialect) => preludeOf(dialect, options.prelude ?? ""),
      record: (lookup, name) => this.recorder?.(`${lookup} ${name}`),
    };
    this.workspace = new Workspace(this.inputs);
  }

  /** The file under its first configuration. */
  unit(path: string): Unit {
    this.makeRoom();
    return this.workspace.firstUnitOf(this.fileAt(path));
  }

  /** The first unit, and those that show the other arms. Throws a `LimitError` for a file that is past a limit. */
  unitsOf(path: string): readonly Unit[] {
    this.makeRoom();
    const { parts } = this.workspace.coverageOf(this.fileAt(path));
    return parts.map(({ unit, functions }, at) => (at === 0 ? unit : narrowed(unit, functions)));
  }

  /** The file's functions with code that none of its units shows, `#if 0` apart. */
  uncoveredIn(path: string): readonly Uncovered[] {
    return this.workspace.coverageOf(this.fileAt(path)).uncovered;
  }

  /** How many callers test this function's result before they use it, and how many do not. */
  conventionOf(callee: string): Convention {
    return this.workspace.ask("convention", callee);
  }

  /** With a file's own stamp and those of its recorded lookups, this covers all that its units' answers depend on. */
  get headersStamp(): string {
    const { tree, catalogue } = this.inputs;
    const { defines, undefines, includePaths, forcedIncludes, commands, prelude = "" } = this.options;
    this.stamp ??= digestOf([
      JSON.stringify([defines, undefines, includePaths, forcedIncludes, commands]),
      preludeTextOf("cpp", prelude),
      ...catalogue.index.files.flatMap(({ path }, file) => [
        path,
        catalogue.isIncludable(file) ? tree.stamp(path) : "",
      ]),
    ]);
    return this.stamp;
  }

  /** Changes when the answer to a recorded lookup may have. It reads no file. */
  answerStamp(key: string): string {
    const { tree, catalogue } = this.inputs;
    const space = key.indexOf(" ");
    const [lookup, name] = [key.slice(0, space) as Lookup, key.slice(space + 1)];
    if (lookup !== "definitions" && lookup !== "initialisers")
      return digestOf([JSON.stringify(ANSWERS[lookup](catalogue, name))]);
    const [, owner, unqualified] = /^(?:(\w+)::)?(.*)$/s.exec(name) ?? [];
    const files =
      lookup === "definitions" ? catalogue.exportersOf(unqualified, owner) : catalogue.filesWith("initialised", name);
    return digestOf(files.map((file) => catalogue.pathOf(file)).flatMap((path) => [path, tree.stamp(path)]));
  }

  private fileAt(path: string): number {
    const file = this.inputs.catalogue.fileAt(path);
    if (file === undefined) throw new UserError(`${path} is not a C or C++ file of the project`);
    return file;
  }

  private makeRoom(): void {
    if (this.workspace.weight > this.inputs.shelf.mostTokens) this.workspace = new Workspace(this.inputs);
  }
}

/** Indexes the tree's files, apart from those that the shelf has already. */
export function projectOf(tree: Tree, options: ProjectOptions = {}): Project {
  const shelf = options.shelf ?? new Shelf();
  const files = tree.paths.filter(isProjectFile).map((path) => shelf.indexOf(tree, path));
  return new Project(tree, linkIndex(files), { ...options, shelf });
}
