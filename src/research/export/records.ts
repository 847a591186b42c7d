import { flawedStatements, flawSlice } from "../../data/flaws.js";
import { patchLabels, patchSlice } from "../../data/patch.js";
import { languageOf, type Row } from "../../data/rows.js";
import { graphOfCode } from "../../learning/training/corpus/examples.js";
import type { GraphRecord } from "./writer.js";

/** A row's one or two functions, with their graphs and labels. */
export async function recordsOfRow(row: Row): Promise<GraphRecord[]> {
  const { id, split, group, cwe, cve, project, path, context } = row;
  const facts = (role: string): GraphRecord["facts"] => ({ row: id, role, group, cwe, cve, project, path, context });
  if (row.role !== "pair") {
    const { code, label, role } = row;
    const graph = await graphOfCode(code, languageOf(row));
    const record = { id, label, split, code, graph, facts: facts(role) };
    if (typeof graph === "string") return [record];
    return [{ ...record, patch: flawedStatements(graph, row), slice: flawSlice(graph, row) }];
  }
  const before = await graphOfCode(row.before, languageOf(row));
  const after = await graphOfCode(row.after, typeof before === "string" ? languageOf(row) : before.source.language);
  const isParsed = typeof before !== "string" && typeof after !== "string";
  const labels = isParsed ? patchLabels(before, after) : undefined;
  const slice = isParsed ? patchSlice(before, after) : undefined;
  const truth = { patch: labels?.statements, deleted: labels?.deleted, slice };
  return [
    { id: `${id}:before`, label: 1, split, code: row.before, graph: before, ...truth, facts: facts("before") },
    { id: `${id}:after`, label: 0, split, code: row.after, graph: after, facts: facts("after") },
  ];
}
