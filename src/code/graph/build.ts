import type { SourceFunction } from "../source/syntax.js";
import { addControlDependence } from "./control-dependence.js";
import { buildControlFlow } from "./control-flow.js";
import { addDataDependence } from "./data-dependence.js";
import type { FunctionGraph } from "./types.js";

/** A function's statements with their control flow, data dependence and control dependence, in that order. */
export function buildGraph(source: SourceFunction): FunctionGraph {
  const flow = buildControlFlow(source);
  const edges = flow.edges.slice();
  addDataDependence(source, flow, edges);
  addControlDependence(flow.nodes.length, flow.decisions, edges);
  return { source, nodes: flow.nodes, edges };
}
