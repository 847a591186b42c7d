import type { Model } from "../detectors/model.js";
import type { FileAnalysis } from "./analyse.js";
import { present } from "./findings.js";
import { flawsIn, type KnownFlaw, matchKnown } from "./known.js";
import { compareText } from "./order.js";
import type { LeftOut, ScannedFunction, ScanResult, ScanSummary, Selection, Skipped } from "./types.js";

/** The flaws of one file that are not to be reported, by the count that they go to. */
export interface Known {
  readonly baselined?: readonly KnownFlaw[];
  readonly preexisting?: readonly KnownFlaw[];
}

export function emptySummary(): ScanSummary {
  return {
    files: 0,
    functions: 0,
    partial: 0,
    flagged: 0,
    severities: { high: 0, medium: 0, low: 0 },
    suppressed: 0,
    baselined: 0,
    preexisting: 0,
    excluded: 0,
    ignoredFiles: 0,
    ignoredFolders: 0,
    unsupported: {},
  };
}

/** The sort is stable and a file's functions arrive together, so those on one line keep their order. */
export function ranked(functions: readonly ScannedFunction[], top: number | undefined): ScannedFunction[] {
  return functions
    .toSorted((a, b) => b.score - a.score || compareText(a.path, b.path) || a.startLine - b.startLine)
    .slice(0, top);
}

export function resultOf(
  { name, hash }: ScanResult["model"],
  summary: ScanSummary,
  skipped: readonly Skipped[],
  functions: readonly ScannedFunction[],
): ScanResult {
  const sorted = skipped.toSorted((a, b) => compareText(a.path, b.path) || (a.line ?? 0) - (b.line ?? 0));
  return { schemaVersion: 1, model: { name, hash }, summary, skipped: sorted, functions };
}

/** Counts every function but keeps only those to be listed. The order in which files arrive makes no difference. */
export class Collector {
  private readonly model: Model;
  private readonly selection: Selection;
  private readonly summary: ScanSummary = emptySummary();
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

  leaveOut(counts: Partial<LeftOut>): void {
    Object.assign(this.summary, counts);
  }

  add(path: string, file: FileAnalysis, known: Known = {}): void {
    if ("failure" in file) {
      this.skip({ path, reason: file.failure });
      return;
    }
    const { all = false, top } = this.selection;
    const { summary } = this;
    summary.files++;
    for (const { name, line, reason } of file.skipped) this.skip({ path, name, line, reason });
    const unsuppressed = flawsIn(file);
    const baselined = matchKnown(file, known.baselined ?? []);
    const preexisting = matchKnown(file, known.preexisting ?? []);
    for (const analysis of file.functions) {
      const findings = (analysis.detail?.findings ?? []).filter((finding) => {
        if (!unsuppressed.has(finding)) summary.suppressed++;
        else if (baselined.has(finding)) summary.baselined++;
        else if (preexisting.has(finding)) summary.preexisting++;
        else return true;
        return false;
      });
      const flagged = findings.length > 0;
      summary.functions++;
      if (analysis.parse === "partial") summary.partial++;
      if (flagged) summary.flagged++;
      const wanted = top === undefined ? all || flagged : analysis.score >= this.floor;
      if (!(wanted || flagged)) continue;
      const threshold = this.selection.threshold ?? this.model.thresholds[analysis.language];
      const shown = present(path, analysis, threshold, all, findings);
      for (const { severity } of shown.findings) summary.severities[severity]++;
      // A name is a slice of its file's text and would keep all of it alive. A copy does not.
      if (wanted) this.listed.push(structuredClone(shown));
    }
    if (top !== undefined && this.listed.length >= 2 * top) {
      this.listed = ranked(this.listed, top);
      this.floor = this.listed[top - 1].score;
    }
  }

  result(): ScanResult {
    return resultOf(this.model, structuredClone(this.summary), this.skipped, ranked(this.listed, this.selection.top));
  }
}
