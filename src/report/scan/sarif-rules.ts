import type { ReportingDescriptor, Result } from "sarif";
import { type Severity, WEAKNESSES, type Weakness } from "../../analysis/weaknesses.js";
import type { Finding } from "../../scan/types.js";
import { cweAddress, sentenceCase } from "../common/cwe.js";
import { allRules } from "../rules/catalogue.js";
import { ruleAsMarkdown } from "../rules/markdown.js";

/** The rule of findings that have no CWE. */
export const UNTRACED_RULE: string = "possible-vulnerability";

export const LEVELS: Record<Severity, Result.level> = { high: "error", medium: "warning", low: "note" };

/** Inside the bands that GitHub shows as high (7.0 to 8.9), medium (4.0 to 6.9) and low. */
const SECURITY_SEVERITIES: Record<Severity, string> = { high: "8.0", medium: "5.5", low: "2.0" };

function ruleOf(
  id: string,
  { title, severity, fix }: Weakness,
  description: string,
  cwe?: number,
): ReportingDescriptor {
  const help = `${description} ${fix}`;
  const rules = allRules().filter(({ cwes }) => cwe !== undefined && cwes.includes(cwe));
  const markdown = [help, ...(cwe === undefined ? [] : [`See [${id}](${cweAddress(id)}).`])];
  for (const rule of rules) markdown.push(`## \`${rule.id}\``, ruleAsMarkdown(rule));
  const tags = cwe === undefined ? [] : [`external/cwe/cwe-${String(cwe).padStart(3, "0")}`];
  return {
    id,
    name: title.split(/\W+/).map(sentenceCase).join(""),
    shortDescription: { text: sentenceCase(title) },
    fullDescription: { text: description },
    helpUri: cwe === undefined ? undefined : cweAddress(id),
    help: { text: help, markdown: markdown.join("\n\n") },
    defaultConfiguration: { level: LEVELS[severity] },
    properties: {
      tags: ["security", ...tags],
      precision: cwe === undefined ? "low" : "medium",
      "security-severity": SECURITY_SEVERITIES[severity],
    },
  };
}

/**
 * Every CWE, found or not, so that a reader can tell what a clean scan looked for. GitHub takes an alert's severity
 * from its rule, so a rule has that of its first finding. The `findings` come with the most severe first.
 */
export function sarifRules(findings: readonly Finding[]): ReportingDescriptor[] {
  const weaknesses = new Map(WEAKNESSES);
  for (const { cwe, title, severity, fix } of findings.toReversed()) {
    const number = Number(cwe?.replace("CWE-", ""));
    if (cwe) weaknesses.set(number, { title, fix: fix ?? "", ...WEAKNESSES.get(number), severity });
  }
  const traced = Array.from(weaknesses, ([cwe, weakness]) =>
    ruleOf(`CWE-${cwe}`, weakness, `A path through the code shows a possible ${weakness.title}.`, cwe),
  );
  const untraced = ruleOf(
    UNTRACED_RULE,
    { title: "possible vulnerability", severity: "low", fix: "Review the marked statements." },
    "The model flags a function, but no particular flaw was traced in it.",
  );
  return [...traced, untraced];
}
