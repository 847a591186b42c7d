/** A project's Java files, parsed as they are asked for. */

import { TEST_PATH, targetsOf } from "../../ir/java/members.js";
import type { PackedRun } from "../../ir/java/packed-run.js";
import { parseFile } from "../../ir/java/parse-declarations.js";
import {
  type Classpath,
  type ClassSymbol,
  FileSymbol,
  type MethodSymbol,
  type Targets,
} from "../../ir/java/symbols.js";
import { simpleName } from "../../ir/java/types.js";
import type { JavaLibrary } from "../../library/java/library.js";
import { append, memo } from "../memo.js";
import { digestOf, type Tree } from "../tree.js";
import { isClassName, type JavaFileIndex, tokensIn } from "./file-index.js";
import { type Recorded, Recorder } from "./recorder.js";
import { isAtLeast } from "./versions.js";

/** A token takes about 25 bytes. */
const MOST_KEPT_TOKENS = 4_000_000;
const MOST_IMPLEMENTERS = 16;
const CALLED = "called ";
/** The answer to this lookup changes when a class, a supertype, a file or a library's version comes or goes. */
export const STRUCTURE = "";

function sharedLength(a: string, b: string): number {
  let length = 0;
  while (length < a.length && a[length] === b[length]) length++;
  return length;
}

export class JavaClasspath implements Classpath {
  /** Is told the key of each thing that an answer depends on. */
  readonly recorder: Recorder = new Recorder();
  private readonly targets: Map<ClassSymbol, Map<MethodSymbol, Recorded<Targets>>> = new Map();
  private readonly pathsByClass: Map<string, string[]> = new Map();
  private readonly bySupertype: Map<string, [path: string, name: string][]> = new Map();
  private readonly mappers: Map<string, string[]> = new Map();
  private readonly files: Map<string, FileSymbol> = new Map();
  private readonly tokens: Map<string, PackedRun> = new Map();
  private readonly subclasses: Map<ClassSymbol, readonly ClassSymbol[]> = new Map();
  /** In the order of their paths. */
  private readonly index: readonly JavaFileIndex[];
  private pathsByCall: Map<string, string[]> | undefined;
  private latest: { path: string; run: PackedRun } | undefined;
  private keptTokens = 0;

  constructor(
    private readonly tree: Tree,
    index: readonly JavaFileIndex[],
    readonly libraries: JavaLibrary,
  ) {
    this.index = index.toSorted((a, b) => (a.path < b.path ? -1 : 1));
    for (const { path, classes, namespace } of this.index) {
      if (namespace !== undefined) append(this.mappers, namespace, path);
      for (const [name, ...supertypes] of classes) {
        append(this.pathsByClass, name, path);
        for (const supertype of supertypes) append(this.bySupertype, supertype, [path, name]);
      }
    }
  }

  get size(): number {
    return this.index.length;
  }

  use(path: string): void {
    this.recorder.note(path);
  }

  textOf(path: string): string {
    this.use(path);
    return this.tree.read(path) ?? "";
  }

  tokensOf(path: string): PackedRun {
    if (this.latest?.path === path) return this.latest.run;
    let run = this.tokens.get(path);
    if (!run) {
      run = tokensIn(path, this.tree.read(path) ?? "");
      this.keptTokens += run.length;
    }
    this.tokens.delete(path);
    for (const [oldest, { length }] of this.tokens) {
      if (this.keptTokens <= MOST_KEPT_TOKENS) break;
      this.tokens.delete(oldest);
      this.keptTokens -= length;
    }
    this.tokens.set(path, run);
    this.latest = { path, run };
    return run;
  }

  fileAt(path: string): FileSymbol {
    let file = this.files.get(path);
    if (!file) {
      file = new FileSymbol(path, parseFile(this.tokensOf(path)), this);
      this.files.set(path, file);
    }
    return file;
  }

  classNamed(qualified: string, from: string): ClassSymbol | undefined {
    const path = this.nearest(this.pathsByClass.get(qualified), from);
    return path === undefined ? undefined : this.classIn(path, qualified);
  }

  subclassesOf(declared: ClassSymbol): readonly ClassSymbol[] {
    const candidates = this.bySupertype.get(simpleName(declared.type.name)) ?? [];
    for (const [path] of candidates) this.use(path);
    if (!this.subclasses.has(declared)) {
      const found = candidates.flatMap(([path, name]) => this.classIn(path, name) ?? []);
      this.subclasses.set(
        declared,
        found.filter(({ supertypes }) => supertypes.some((each) => each.declared === declared)),
      );
    }
    return this.subclasses.get(declared) as readonly ClassSymbol[];
  }

