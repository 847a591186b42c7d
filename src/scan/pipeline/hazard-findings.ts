/** Gives a hazard its place in its function's graph, and the names by which it is known in other versions. */
import { dirname, join } from "node:path";
import type { FunctionHazards, Hazard, Step } from "../../analysis/hazard.js";
import { PRELUDE_PATH } from "../../analysis/project/prelude.js";
import { shortHash } from "../../base/digest.js";
import { tokensOf } from "../../code/graph/code.js";
import { type FunctionGraph, type GraphNode, isStatement } from "../../code/graph/types.js";
import type { Lexed } from "../../code/source/tokens/lexer.js";
import { fromFolder } from "../files/root.js";
import { anchorOf, hashesAround, type Leads, type StoredFinding, wordsOf } from "./detail.js";
import { bareWords, statementToldBy } from "./statements.js";

/** The scanned file. Paths are from the project's root. */
export interface HazardFile {
  readonly root: string;
  readonly path: string;
  /** Of the functions in which a finding has a step. */
  readonly graphs: readonly FunctionGraph[];
  lexedOf(path: string): Lexed;
}

function nodesOn({ nodes }: FunctionGraph, line: number): GraphNode[] {
  return nodes.filter((node) => node.line <= line && line <= node.endLine);
}

/** None for a closing brace, or for an arm of an `#if` that the graph lacks. */
function harmIn(graph: FunctionGraph, { line, column }: Hazard): GraphNode | undefined {
  const holds = (node: GraphNode): boolean =>
    tokensOf(graph, node).some((token) => token.line === line && token.column === column);
  return nodesOn(graph, line).filter(isStatement).findLast(holds);
}

export function leadsOf(graph: FunctionGraph, hazards: readonly Hazard[], path: string): Leads {
  const steps = hazards.flatMap(({ witness }) => witness.filter((step) => step.path === path));
  return {
    harms: hazards.flatMap((hazard) => harmIn(graph, hazard)?.id ?? []),
    steps: steps.flatMap(({ line }) => nodesOn(graph, line).map(({ id }) => id)),
    isTraced: hazards.length > 0,
  };
}

export function storedHazard(
  hazard: Hazard,
  found: FunctionHazards,
  graph: FunctionGraph | undefined,
  { root, path, graphs, lexedOf }: HazardFile,
): StoredFinding {
  const { rule, cwe, score } = hazard;
  // The library's own declarations are in no file that a reader has.
  const witness = hazard.witness.map((step) =>
    step.path === PRELUDE_PATH ? { ...step, path, line: hazard.line } : step,
  );
  const node = graph && harmIn(graph, hazard);
  const { line, column } = node ?? hazard;
  const told = (step: Step): string[] => bareWords(statementToldBy(lexedOf(step.path).tokens, step), found.name);
  const [first, last] = [witness[0], witness[witness.length - 1]];
  const isAtEnd = hazard.line === found.endLine && !node;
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
    context: graph && node ? hashesAround(graph, node.id).context : shortHash([found.owners]),
    source: shortHash(witness.length > 1 ? told(first) : sink),
    sink: shortHash(sink),
    along,
  };
}
