import { digestOf } from "../../base/digest.js";
import { UserError } from "../../base/errors.js";
import { forwardSlice } from "../../code/graph/slice.js";
import { type FunctionGraph, isStatement } from "../../code/graph/types.js";
import type { Language } from "../../code/source/syntax.js";
import type { Dataset } from "../../data/dataset.js";
import { languageOf } from "../../data/rows.js";
import { graphOfCode, shortHash } from "../../learning/training/corpus/examples.js";
import { recordsOfRow } from "../export/records.js";
import type { StudySettings } from "./presets.js";
import type { DataSummary } from "./results.js";
import { seedFor } from "./seeds.js";

/** A function of the test split that parses, as plain data. */
export interface TestFunction {
  readonly id: string;
  readonly group: string;
  readonly label: 0 | 1;
  readonly code: string;
  readonly language: Language;
  /** The helpers and constants that it uses, for a detector that follows calls. */
  readonly context?: string;
  readonly hash: string;
}

/** A vulnerable one of a size to explain. The ground truths are node ids, and are empty where the data has none. */
export interface StudiedFunction extends TestFunction {
  readonly statements: number;
  /** Each node's first line. */
  readonly lines: readonly number[];
  readonly patch: readonly number[];
  readonly deleted: readonly number[];
  readonly slice: readonly number[];
  /** All that depends on the patch, by which a change in the graph's edges is noticed. */
  readonly dependents: readonly number[];
  readonly cwe: readonly string[];
}

export interface TestSplit {
  readonly functions: readonly TestFunction[];
  readonly unparsed: number;
  /** Every sample takes them in this order, once `inSeededOrder` has set it. */
  readonly specimens: readonly StudiedFunction[];
}

export async function readTestSplit(
  dataset: Dataset,
  settings: StudySettings,
  onRows: (done: number) => void,
): Promise<TestSplit> {
  const functions: TestFunction[] = [];
  const specimens: StudiedFunction[] = [];
  const ids = new Set<string>();
  let rows = 0;
  for await (const row of dataset.rows()) {
    if (row.split !== "test") continue;
    for (const { id, label, code, graph, patch = [], deleted = [], slice = [] } of await recordsOfRow(row)) {
      if (ids.has(id)) throw new UserError(`two test functions have the id ${id}`);
      ids.add(id);
      if (typeof graph === "string") continue;
      const { language } = graph.source;
      const tested = {
        id,
        group: row.group,
        label,
        code,
        language,
        context: row.context,
        hash: shortHash(graph.source),
      };
      functions.push(tested);
      const statements = graph.nodes.filter(isStatement).length;
      if (label === 0 || !isOfSize(graph, settings)) continue;
      const lines = graph.nodes.map(({ line }) => line);
      const dependents = forwardSlice(graph, patch).filter((node) => isStatement(graph.nodes[node]));
      specimens.push({ ...tested, statements, lines, patch, deleted, slice, dependents, cwe: row.cwe ?? [] });
    }
    onRows(++rows);
  }
  if (rows === 0) throw new UserError('the data has no rows with "split": "test"');
  if (specimens.length === 0) {
    const sizes = `${settings.minStatements} to ${settings.maxStatements ?? "any number of"} statements`;
    throw new UserError(`the test split has no vulnerable function of ${sizes}`);
  }
  return { functions, unparsed: ids.size - functions.length, specimens };
}

/** Names the graphs that explanations were made of. The slice is only measured against, and may change. */
export function graphsDigest(specimens: readonly StudiedFunction[]): string {
  return digestOf(specimens.map(({ slice, dependents, cwe, ...graph }) => ({ ...graph, slice: dependents })));
}

export function dataSummary({ hash }: Dataset, { functions, unparsed, specimens }: TestSplit): DataSummary {
  return {
    hash,
    functions: functions.length,
    unparsed,
    vulnerable: functions.filter(({ label }) => label === 1).length,
    candidates: specimens.length,
    withTruth: specimens.filter(({ patch }) => patch.length > 0).length,
    withDeleted: specimens.filter(({ deleted }) => deleted.length > 0).length,
  };
}

/** The graphs that a PGExplainer learns from: vulnerable functions of the training split, sized like the specimens. */
export async function readTrainingGraphs(
  dataset: Dataset,
  settings: StudySettings,
  seed: number,
): Promise<FunctionGraph[]> {
  const vulnerable: { id: string; code: string; language: Language | "header"; context?: string }[] = [];
  for await (const row of dataset.rows()) {
    if (row.split !== "train" || (row.role !== "pair" && row.label === 0)) continue;
    const code = row.role === "pair" ? row.before : row.code;
    vulnerable.push({ id: row.id, code, language: languageOf(row), context: row.context });
  }
  const graphs: FunctionGraph[] = [];
  for (const { code, language, context } of inSeededOrder(vulnerable, seed)) {
    const graph = await graphOfCode(code, language, context);
    if (typeof graph !== "string" && isOfSize(graph, settings) && graphs.push(graph) === settings.pgFunctions) break;
  }
  return graphs;
}

function isOfSize({ nodes }: FunctionGraph, { minStatements, maxStatements }: StudySettings): boolean {
  const statements = nodes.filter(isStatement).length;
  return statements >= minStatements && statements <= (maxStatements ?? statements);
}

export function inSeededOrder<Item extends { readonly id: string }>(items: readonly Item[], seed: number): Item[] {
  const placed = items.map((item) => ({ item, place: seedFor(seed, item.id) }));
  return placed.sort((a, b) => a.place - b.place).map(({ item }) => item);
}
