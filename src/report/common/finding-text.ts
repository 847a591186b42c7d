import type { Finding, Hiding, ScannedFunction, Severity } from "../../scan/types.js";
import { neutralise, type Paint, type Style } from "./terminal.js";

type Subject = Pick<ScannedFunction, "path" | "name" | "score" | "parse" | "role" | "aside">;

export const HIDDEN_AS: Record<Hiding, string> = {
  suppressed: "suppressed in comments",
  turnedOff: "turned off",
  markedFalse: "marked false",
  accepted: "accepted",
  baselined: "in the baseline",
  preexisting: "already in the merge base",
};

const SEVERITY_STYLES: Record<Severity, Style> = { high: "red", medium: "yellow", low: "cyan" };

/** A finding's score, or else the function's. */
export function scoreOf(subject: Subject, finding?: Finding): string {
  return `score ${(finding ?? subject).score.toFixed(3)}${subject.parse === "partial" ? ", parsed in part" : ""}`;
}

const OBJECTION_WEIGHT = -0.1;
const MOST_OBJECTIONS = 3;

function objectionsTo({ explanation, steps }: Finding): string | undefined {
  const against = (explanation?.statements ?? []).filter(({ weight }) => weight <= OBJECTION_WEIGHT);
  const isInOneFile = steps.every(({ path }) => path === steps[0].path);
  const all = against.map(({ path, line }) => (isInOneFile && path === steps[0]?.path ? `${line}` : `${path}:${line}`));
  const places = [...new Set(all)].slice(0, MOST_OBJECTIONS);
  if (places.length === 0) return undefined;
  const list = new Intl.ListFormat("en-GB").format(places);
  return places.length === 1 ? `Line ${list} speaks against it.` : `Lines ${list} speak against it.`;
}

/** How far to trust a finding, if that was measured. A traced flaw does not rest on the network's score. */
export function trustSentence(score: number, finding: Finding): string | undefined {
  const { cwe, trust, explanation } = finding;
  const { scoreWithout, cloneAgreement, assumed = [], record } = trust;
  const sentences = [
    ...assumed,
    objectionsTo(finding),
    explanation &&
      scoreWithout !== undefined &&
      `Without the heaviest statements its score goes from ${finding.score.toFixed(2)} to ${scoreWithout.toFixed(2)}.`,
    record && record.read > 0 && `${record.true} of ${record.read} findings of this rule and score were true.`,
    cwe === null &&
      scoreWithout !== undefined &&
      `Without these statements the score goes from ${score.toFixed(2)} to ${scoreWithout.toFixed(2)}.`,
    cloneAgreement !== undefined && `Across rewritten copies the steps agree ${Math.round(100 * cloneAgreement)}%.`,
  ];
  return neutralise(sentences.filter(Boolean).join(" ")) || undefined;
}

/** Tells of the findings that will take this one's place. */
export function unlistedSentence({ unlisted }: Finding): string | undefined {
  if (!unlisted) return undefined;
  const more = unlisted === 1 ? "1 more source reaches" : `${unlisted} more sources reach`;
  return `${more} the last line, and will be listed once those shown are fixed or hidden. An ignore comment there hides all.`;
}

/** A compiler's warning, then the path to the harm, the usual fix and the trust figures. */
export function findingLines(subject: Subject, finding: Finding, paint: Paint): string[] {
  const { cwe, rule, title, severity, line, column, steps, fix, mark } = finding;
  const place = paint("bold", `${neutralise(subject.path)}:${line}:${column}:`);
  const what = `${title} in ${paint("bold", neutralise(subject.name))}`;
  const facts = [
    ...(cwe ? [cwe] : []),
    `${severity} severity`,
    scoreOf(subject, finding),
    ...(subject.role ? [`${subject.role} code`] : []),
  ];
  const trust = trustSentence(subject.score, finding);
  const unlisted = unlistedSentence(finding);
  return [
    `${place} ${paint(SEVERITY_STYLES[severity], "warning:")} ${what} (${facts.join(", ")})${rule ? ` [${neutralise(rule)}]` : ""}`,
    ...steps.map((step, at) => {
      const where = step.path === subject.path ? `line ${step.line}` : `${step.path}:${step.line}`;
      return neutralise(`  ${at + 1}. ${where}: ${step.message}`);
    }),
    ...(unlisted ? [`  ${unlisted}`] : []),
    ...(fix ? [`  Fix: ${fix}`] : []),
    ...(mark ? [neutralise(`  Marked ${mark.verdict}${mark.note ? `: ${mark.note}` : "."}`)] : []),
    ...(trust ? [paint("dim", `  Trust: ${trust}`)] : []),
  ];
}

/** Why a finding of a result's `hidden` is there. */
export function hiddenReason({ hidden, mark }: Finding): string | undefined {
  if (!hidden) return undefined;
  if (hidden.comment) return `suppressed by the comment at ${hidden.comment.path}:${hidden.comment.line}`;
  return `${HIDDEN_AS[hidden.by]}${mark?.note ? `: ${mark.note}` : ""}`;
}

export function hiddenLine({ path, name }: Subject, finding: Finding, paint: Paint): string {
  const { line, column, title, rule } = finding;
  const what = `${title} in ${name} (${hiddenReason(finding)})${rule ? ` [${rule}]` : ""}`;
  return `${paint("bold", `${neutralise(path)}:${line}:${column}:`)} ${paint("dim", "hidden:")} ${neutralise(what)}`;
}
