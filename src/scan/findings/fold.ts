/** Callers in several files may bring about one flaw. Each file's analysis reports it, and a scan keeps one. */
import { resolve } from "node:path";
import { compareText } from "../files/order.js";
import type { Finding, ScannedFunction, ScanSummary } from "../types.js";

interface Copy {
  readonly path: string;
  readonly isAtHarm: boolean;
  readonly score: number;
}

/** None for a finding of the model's, which has no cause and no harm. */
function flawOf({ rule, steps }: Finding): string | undefined {
  if (rule === null || steps.length === 0) return undefined;
  // Files that lie apart reach one file by different relative paths.
  const ends = [steps[0], steps[steps.length - 1]].map(({ path, line }) => [resolve(path), line]);
  return JSON.stringify([rule, ends]);
}

/** A total order, so folding each shard and then their sum gives what folding the whole does. */
function compareCopies(a: Copy, b: Copy): number {
  return Number(b.isAtHarm) - Number(a.isAtHarm) || b.score - a.score || compareText(a.path, b.path);
}

/**
 * Leaves each flaw in one file: the one that does the harm, or else that of the surest finding. Takes what it drops
 * out of the `summary`. Hidden findings take no part, so a known flaw never hides a new caller's.
 */
export function folded(functions: readonly ScannedFunction[], summary: ScanSummary): ScannedFunction[] {
  const best = new Map<string | undefined, Copy>();
  for (const { path, findings } of functions) {
    for (const finding of findings) {
      const flaw = flawOf(finding);
      const copy = { path, isAtHarm: finding.steps.at(-1)?.path === path, score: finding.score };
      if (flaw && compareCopies(copy, best.get(flaw) ?? copy) <= 0) best.set(flaw, copy);
    }
  }
  return functions.map((listed) => {
    const findings = listed.findings.filter((finding) => {
      const isKept = (best.get(flawOf(finding)) ?? listed).path === listed.path;
      if (!isKept) summary.severities[finding.severity]--;
      return isKept;
    });
    if (listed.flagged && findings.length === 0) summary.flagged--;
    return { ...listed, flagged: findings.length > 0, findings };
  });
}