  targetsOf(declared: ClassSymbol, method: MethodSymbol, from: string): Targets {
    if (TEST_PATH.test(from)) return targetsOf(declared, method, true);
    const known = memo(this.targets, declared, () => new Map());
    return this.recorder.remember(known, method, () => targetsOf(declared, method, false));
  }

  implementersOf(outside: string): readonly ClassSymbol[] {
    const candidates = this.bySupertype.get(simpleName(outside)) ?? [];
    return (candidates.length > MOST_IMPLEMENTERS ? [] : candidates).flatMap(([path, name]) => {
      this.use(path);
      const found = this.classIn(path, name);
      return found?.supertypes.some((each) => each.name === outside) ? found : [];
    });
  }

  mappersOf(namespace: string): readonly string[] {
    return this.mappers.get(namespace) ?? [];
  }

  /** The `.properties` file that a class would load by this name. */
  resourceAt(name: string, from: string): string | undefined {
    const wanted = `/${name.replace(/^\//, "")}`;
    return this.nearest(
      this.index.flatMap(({ path }) => (`/${path}`.endsWith(wanted) ? path : [])),
      from,
    );
  }

  /** Those that call a method of this name. */
  filesCalling(name: string): readonly string[] {
    this.recorder.note(CALLED + name);
    if (!this.pathsByCall) {
      this.pathsByCall = new Map();
      for (const { path, calls } of this.index)
        for (const called of calls.split(" ")) append(this.pathsByCall, called, path);
    }
    return this.pathsByCall.get(name) ?? [];
  }

  /** Those that call a method of this name, and also name one of these classes. */
  filesCallingIn(name: string, classes: readonly string[]): readonly string[] {
    if (!classes.every(isClassName)) return this.filesCalling(name);
    const naming = new Set(classes.flatMap((each) => this.filesCalling(each)));
    return this.filesCalling(name).filter((path) => naming.has(path));
  }

  /**
   * The files that may call a method. A static one, and one of a final class with no supertype, is taken to be called
   * only where its class or a subclass is named.
   */
  callersOf({ name, owners, path }: { name: string; owners: readonly string[]; path: string }): readonly string[] {
    const owner = this.fileAt(path)
      .allClasses()
      .find((each) => each.owners.join() === owners.join());
    if (!owner) return this.filesCalling(name);
    const isAlone = owner.syntax.modifiers.words.includes("final") && owner.supertypes.length === 0;
    const methods = owner.methods.filter(({ syntax }) => syntax.name === name);
    const isStatic = methods.length > 0 && methods.every((method) => method.has("static"));
    if (!isAlone && !isStatic) return this.filesCalling(name);
    const family = new Set([owner]);
    for (const each of family) for (const subclass of this.subclassesOf(each)) family.add(subclass);
    return this.filesCallingIn(
      name,
      [...family].map(({ syntax }) => syntax.name),
    );
  }

  /** `release` is an artifact and its version, with a space between. */
  hasReached(release: string): boolean {
    const [artifact, version] = release.split(" ");
    return isAtLeast(
      this.index.flatMap(({ versions }) => (versions ? [versions] : [])),
      artifact,
      version,
    );
  }

  answerStamp(key: string): string {
    if (key.startsWith(CALLED)) return this.filesCalling(key.slice(CALLED.length)).join();
    if (key !== STRUCTURE) return this.tree.stamp(key);
    return digestOf(
      this.index
        .map(({ path, classes, namespace, versions }) => JSON.stringify([path, classes, namespace, versions]))
        .sort(),
    );
  }

  private nearest(paths: readonly string[] = [], from: string): string | undefined {
    return paths.reduce<string | undefined>(
      (best, path) => (best === undefined || sharedLength(path, from) > sharedLength(best, from) ? path : best),
      undefined,
    );
  }

  private classIn(path: string, qualified: string): ClassSymbol | undefined {
    const file = this.fileAt(path);
    const isWanted = ({ type }: ClassSymbol): boolean => type.name === qualified;
    return file.classes.find(isWanted) ?? file.allClasses().find(isWanted);
  }
}
