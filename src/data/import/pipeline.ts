import { dirname, join } from "node:path";
import { UserError } from "../../base/errors.js";
import { readLines } from "../../base/lines.js";
import { DATASET_VERSION, MANIFEST_NAME, plainName } from "../dataset.js";
import { parseRow, type Role } from "../rows.js";
import { cleanRow } from "./clean.js";
import { findRedundant } from "./duplicates.js";
import { replaceFolder } from "./folder.js";
import { LineWriter } from "./line-writer.js";
import { type Outline, outlineOf } from "./outline.js";
import type { PipelineOptions, Reader, ReadItem } from "./reader.js";
import { type ImportReport, LEFT_OUT_NAME, type SplitCounts } from "./report.js";
import { placeRows } from "./splits.js";

const SPOOL_NAME = "rows.spool";
const BAD_ROWS_SHOWN = 20;

/**
 * Cleans the readers' rows, removes duplicates, makes the missing splits and writes a data set, or on any failure
 * leaves the output as it was. Rows wait on disk between the two passes, so memory grows with their number only.
 */
export function importRows(
  readers: Iterable<Reader> | AsyncIterable<Reader>,
  options: PipelineOptions,
): Promise<ImportReport> {
  return replaceFolder(options.output, async (folder) => {
    const run = new Import(folder, options);
    try {
      for await (const reader of readers) await run.read(reader);
      return await run.finish();
    } finally {
      run.close();
    }
  });
}

class Import {
  private readonly outlines: Outline[] = [];
  private readonly tieLists = new Map<string, readonly string[]>();
  private readonly report: ImportReport;
  private readonly output: LineWriter;
  private readonly spool: LineWriter;

  constructor(
    private readonly folder: string,
    private readonly options: PipelineOptions,
  ) {
    const { asPublished = false, keepComments = false, keepImports = false, seed = 0 } = options;
    const none = (): SplitCounts => ({ pairs: 0, vulnerable: 0, other: 0 });
    this.output = new LineWriter(folder);
    this.spool = new LineWriter(dirname(folder));
    this.report = {
      schemaVersion: DATASET_VERSION,
      settings: { asPublished, keepComments, keepImports, seed },
      inputs: [],
      read: 0,
      written: 0,
      splits: { train: none(), valid: none(), test: none() },
      newlySplit: 0,
      renamed: 0,
      bad: 0,
      badRows: [],
      skipped: {},
      redundant: { duplicate: 0, conflict: 0, unchanged: 0 },
    };
  }

  async read({ path, layout, items }: Reader): Promise<void> {
    const input = { path, layout, rows: 0 };
    this.report.inputs.push(input);
    for await (const item of items) {
      this.take(item, `${plainName(path)}#${++input.rows}`);
      this.report.read++;
      this.options.onProgress?.(this.report.read);
    }
  }

  async finish(): Promise<ImportReport> {
    const { report, outlines, output } = this;
    const redundant = findRedundant(outlines);
    for (const [row, { kind, reason }] of redundant) {
      report.redundant[kind]++;
      if (!report.settings.asPublished) this.leaveOut(row.at, kind, reason);
    }
    const kept = report.settings.asPublished ? outlines : outlines.filter((row) => !redundant.has(row));
    if (kept.length === 0) throw new UserError(`no rows to import${this.whyEmpty()}`);
    await this.write(kept);
    output.write(MANIFEST_NAME, JSON.stringify({ ...report, files: output.names }, null, 2));
    output.sync();
    return report;
  }

  close(): void {
    this.output.close();
    this.spool.close();
  }

  private take(item: ReadItem, defaultId: string): void {
    const { at } = item;
    if ("problem" in item) {
      this.reject(at, item.problem);
    } else if ("skipped" in item) {
      this.report.skipped[item.skipped] = (this.report.skipped[item.skipped] ?? 0) + 1;
      this.leaveOut(at, "skipped", item.skipped);
    } else {
      let role: Role;
      try {
        role = parseRow(item.row, { id: defaultId }).role;
      } catch (error) {
        if (!(error instanceof UserError)) throw error;
        this.reject(at, error.message);
        return;
      }
      const cleaned = cleanRow(item.row, this.options);
      if (cleaned.isEmpty && !this.options.asPublished) {
        this.reject(at, "it has no code");
        return;
      }
      this.outlines.push(outlineOf(cleaned, { at, id: item.row.id ?? defaultId, role }, this.tieLists));
      this.spool.write(SPOOL_NAME, JSON.stringify(cleaned.row));
    }
  }

  private async write(kept: readonly Outline[]): Promise<void> {
    const { report } = this;
    const placements = placeRows(kept, report.settings.seed);
    const uniqueId = idMaker(kept);
    this.spool.drain(SPOOL_NAME);
    for await (const line of readLines(join(dirname(this.folder), SPOOL_NAME))) {
      const outline = this.outlines[line.number - 1];
      const placement = placements.get(outline);
      if (!placement) continue;
      const { role, label } = outline;
      const id = uniqueId(outline.id);
      const head = { id, role, ...placement };
      // Spread twice, these keys both lead the line and win.
      this.output.write(`${placement.split}.jsonl`, JSON.stringify({ ...head, ...JSON.parse(line.text), ...head }));
      report.written++;
      report.splits[placement.split][role === "pair" ? "pairs" : label ? "vulnerable" : "other"]++;
      if (id !== outline.id) report.renamed++;
      if (!outline.split) report.newlySplit++;
    }
  }

  private reject(at: string, problem: string): void {
    if (this.report.bad++ < BAD_ROWS_SHOWN) this.report.badRows.push({ at, problem });
    this.leaveOut(at, "bad", problem);
  }

  private leaveOut(at: string, kind: string, reason: string): void {
    this.output.write(LEFT_OUT_NAME, `${at}: ${kind}: ${reason}`.replace(/\p{Cc}/gu, " "));
  }

  private whyEmpty(): string {
    const { bad, badRows, skipped, redundant } = this.report;
    const causes = [
      bad > 0 && `${bad} bad, the first at ${badRows[0].at}: ${badRows[0].problem}`,
      ...Object.entries(skipped).map(([reason, count]) => `${count} skipped: ${reason}`),
      redundant.conflict > 0 && `${redundant.conflict} with conflicting labels`,
      redundant.unchanged > 0 && `${redundant.unchanged} whose fix changes no token`,
    ].filter(Boolean);
    return causes.length > 0 ? ` (${causes.join("; ")})` : "";
  }
}

/** Files of one data set often each count from 0. A repeated id becomes `id~2`, and never another row's own. */
function idMaker(rows: readonly Outline[]): (id: string) => string {
  const own = new Set(rows.map((row) => row.id));
  const copies = new Map<string, number>();
  return (id) => {
    let copy = (copies.get(id) ?? 0) + 1;
    while (copy > 1 && own.has(`${id}~${copy}`)) copy++;
    copies.set(id, copy);
    return copy === 1 ? id : `${id}~${copy}`;
  };
}
