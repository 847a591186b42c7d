import { digestOf } from "../../base/digest.js";
import { UserError } from "../../base/errors.js";
import { type FunctionGraph, isStatement } from "../../code/graph/types.js";
import type { Language } from "../../code/source/syntax.js";
import type { Dataset } from "../../data/dataset.js";
import { languageOf } from "../../data/rows.js";
import { graphOfCode, shortHash } from "../../learning/training/corpus/examples.js";
import { recordsOfRow } from "../export/records.js";
import type { StudySettings } from "./presets.js";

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
}

export interface TestSplit {
  readonly functions: readonly TestFunction[];
  readonly unparsed: number;
  /** In the seeded order in which every sample takes them. */
  readonly specimens: readonly StudiedFunction[];
}

/** A number that depends on the seed and the id alone, and not on the rest of the data. */
export function seedFor(seed: number, id: string): number {
  return Number.parseInt(digestOf([seed, id]).slice(0, 7), 16);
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
      specimens.push({ ...tested, statements, lines: graph.nodes.map(({ line }) => line), patch, deleted, slice });
    }
    onRows(++rows);
  }
  if (rows === 0) throw new UserError('the data has no rows with "split": "test"');
  if (specimens.length === 0) {
    const sizes = `${settings.minStatements} to ${settings.maxStatements ?? "any number of"} statements`;
    throw new UserError(`the test split has no vulnerable function of ${sizes}`);
  }
  return { functions, unparsed: ids.size - functions.length, specimens: inSeededOrder(specimens, settings.seed) };
}

/** The graphs that a PGExplainer learns from: vulnerable functions of the training split, sized like the specimens. */
export async function readTrainingGraphs(dataset: Dataset, settings: StudySettings): Promise<FunctionGraph[]> {
  const vulnerable: { id: string; code: string; language: Language | "header"; context?: string }[] = [];
  for await (const row of dataset.rows()) {
    if (row.split !== "train" || (row.role !== "pair" && row.label === 0)) continue;
    const code = row.role === "pair" ? row.before : row.code;
    vulnerable.push({ id: row.id, code, language: languageOf(row), context: row.context });
  }
  const graphs: FunctionGraph[] = [];
  for (const { code, language, context } of inSeededOrder(vulnerable, settings.seed)) {
    const graph = await graphOfCode(code, language, context);
    if (typeof graph !== "string" && isOfSize(graph, settings) && graphs.push(graph) === settings.pgFunctions) break;
  }
  return graphs;
}

function isOfSize({ nodes }: FunctionGraph, { minStatements, maxStatements }: StudySettings): boolean {
  const statements = nodes.filter(isStatement).length;
  return statements >= minStatements && statements <= (maxStatements ?? statements);
}

function inSeededOrder<Item extends { readonly id: string }>(items: readonly Item[], seed: number): Item[] {
  const placed = items.map((item) => ({ item, place: seedFor(seed, item.id) }));
  return placed.sort((a, b) => a.place - b.place).map(({ item }) => item);
}
