/** The hazards of a parsed function, and their places in its graph. */
import { analysisAlone, LONE_PATHS } from "../../analysis/alone.js";
import type { FunctionHazards, Hazard } from "../../analysis/hazard.js";
import { Attachment } from "../../base/attachment.js";
import { tokensOf } from "../../code/graph/code.js";
import { type FunctionGraph, type GraphNode, isStatement } from "../../code/graph/types.js";
import type { SourceFunction } from "../../code/source/syntax.js";
import { type SourceUnit, unitOf } from "../../code/source/unit.js";
import type { Slice } from "./slice.js";

export interface Traced {
  /** What the hazards' steps call the function's file. */
  readonly path: string;
  /** Of any score. */
  readonly hazards: readonly Hazard[];
  /** The slice of the one that the judge finds likeliest, if it was asked. */
  readonly surest?: Slice;
}

export type Extent = Pick<FunctionHazards, "name" | "startLine" | "endLine">;

const known = new Attachment<SourceFunction, Traced>();
const analyses = new Attachment<SourceUnit, ReturnType<typeof analysisAlone>>();

/** The two parsers agree on a function's name and on one of its ends, since an `#if` may hold the other. */
export function isSameFunction(a: Extent, b: Extent): boolean {
  return a.name === b.name && (a.endLine === b.endLine || a.startLine === b.startLine);
}

/** Gives a function the hazards that it has in its project. */
export function situate(source: SourceFunction, traced: Traced): void {
  known.set(source, traced);
}

/** A function that was not situated is analysed in its own file alone. */
export function tracedIn(source: SourceFunction): Traced {
  const traced = known.get(source) ?? { path: LONE_PATHS[source.language], hazards: hazardsAlone(source) };
  situate(source, traced);
  return traced;
}

function hazardsAlone(source: SourceFunction): Hazard[] {
  const unit = unitOf(source);
  if (!unit) return [];
  const analysis = analyses.get(unit) ?? analysisAlone(unit.lexed.text, unit.language);
  analyses.set(unit, analysis);
  return analysis((found) => isSameFunction(found, source)).functions.flatMap(({ hazards }) => hazards);
}

export function nodesOn({ nodes }: FunctionGraph, line: number): GraphNode[] {
  return nodes.filter((node) => node.line <= line && line <= node.endLine);
}

/** None for a closing brace, or for an arm of an `#if` that the graph lacks. */
export function harmIn(graph: FunctionGraph, { line, column }: Hazard): GraphNode | undefined {
  const holds = (node: GraphNode): boolean =>
    tokensOf(graph, node).some((token) => token.line === line && token.column === column);
  return nodesOn(graph, line).filter(isStatement).findLast(holds);
}

/** The ids of the nodes that a hazard's steps lie in, in the steps' order. */
export function stepsIn(graph: FunctionGraph, { witness }: Hazard, path: string): number[] {
  const nodes = witness.flatMap((step) => (step.path === path ? nodesOn(graph, step.line) : []));
  return [...new Set(nodes.map(({ id }) => id))];
}
