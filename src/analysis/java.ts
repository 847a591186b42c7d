import { messageOf } from "../base/errors.js";
import { LimitError } from "../code/source/limits.js";
import type { Lexed } from "../code/source/tokens/lexer.js";
import type { FunctionFilter } from "./analysis.js";
import type { JavaChecker } from "./checkers/java/checker.js";
import { inspect, JAVA_CHECKERS } from "./checkers/java/index.js";
import { doubtOfUse } from "./checkers/java/unused.js";
import { mayMisuseValues, Values } from "./checkers/java/values.js";
import type { FileHazards, FunctionHazards, Hazard } from "./hazard.js";
import { definitionsIn, type JavaDefinition } from "./ir/java/definitions.js";
import { lexedFor } from "./ir/java/tokens.js";
import { JavaLibrary } from "./library/java/library.js";
import type { LibraryFile } from "./library/schema.js";
import { JavaClasspath, STRUCTURE } from "./project/java/classpath.js";
import type { JavaFileIndex } from "./project/java/file-index.js";
import { isPage } from "./project/java/pages.js";
import { addKeys } from "./project/java/recorder.js";
import type { Tree } from "./project/tree.js";
import { Flows } from "./taint/flows.js";
import { DOUBT } from "./taint/run.js";
import type { Threat } from "./taint/survey.js";

export { indexJavaFile, isJavaProjectFile, type JavaFileIndex } from "./project/java/file-index.js";
export { FROM_CALLER } from "./taint/labels.js";
export type { Threat };

export interface JavaOptions {
  readonly libraryFiles?: readonly LibraryFile[];
  readonly threats?: readonly Threat[];
  /** Beside the bundled ones. */
  readonly javaCheckers?: readonly JavaChecker[];
}

const libraries: WeakMap<readonly LibraryFile[], JavaLibrary> = new WeakMap();
const NO_FILES: readonly LibraryFile[] = [];

/** Finds the hazards in a project's Java files and pages. A function's do not depend on what else has been analysed. */
export class JavaAnalysis {
  private readonly classpath: JavaClasspath;
  private readonly checkers: readonly JavaChecker[];
  private readonly flows: Flows;
  private readonly values: Values;

  constructor(
    tree: Tree,
    files: readonly JavaFileIndex[],
    { libraryFiles = NO_FILES, threats = [], javaCheckers = [] }: JavaOptions = {},
  ) {
    const own = libraryFiles.length === 0 ? NO_FILES : libraryFiles;
    if (!libraries.has(own)) libraries.set(own, new JavaLibrary(own));
    this.classpath = new JavaClasspath(tree, files, libraries.get(own) as JavaLibrary);
    this.checkers = [...JAVA_CHECKERS, ...javaCheckers];
    this.flows = new Flows(this.classpath, this.checkers, threats, mayMisuseValues);
    this.values = new Values(this.flows);
  }

  /** `lookups` is given the keys of all that the result depends on, for `answerStamp`. */
  hazardsIn(path: string, isWanted?: FunctionFilter, lookups?: Set<string>): FileHazards {
    const recorded = this.flows.recorder.recordApart(() => this.analyse(path, isWanted));
    if (lookups) addKeys(recorded, lookups.add(STRUCTURE));
    return recorded.value;
  }

  /** Saves lexing a file again, unless it is a page or has escapes. */
  lexedOf(path: string): Lexed | undefined {
    return isPage(path) ? undefined : lexedFor(this.classpath.tokensOf(path), () => this.classpath.textOf(path));
  }

  answerStamp(key: string): string {
    return this.classpath.answerStamp(key);
  }

  /** Code that may never run has its hazards doubted, unless a library's callers are hostile. */
  private weighed(definition: JavaDefinition, hazards: Hazard[]): Hazard[] {
    const { survey } = this.flows;
    if (hazards.length === 0 || survey.isHostile("library")) return hazards;
    const doubt = doubtOfUse(definition, this.classpath, survey.entryOf(definition).inputs.includes("remote"));
    return doubt === 0 ? hazards : hazards.map((each) => ({ ...each, score: each.score * DOUBT ** doubt }));
  }

  private analyse(path: string, isWanted?: FunctionFilter): FileHazards {
    const file = this.classpath.fileAt(path);
    const functions: FunctionHazards[] = [];
    const skipped = [...new Set(file.syntax.unread)].map((line) => ({
      name: "a declaration",
      line,
      reason: "it does not parse",
    }));
    for (const definition of file.allClasses().flatMap(definitionsIn)) {
      if (isWanted && !isWanted(definition)) continue;
      const { name, owners, startLine, endLine, method } = definition;
      try {
        const { isPartial } = this.flows.survey.outlineOf(definition);
        const results = [this.flows.hazardsOf(definition), this.values.hazardsOf(definition)];
        const run = results[0].hazards.concat(results[1].hazards);
        const hazards = [...run, ...inspect(definition, this.classpath, run, this.checkers)];
        const isCut = results.some((result) => result.isCut);
        const weighed = this.weighed(definition, hazards);
        const ordered = weighed.toSorted((a, b) => a.line - b.line || a.column - b.column || a.cwe - b.cwe);
        // An initialiser counts as a function only when there is something to say of it.
        if (method || isPartial || hazards.length > 0)
          functions.push({ name, owners, startLine, endLine, isPartial, isCut, hazards: ordered });
      } catch (error) {
        const reason = error instanceof LimitError ? error.message : `the analysis failed on it: ${messageOf(error)}`;
        skipped.push({ name, line: startLine, reason });
      }
    }
    return { functions: functions.sort((a, b) => a.startLine - b.startLine), skipped };
  }
}
