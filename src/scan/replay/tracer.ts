import { join } from "node:path";
import { Analysis } from "../../analysis/analysis.js";
import type { FileHazards, FunctionHazards } from "../../analysis/hazard.js";
import { Library } from "../../analysis/library/library.js";
import { isProjectFile } from "../../analysis/project/paths.js";
import { messageOf } from "../../base/errors.js";
import type { Repository } from "../../base/git.js";
import { isJava, kindOfPath } from "../../code/source/files.js";
import type { Language } from "../../code/source/syntax.js";
import { lex } from "../../code/source/tokens/lexer.js";
import { type Exclusions, exclusionsFor } from "../files/exclusions.js";
import { threatsOf } from "../files/threats.js";
import { Quoter } from "../pipeline/quoter.js";
import { History } from "./history.js";
import type { ReplaySettings } from "./settings.js";
import type { Side } from "./sides.js";

export type IsWanted = (found: Pick<FunctionHazards, "name" | "startLine" | "endLine">, path: string) => boolean;

export interface PastFile extends FileHazards {
  readonly path: string;
  readonly language: Language;
  readonly quoter: Quoter;
  /** A line's text, without the indent. */
  codeAt(line: number): string;
}

/** Analyses the files of one tree. `isWanted` chooses among C and C++ functions. */
export type Trace = (path: string, isWanted?: IsWanted) => PastFile;

/** Analyses files as they were in a repository's past. */
export class Tracer {
  private readonly history: History;
  private readonly library: Library;
  private readonly exclusions: Exclusions | undefined;

  constructor(
    repository: Repository,
    private readonly settings: Partial<ReplaySettings>,
  ) {
    this.history = new History(repository);
    this.library = new Library(settings.libraryFiles);
    const { root, exclude } = settings;
    this.exclusions = root ? exclusionsFor([root], { root, config: { folder: root, exclude } }) : undefined;
  }

  /** Reads what these trees need, and may drop what earlier ones did. */
  load(sides: readonly Side[]): Promise<void> {
    return this.history.load(sides);
  }

  isExcluded(path: string): boolean {
    return this.exclusions?.has(join(this.settings.root ?? "", path)) ?? false;
  }

  /** All the Java, since a flaw is reported where the request comes in, and mostly mended further on. */
  pathsOf({ paths, blobs }: Side): string[] {
    const java = [...blobs.keys()].filter((path) => isJava(kindOfPath(path)));
    return [...paths.filter(isProjectFile), ...java].filter((path) => !this.isExcluded(path));
  }

  /** For a tree that was loaded last. */
  open(side: Side): Trace {
    const { history, library } = this;
    const { flags, headers = {}, libraryFiles = [], threats } = this.settings;
    let c: Analysis | undefined;
    let java: ReturnType<History["javaProjectOf"]> | undefined;
    const textOf = (path: string): string => headers[path] ?? history.textOf(side.blobs.get(path) ?? "");

    function analyse(path: string, isWanted?: IsWanted): FileHazards & { readonly language: Language } {
      if (isProjectFile(path)) {
        c ??= new Analysis(history.cProjectOf(side, { ...flags, prelude: library.prelude }, headers), library);
        return c.hazardsIn(path, isWanted && ((found) => isWanted(found, path)));
      }
      java ??= history.javaProjectOf(side, { libraryFiles, threats: threatsOf(threats) });
      return java.trace(path);
    }

    return (path, isWanted) => {
      try {
        const { functions, skipped, language } = analyse(path, isWanted);
        let lines: string[] | undefined;
        const codeAt = (line: number): string => {
          lines ??= textOf(path).split(/\r\n?|\n/);
          return lines[line - 1]?.trim() ?? "";
        };
        const quoter = new Quoter(path, language, (each) => lex(textOf(each), language));
        return { path, functions, skipped, language, quoter, codeAt };
      } catch (error) {
        // It is the analysis' failure, and never a missing commit, which would leave the figures.
        throw new Error(`${path}: ${messageOf(error)}`, { cause: error });
      }
    };
  }
}
