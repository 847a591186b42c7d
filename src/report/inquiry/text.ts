import type { LineHazard, WhyNot } from "../../scan/inquiry/why-not.js";
import type { Step } from "../../scan/types.js";
import { hiddenReason } from "../common/finding-text.js";
import { neutralise, painter } from "../common/terminal.js";

function reasonOf({ status, finding, threshold, proposedScore }: LineHazard): string {
  if (status === "weak") {
    const judged =
      proposedScore === undefined ? "" : ` The judge gave that score, where the analysis gave ${proposedScore}.`;
    return `Its score is below the threshold of ${Number(threshold.toFixed(3))}.${judged}`;
  }
  if (status === "excluded") return "Its file is excluded.";
  if (!finding) return "Surer findings end at the same place.";
  const aside = finding.aside ? ", with those in tests and examples, which fail no run" : "";
  const place = `${finding.path}:${finding.line}`;
  const fate = finding.hidden ? `hidden: ${hiddenReason(finding)}` : `reported at ${place}${aside}.`;
  return status === "repeat" ? `It is one flaw with the finding at ${place}, which is ${fate}` : `It is ${fate}`;
}

export function whyNotAsText(answer: WhyNot, colour: boolean = false): string {
  const { path, line, name, isReported, notes, hazards, remarks } = answer;
  const paint = painter(colour);
  const placeOf = (step: Omit<Step, "message">): string =>
    step.path === path ? `line ${step.line}` : `${step.path}:${step.line}`;
  const told = (step: Step): string => `${placeOf(step)}: ${step.message}`;
  const hazardLines = (hazard: LineHazard): string[] => [
    `  ${placeOf(hazard)}: ${hazard.rule} (${hazard.cwe}), score ${hazard.score.toFixed(3)}, evidence "${hazard.evidence}"`,
    `    ${reasonOf(hazard)}`,
    ...hazard.steps.map((step, at) => `    ${at + 1}. ${told(step)}`),
  ];
  const remarkLines = remarks.flatMap((remark) => [
    `  [${remark.kind}] ${told(remark)}`,
    ...remark.because.map((step) => `    ${told(step)}`),
  ]);
  const part = (title: string, lines: readonly string[]): string[] =>
    lines.length === 0 ? [] : ["", paint("bold", title), ...lines.map(neutralise)];
  const verdict = isReported ? "is part of a finding" : "is not reported";
  return `${[
    paint("bold", neutralise(`${path}:${line}${name === null ? "" : ` in ${name}`} ${verdict}.`)),
    ...notes.map(neutralise),
    ...part("Hazards", hazards.flatMap(hazardLines)),
    ...part("What the analysis knew", remarkLines),
  ].join("\n")}\n`;
}
