import { forwardSlice } from "../../code/graph/slice.js";
import { isStatement } from "../../code/graph/types.js";
import { patchLabels } from "../../data/patch.js";
import { languageOf, type Row } from "../../data/rows.js";
import { graphOfCode, statementsOn } from "../../learning/training/corpus/examples.js";
import type { GraphRecord } from "./writer.js";

/** A row's one or two functions, with their graphs and labels. */
export async function recordsOfRow(row: Row): Promise<GraphRecord[]> {
  const { id, split, group, cwe, cve, project, path, context } = row;
  const facts = (role: string): GraphRecord["facts"] => ({ row: id, role, group, cwe, cve, project, path, context });
  if (row.role !== "pair") {
    const { code, label, role, flawLines = [] } = row;
    const graph = await graphOfCode(code, languageOf(row));
    const record = { id, label, split, code, graph, facts: facts(role) };
    if (typeof graph === "string") return [record];
    const patch = statementsOn(graph, flawLines);
    return [{ ...record, patch, slice: forwardSlice(graph, patch).filter((node) => isStatement(graph.nodes[node])) }];
  }
  const before = await graphOfCode(row.before, languageOf(row));
  const after = await graphOfCode(row.after, typeof before === "string" ? languageOf(row) : before.source.language);
  const labels = typeof before === "string" || typeof after === "string" ? undefined : patchLabels(before, after);
  const truth = { patch: labels?.statements, deleted: labels?.deleted, slice: labels?.slice };
  return [
    { id: `${id}:before`, label: 1, split, code: row.before, graph: before, ...truth, facts: facts("before") },
    { id: `${id}:after`, label: 0, split, code: row.after, graph: after, facts: facts("after") },
  ];
}
