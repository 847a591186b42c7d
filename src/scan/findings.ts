import { createHash } from "node:crypto";
import type { FunctionAnalysis } from "./analyse.js";
import { type Detail, TOP_STATEMENTS } from "./detail.js";
import type { Finding, ScannedFunction, Severity } from "./types.js";

/** The scores from the threshold up to 1, in thirds. */
export function severityOf(score: number, threshold: number): Severity {
  const third = (1 - threshold) / 3;
  if (score >= threshold + 2 * third) return "high";
  return score >= threshold + third ? "medium" : "low";
}

const UNEXPLAINED: Detail = { statements: [], excerpts: [], anchor: "" };

/** A function as it is reported. */
export function present(path: string, analysis: FunctionAnalysis, threshold: number, all: boolean): ScannedFunction {
  const { name, startLine, endLine, parse, score, detail = UNEXPLAINED } = analysis;
  const flagged = score >= threshold;
  const statements = detail.statements.slice(0, all ? undefined : TOP_STATEMENTS);
  const findings = flagged ? [findingOf(path, startLine, detail, severityOf(score, threshold))] : [];
  const note = detail.note === undefined ? {} : { note: detail.note };
  return { path, name, startLine, endLine, parse, score, flagged, statements, findings, ...note };
}

function findingOf(path: string, startLine: number, detail: Detail, severity: Severity): Finding {
  const { statements, excerpts, anchor } = detail;
  const ranksInSourceOrder = [...excerpts.keys()].sort((a, b) => statements[a].node - statements[b].node);
  return {
    cwe: null,
    severity,
    line: statements[0]?.line ?? startLine,
    fingerprint: createHash("sha256").update(`${path}\0${anchor}`).digest("hex").slice(0, 32),
    steps: ranksInSourceOrder.map((rank) => ({ path, line: statements[rank].line, message: excerpts[rank] })),
  };
}
