import { ANALYSES, defaultSentence, precisionSentence, type RuleDescription, share } from "./catalogue.js";

/** One line for each rule. */
export function rulesAsText(rules: readonly RuleDescription[]): string {
  const rows = [
    ["Rule", "Language", "CWE", "Severity", "Default", "Real bugs"],
    ...rules.map(({ id, analysis, cwes, severity, isOnByDefault, precision }) => [
      ...[id, ANALYSES[analysis], cwes.join(", "), severity],
      ...[isOnByDefault ? "on" : "off", share(precision.unseen)],
    ]),
  ];
  const widths = rows[0].map((_, at) => Math.max(...rows.map((row) => row[at].length)));
  const lines = rows.map((row) =>
    row
      .map((cell, at) => cell.padEnd(widths[at]))
      .join("  ")
      .trimEnd(),
  );
  const foot =
    "Real bugs are counted among model-labelled findings in unseen projects. `vulnlens rules ID` shows a rule.";
  return `${lines.join("\n")}\n\n${foot}\n`;
}

export function ruleAsText(rule: RuleDescription): string {
  const { id, analysis, reports, cwes, severity, fix, examples } = rule;
  const indented = (code: string): string => code.replace(/^/gm, "    ");
  const facts = [ANALYSES[analysis], ...cwes.map((cwe) => `CWE-${cwe}`), `${severity} severity`];
  return `${id} (${facts.join(", ")})
${reports}. ${defaultSentence(rule)}
${precisionSentence(rule)}

Flawed:
${indented(examples.flawed)}

Fix: ${fix}
${indented(examples.safe)}
`;
}
