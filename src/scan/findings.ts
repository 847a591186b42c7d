import { createHash } from "node:crypto";
import { type FunctionAnalysis, TOP_STATEMENTS } from "./analyse.js";
import type { Finding, RankedStatement, ScannedFunction, Severity } from "./types.js";

/** The scores from the threshold up to 1, in thirds. */
export function severityOf(score: number, threshold: number): Severity {
  const third = (1 - threshold) / 3;
  if (score >= threshold + 2 * third) return "high";
  return score >= threshold + third ? "medium" : "low";
}

/** A function as it is reported. */
export function present(path: string, analysis: FunctionAnalysis, threshold: number, all: boolean): ScannedFunction {
  const { name, startLine, endLine, parse, score, ranking } = analysis;
  const flagged = score >= threshold;
  const statements = ranking.nodes.slice(0, all ? undefined : TOP_STATEMENTS).map(
    (node, rank): RankedStatement => ({
      node,
      line: ranking.lines[rank],
      endLine: ranking.endLines[rank],
      column: ranking.columns[rank],
      // Further digits of a 32-bit float are noise.
      weight: Number(ranking.weights[rank].toPrecision(6)),
    }),
  );
  const findings = flagged ? [findingOf(path, analysis, threshold)] : [];
  return { path, name, startLine, endLine, parse, score, flagged, statements, findings };
}

function findingOf(path: string, analysis: FunctionAnalysis, threshold: number): Finding {
  const { ranking, excerpts } = analysis;
  const ranksInSourceOrder = [...excerpts.keys()].sort((a, b) => ranking.nodes[a] - ranking.nodes[b]);
  return {
    cwe: null,
    severity: severityOf(analysis.score, threshold),
    line: ranking.lines[0] ?? analysis.startLine,
    fingerprint: createHash("sha256").update(`${path}\0${analysis.anchor}`).digest("hex").slice(0, 32),
    steps: ranksInSourceOrder.map((rank) => ({ path, line: ranking.lines[rank], message: excerpts[rank] })),
  };
}
