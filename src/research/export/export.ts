import { existsSync, realpathSync } from "node:fs";
import { dirname } from "node:path";
import { UserError } from "../../base/errors.js";
import { openDataset } from "../../data/dataset.js";
import type { Split } from "../../data/rows.js";
import { recordsOfRow } from "./records.js";
import type { GraphRecord } from "./writer.js";
import { type ExportSummary, writeGraphs } from "./writer.js";

export interface ExportOptions {
  /** The file to write. */
  readonly output: string;
  /** Only the rows of these splits. */
  readonly splits?: readonly Split[];
  readonly onRows?: (done: number) => void;
}

/** Writes a data set's graphs, labels and line maps, in the order of its rows. */
export async function exportDataset(path: string, { output, splits, onRows }: ExportOptions): Promise<ExportSummary> {
  const dataset = await openDataset(path);
  checkApart(output, path);
  async function* records(): AsyncGenerator<GraphRecord> {
    let done = 0;
    for await (const row of dataset.rows()) {
      if (splits && !(row.split && splits.includes(row.split))) continue;
      yield* await recordsOfRow(row);
      done++;
      onRows?.(done);
    }
    if (done === 0) throw new UserError(`${path}: no row is in the split ${splits?.join(" or ")}`);
  }
  return writeGraphs(records(), output);
}

/** Refuses an output that would become a part of the data set at `path`. */
export function checkApart(output: string, path: string): void {
  if ([output, dirname(output)].some((place) => existsSync(place) && realpathSync(place) === realpathSync(path))) {
    throw new UserError(`cannot write ${output}: it would replace or join the data set's own files`);
  }
}
