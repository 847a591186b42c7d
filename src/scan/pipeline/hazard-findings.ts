/** Gives a hazard its place in its function's graph, and the names by which it is known in other versions. */
import { dirname, join } from "node:path";
import type { FunctionHazards, Hazard, Step } from "../../analysis/hazard.js";
import { isJavaProjectFile } from "../../analysis/java.js";
import { PRELUDE_PATH } from "../../analysis/project/prelude.js";
import { shortHash } from "../../base/digest.js";
import type { FunctionGraph } from "../../code/graph/types.js";
import { kindOfPath } from "../../code/source/files.js";
import type { Language } from "../../code/source/syntax.js";
import { harmIn, nodesOn, stepsIn } from "../../learning/features/traced.js";
import { fromFolder } from "../files/root.js";
import { anchorOf, contextOf, type Leads, type StoredFinding, wordsOf } from "./detail.js";
import { bareWords, statementToldBy, wordsOnLine } from "./statements.js";
import type { TracedProject } from "./traced-project.js";

/** The scanned file. Paths are from the project's root. */
export interface HazardFile {
  readonly root: string;
  readonly path: string;
  /** Of the functions in which a finding has a step. */
  readonly graphs: readonly FunctionGraph[];
  readonly language: Language;
  readonly project: TracedProject;
}

export function leadsOf(graph: FunctionGraph, hazards: readonly Hazard[], path: string): Leads {
  return {
    harms: hazards.flatMap((hazard) => harmIn(graph, hazard)?.id ?? []),
    steps: hazards.flatMap((hazard) => stepsIn(graph, hazard, path)),
    isTraced: hazards.length > 0,
  };
}

export function storedHazard(
  hazard: Hazard,
  found: FunctionHazards,
  graph: FunctionGraph | undefined,
  { root, path, graphs, language, project }: HazardFile,
): StoredFinding {
  const { rule, cwe, score } = hazard;
  // The library's own declarations are in no file that a reader has.
  const witness = hazard.witness.map((step) =>
    step.path === PRELUDE_PATH ? { ...step, path, line: hazard.line } : step,
  );
  const node = graph && harmIn(graph, hazard);
  const { line, column } = node ?? hazard;
  const told = (step: Step): string[] =>
    isJavaProjectFile(step.path) && kindOfPath(step.path) !== "java"
      ? wordsOnLine(project.textOf(step.path), step.line)
      : bareWords(statementToldBy(project.lexedOf(step.path, language).tokens, step), found.name);
  const [first, last] = [witness[0], witness[witness.length - 1]];
  // In C and C++ it is the closing brace, where a leak happens.
  const isAtEnd = hazard.line === found.endLine && !node && language !== "java";
  const own = graph && node ? wordsOf(graph, node.id) : isAtEnd ? [] : told({ ...last, path, line });
  const isHere = (step: Step): boolean =>
    step.path === path && step.line >= line && step.line <= (node?.endLine ?? line);
  const sink = isHere(last) ? own : told(last);
  const inFile = witness.filter((step) => step.path === path);
  const along = graphs.flatMap((each) =>
    [...new Set(inFile.flatMap((step) => nodesOn(each, step.line)))].map(({ id, line }) => ({
      function: each.source.name,
      statement: shortHash(wordsOf(each, id)),
      line,
    })),
  );
  return {
    rule,
    cwe,
    score,
    line,
    column,
    steps: witness.map((step) => ({
      path: step.path === path ? undefined : fromFolder(dirname(join(root, path)), join(root, step.path)),
      line: step.line,
      message: step.message,
    })),
    anchor: anchorOf(found, [cwe, own]),
    statement: shortHash(own),
    context: graph && node ? contextOf(graph, node.id) : shortHash([found.owners]),
    source: shortHash(witness.length > 1 ? told(first) : sink),
    sink: shortHash(sink),
    along,
  };
}
