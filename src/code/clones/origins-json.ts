import { isStatement } from "../graph/types.js";
import type { ClonedFunction, ClonedSource, CloneOptions } from "./clone.js";

const SCHEMA_VERSION = 1;

function describe(path: string, { graph, original, origins, sites }: ClonedFunction): object {
  const { name, startLine, endLine, parse } = graph.source;
  return {
    path,
    name,
    startLine,
    endLine,
    parse,
    original: { startLine: original.source.startLine, endLine: original.source.endLine },
    sites,
    statements: graph.nodes.filter(isStatement).map(({ id, line, endLine, column }) => {
      const from = original.nodes[origins[id]];
      const origin = from ? { node: from.id, line: from.line, endLine: from.endLine, column: from.column } : null;
      return { node: id, line, endLine, column, origin };
    }),
  };
}

/** Where each statement of a rewritten file came from. */
export function originsAsJson(path: string, clone: ClonedSource, { transforms, seed }: CloneOptions): string {
  const functions = clone.functions.map((cloned) => describe(path, cloned));
  const sites = Object.fromEntries(
    transforms.map((number) => [number, clone.functions.reduce((sum, cloned) => sum + cloned.sites[number], 0)]),
  );
  return `${JSON.stringify({ schemaVersion: SCHEMA_VERSION, transforms, seed, sites, functions }, null, 2)}\n`;
}
