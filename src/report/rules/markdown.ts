import { cweAddress } from "../common/cwe.js";
import { ANALYSES, defaultSentence, precisionSentence, type RuleDescription } from "./catalogue.js";

/** What stands under a rule's heading, in the manual and in SARIF's help. */
export function ruleAsMarkdown(rule: RuleDescription): string {
  const { analysis, reports, cwes, severity, fix, examples } = rule;
  const links = cwes.map((cwe) => `[CWE-${cwe}](${cweAddress(`${cwe}`)})`).join(", ");
  const fenced = (code: string): string => `\`\`\`${examples.language}\n${code}\n\`\`\``;
  return [
    `**${ANALYSES[analysis]}.** ${reports}. ${links}, ${severity} severity. ${defaultSentence(rule)}`,
    precisionSentence(rule),
    fenced(`// Flawed\n${examples.flawed}`),
    fix,
    fenced(`// Fixed\n${examples.safe}`),
  ].join("\n\n");
}
