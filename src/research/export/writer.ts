import { checkWritable, writeAtomically } from "../../base/atomic.js";
import { UserError } from "../../base/errors.js";
import type { FunctionGraph } from "../../code/graph/types.js";
import type { Split } from "../../data/rows.js";
import { storedGraph, TYPE_NAMES } from "../../learning/features/stored-graph.js";

export const EXPORT_VERSION: number = 1;

/** One function to export. */
export interface GraphRecord {
  readonly id: string;
  readonly label: 0 | 1;
  readonly split?: Split;
  /** The text that the graph's lines refer to. */
  readonly code: string;
  /** Its graph, or why it has none. */
  readonly graph: FunctionGraph | string;
  /** Node ids: the patch statements, those of them that were deleted or changed, and the ground truth for IoU. */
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
    yield `${JSON.stringify({ format: "vulnlens-graphs", schemaVersion: EXPORT_VERSION, ...TYPE_NAMES })}\n`;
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
  return { ...head, ...storedGraph(graph), patch, deleted, slice };
}
