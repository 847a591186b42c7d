import type { SourceKind } from "../code/source/files.js";
import type { Language } from "../code/source/syntax.js";
import { Analysis, type FunctionFilter } from "./analysis.js";
import type { FileHazards } from "./hazard.js";
import { indexJavaFile, JavaAnalysis } from "./java.js";
import { Library } from "./library/library.js";
import { projectOf, treeOf } from "./project/project.js";

/** The name that text with no file goes by. */
export const LONE_PATHS: Readonly<Record<SourceKind, string>> = {
  c: "source.c",
  cpp: "source.cpp",
  header: "source.h",
  java: "Source.java",
  jsp: "source.jsp",
};

let bundled: Library | undefined;

/** Analyses a text as a project of its own, with the default settings. */
export function analysisAlone(text: string, language: Language): (isWanted: FunctionFilter) => FileHazards {
  const path = LONE_PATHS[language];
  const tree = treeOf({ [path]: text });
  if (language === "java") {
    const analysis = new JavaAnalysis(tree, [indexJavaFile(path, text)], { libraryFiles: [], threats: ["remote"] });
    return (isWanted) => analysis.hazardsIn(path, isWanted);
  }
  bundled ??= new Library();
  const analysis = new Analysis(projectOf(tree, { prelude: bundled.prelude }), bundled);
  return (isWanted) => analysis.hazardsIn(path, isWanted);
}
