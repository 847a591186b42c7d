import { createHash } from "node:crypto";
import { posix } from "node:path";
import { WEAKNESSES } from "../../analysis/weaknesses.js";
import type { FunctionAnalysis } from "../pipeline/analyse.js";
import { type Detail, type StoredFinding, TOP_STATEMENTS } from "../pipeline/detail.js";
import type { Finding, ScannedFunction } from "../types.js";

const UNEXPLAINED: Detail = { statements: [], findings: [] };

/** A function as it is reported, with those of its findings that are not hidden. */
export function present(
  path: string,
  analysis: FunctionAnalysis,
  all: boolean,
  findings: readonly Finding[] = analysis.detail?.findings.map((stored) => findingOf(path, stored)) ?? [],
): ScannedFunction {
  const { name, startLine, endLine, parse, score, detail = UNEXPLAINED } = analysis;
  const statements = detail.statements.slice(0, all ? undefined : TOP_STATEMENTS);
  const flagged = findings.length > 0;
  const note = detail.note === undefined ? {} : { note: detail.note };
  return { path, name, startLine, endLine, parse, score, flagged, statements, findings, ...note };
}

/** The reported path of a file that the analysis of `path` names from its own folder, or not at all if it is itself. */
export function placeFrom(path: string, other?: string): string {
  return other === undefined ? path : posix.join(posix.dirname(path), other);
}

export function findingOf(path: string, stored: StoredFinding): Finding {
  const { rule, cwe, score, line, column, steps, scoreWithout, assumed, record, explanation, anchor } = stored;
  const placed = (other?: string): string => placeFrom(path, other);
  const weakness = cwe === undefined ? undefined : WEAKNESSES.get(cwe);
  return {
    cwe: cwe === undefined ? null : `CWE-${cwe}`,
    rule: rule ?? null,
    title: weakness?.title ?? "possible vulnerability",
    // With no flaw traced, a finding is only a place worth a look.
    severity: weakness?.severity ?? "low",
    score,
    line,
    column,
    fingerprint: createHash("sha256").update(`${path}\0${anchor}`).digest("hex").slice(0, 32),
    steps: steps.map((step) => ({
      path: placed(step.path),
      line: step.line,
      message: step.message,
    })),
    fix: weakness?.fix ?? null,
    trust: {
      ...(scoreWithout !== undefined && { scoreWithout }),
      ...(assumed && { assumed }),
      ...(record && { record }),
    },
    ...(explanation && {
      explanation: {
        by: explanation.by,
        statements: explanation.statements.map((each) => ({
          path: placed(each.path),
          line: each.line,
          weight: each.weight,
        })),
      },
    }),
  };
}
