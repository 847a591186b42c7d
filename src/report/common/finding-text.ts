import type { Finding, ScannedFunction, Severity } from "../../scan/types.js";
import { neutralise, type Paint, type Style } from "./terminal.js";

type Subject = Pick<ScannedFunction, "path" | "name" | "score" | "parse">;

const SEVERITY_STYLES: Record<Severity, Style> = { high: "red", medium: "yellow", low: "cyan" };

/** A finding's score, or else the function's. */
export function scoreOf(subject: Subject, finding?: Finding): string {
  return `score ${(finding ?? subject).score.toFixed(3)}${subject.parse === "partial" ? ", parsed in part" : ""}`;
}

/** How far to trust a finding, if that was measured. A traced flaw does not rest on the network's score. */
export function trustSentence(score: number, { cwe, trust }: Finding): string | undefined {
  const { scoreWithout, cloneAgreement } = trust;
  const sentences = [
    cwe === null &&
      scoreWithout !== undefined &&
      `Without these statements the score goes from ${score.toFixed(2)} to ${scoreWithout.toFixed(2)}.`,
    cloneAgreement !== undefined && `Across rewritten copies the steps agree ${Math.round(100 * cloneAgreement)}%.`,
  ];
  return sentences.filter(Boolean).join(" ") || undefined;
}

/** A compiler's warning, then the path to the harm, the usual fix and the trust figures. */
export function findingLines(subject: Subject, finding: Finding, paint: Paint): string[] {
  const { cwe, rule, title, severity, line, column, steps, fix, mark } = finding;
  const place = paint("bold", `${neutralise(subject.path)}:${line}:${column}:`);
  const what = `${title} in ${paint("bold", neutralise(subject.name))}`;
  const facts = [...(cwe ? [cwe] : []), `${severity} severity`, scoreOf(subject, finding)];
  const trust = trustSentence(subject.score, finding);
  return [
    `${place} ${paint(SEVERITY_STYLES[severity], "warning:")} ${what} (${facts.join(", ")})${rule ? ` [${neutralise(rule)}]` : ""}`,
    ...steps.map((step, at) => {
      const where = step.path === subject.path ? `line ${step.line}` : `${step.path}:${step.line}`;
      return neutralise(`  ${at + 1}. ${where}: ${step.message}`);
    }),
    ...(fix ? [`  Fix: ${fix}`] : []),
    ...(mark ? [neutralise(`  Marked ${mark.verdict}${mark.note ? `: ${mark.note}` : "."}`)] : []),
    ...(trust ? [paint("dim", `  Trust: ${trust}`)] : []),
  ];
}
