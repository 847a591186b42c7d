import type { Model } from "../detectors/model.js";
import type { FileAnalysis } from "./analyse.js";
import { present } from "./findings.js";
import { compareText } from "./order.js";
import type { ScannedFunction, ScanResult, ScanSummary, Selection, Skipped } from "./types.js";

/** Counts every function but keeps only those to be listed. The order in which files arrive makes no difference. */
export class Collector {
  private readonly model: Model;
  private readonly selection: Selection;
  private readonly summary: ScanSummary = { files: 0, functions: 0, partial: 0, flagged: 0 };
  private readonly skipped: Skipped[] = [];
  private listed: ScannedFunction[] = [];
  /** No lower score can still reach the top N. */
  private floor = Number.NEGATIVE_INFINITY;

  constructor(model: Model, selection: Selection) {
    this.model = model;
    this.selection = selection;
  }

  skip(entry: Skipped): void {
    this.skipped.push(entry);
  }

  add(path: string, file: FileAnalysis): void {
    if ("failure" in file) {
      this.skip({ path, reason: file.failure });
      return;
    }
    const { all = false, top } = this.selection;
    this.summary.files++;
    for (const { name, line, reason } of file.skipped) this.skip({ path, name, line, reason });
    for (const analysis of file.functions) {
      const threshold = this.selection.threshold ?? this.model.thresholds[analysis.language];
      const flagged = analysis.score >= threshold;
      this.summary.functions++;
      if (analysis.parse === "partial") this.summary.partial++;
      if (flagged) this.summary.flagged++;
      const wanted = top === undefined ? all || flagged : analysis.score >= this.floor;
      // A name is a slice of its file's text and would keep all of it alive. A copy does not.
      if (wanted) this.listed.push(structuredClone(present(path, analysis, threshold, all)));
    }
    if (top !== undefined && this.listed.length >= 2 * top) {
      this.listed = this.ranked();
      this.floor = this.listed[top - 1].score;
    }
  }

  result(): ScanResult {
    return {
      schemaVersion: 1,
      model: { name: this.model.name, hash: this.model.hash },
      summary: { ...this.summary },
      skipped: this.skipped.toSorted((a, b) => compareText(a.path, b.path) || (a.line ?? 0) - (b.line ?? 0)),
      functions: this.ranked(),
    };
  }

  /** The sort is stable and a file's functions arrive together, so those on one line keep their order. */
  private ranked(): ScannedFunction[] {
    return this.listed
      .toSorted((a, b) => b.score - a.score || compareText(a.path, b.path) || a.startLine - b.startLine)
      .slice(0, this.selection.top);
  }
}
