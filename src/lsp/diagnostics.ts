import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { Diagnostic, DiagnosticSeverity, Location, Range } from "vscode-languageserver";
import { RULE_IDS } from "../analysis/rule-list.js";
import { packagePath } from "../base/package.js";
import { cweAddress, sentenceCase } from "../report/common/cwe.js";
import { scoreOf } from "../report/common/finding-text.js";
import { neutralise } from "../report/common/terminal.js";
import type { Finding, ScannedFunction, Severity, Step } from "../scan/types.js";
import type { FileReport } from "./workspace.js";

const WARNING = 2;
const INFORMATION = 3;
/** None is an error, which in an editor means that the code does not build. */
const LEVELS: Record<Severity, DiagnosticSeverity> = { high: WARNING, medium: WARNING, low: INFORMATION };

/** In the manual that is installed with the package. */
function ruleAddress(rule: string): string {
  return `${pathToFileURL(packagePath("docs", "reference", "rule-examples.md")).href}#${rule}`;
}

/** One file's report in the protocol's terms, where lines and columns count from 0. */
export function diagnosticsOf(
  { root, functions, skipped, notices = [] }: FileReport,
  uri: string,
  text: string,
): Diagnostic[] {
  const lines = text.split(/\r\n?|\n/);

  function rangeOf(line: number, column?: number): Range {
    const code = lines[line - 1] ?? "";
    const start = column === undefined ? Math.max(0, code.search(/\S/)) : column - 1;
    return {
      start: { line: line - 1, character: start },
      end: { line: line - 1, character: Math.max(start, code.trimEnd().length) },
    };
  }

  function locationOf({ path, line }: Step, subject: ScannedFunction): Location {
    if (path === subject.path) return { uri, range: rangeOf(line) };
    const start = { line: line - 1, character: 0 };
    return { uri: pathToFileURL(join(root, path)).href, range: { start, end: start } };
  }

  function diagnosticOf(subject: ScannedFunction, finding: Finding): Diagnostic {
    const { cwe, rule, title, severity, line, column, steps, fix, fingerprint } = finding;
    const head = `${sentenceCase(title)} in ${neutralise(subject.name)} (${severity} severity, ${scoreOf(subject, finding)}).`;
    return {
      source: "vulnlens",
      range: rangeOf(line, column),
      severity: LEVELS[severity],
      message: [head, fix, rule && `[${rule}]`].filter(Boolean).join(" "),
      ...(cwe
        ? {
            code: cwe,
            codeDescription: { href: rule && RULE_IDS.includes(rule) ? ruleAddress(rule) : cweAddress(cwe) },
          }
        : {}),
      // Some editors sort these by place, so each carries its number.
      relatedInformation: steps.map((step, at) => ({
        location: locationOf(step, subject),
        message: `${at + 1}. ${neutralise(step.message)}`,
      })),
      data: { score: finding.score, rule, fingerprint },
    };
  }

  const skips = skipped.map(
    ({ name = "this file", line = 1, reason }): Diagnostic => ({
      source: "vulnlens",
      range: rangeOf(line),
      severity: INFORMATION,
      message: neutralise(`Skipped ${name}: ${reason}`),
    }),
  );
  const slips = notices.map(
    ({ line = 1, message }): Diagnostic => ({
      source: "vulnlens",
      range: rangeOf(line),
      severity: WARNING,
      message: neutralise(message),
    }),
  );
  return [
    ...functions.flatMap((subject) => subject.findings.map((each) => diagnosticOf(subject, each))),
    ...skips,
    ...slips,
  ];
}
