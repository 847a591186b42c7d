import { checkWritable, writeAtomically } from "../../base/atomic.js";
import { UserError } from "../../base/errors.js";
import { codeOf, tokensOf } from "../../code/graph/code.js";
import type { EdgeKind, FunctionGraph, NodeKind } from "../../code/graph/types.js";
import type { Split } from "../../data/rows.js";

export const EXPORT_VERSION: number = 1;

/** A kind's number is part of the format: add new ones at the end. */
const NODE_TYPES: Readonly<Record<NodeKind, number>> = {
  entry: 0,
  exit: 1,
  expression: 2,
  declaration: 3,
  unparsed: 4,
  condition: 5,
  loop: 6,
  switch: 7,
  case: 8,
  catch: 9,
  return: 10,
  throw: 11,
  jump: 12,
};
const EDGE_TYPES: Readonly<Record<EdgeKind, number>> = { cfg: 0, data: 1, control: 2 };

/** One function to export. */
export interface GraphRecord {
  readonly id: string;
  readonly label: 0 | 1;
  readonly split?: Split;
  /** The text that the graph's lines refer to. */
  readonly code: string;
  /** Its graph, or why it has none. */
  readonly graph: FunctionGraph | string;
  /** Node ids: the patch statements, those of them that were deleted or changed, and the slice from the patch. */
  readonly patch?: readonly number[];
  readonly deleted?: readonly number[];
  readonly slice?: readonly number[];
  /** Further keys to write as they are, such as `group`, or a clone's origin. */
  readonly facts?: Readonly<Record<string, unknown>>;
}

export interface ExportSummary {
  functions: number;
  /** Those of them with no graph. */
  unparsed: number;
}

/** Writes JSON Lines: a header, then one line for each record. On any failure `path` stays as it was. */
export async function writeGraphs(
  records: Iterable<GraphRecord> | AsyncIterable<GraphRecord>,
  path: string,
): Promise<ExportSummary> {
  if (/\.gz$/i.test(path)) throw new UserError(`cannot write ${path}: an export is plain JSON Lines, not gzip`);
  checkWritable(path);
  const summary: ExportSummary = { functions: 0, unparsed: 0 };
  const ids = new Set<string>();
  // A fault in the records is not a fault in writing, and keeps its own message.
  let fault: unknown;
  async function* lines(): AsyncGenerator<string> {
    const kinds = { nodeTypes: Object.keys(NODE_TYPES), edgeTypes: Object.keys(EDGE_TYPES) };
    yield `${JSON.stringify({ format: "vulnlens-graphs", schemaVersion: EXPORT_VERSION, ...kinds })}\n`;
    try {
      for await (const record of records) {
        if (ids.has(record.id)) throw new UserError(`two functions have the id ${record.id}`);
        ids.add(record.id);
        summary.functions++;
        if (typeof record.graph === "string") summary.unparsed++;
        yield `${JSON.stringify(storedForm(record))}\n`;
      }
    } catch (error) {
      fault = error;
      throw error;
    }
  }
  await writeAtomically(path, lines()).catch((error) => Promise.reject(fault ?? error));
  return summary;
}

function storedForm({
  id,
  label,
  split,
  code,
  graph,
  patch = [],
  deleted = [],
  slice = [],
  facts,
}: GraphRecord): object {
  const head = { id, label, split: split ?? null, ...facts, code };
  if (typeof graph === "string") return { ...head, failure: graph };
  const { nodes, edges, source } = graph;
  return {
    ...head,
    language: source.language,
    parse: source.parse,
    nodeType: nodes.map(({ kind }) => NODE_TYPES[kind]),
    nodeCode: nodes.map((node) => codeOf(graph, node)),
    nodeTokens: nodes.map((node) => tokensOf(graph, node).map(({ text }) => text)),
    line: nodes.map(({ line }) => line),
    endLine: nodes.map(({ endLine }) => endLine),
    edgeIndex: [edges.map(({ from }) => from), edges.map(({ to }) => to)],
    edgeType: edges.map(({ kind }) => EDGE_TYPES[kind]),
    edgeLabel: edges.map((edge) => edge.label ?? ""),
    patch,
    deleted,
    slice,
  };
}
