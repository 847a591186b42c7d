/** The words of the settings for rules. */
import { type OwnRule, RULE_IDS } from "../../analysis/rule-list.js";
import { WEAKNESSES } from "../../analysis/weaknesses.js";
import { suggestion } from "../../base/spelling.js";
import type { Role, RuleSetting } from "../types.js";

export const RULE_SETTINGS: readonly RuleSetting[] = ["off", "on", "default", "low", "medium", "high"];
export const ROLES: readonly Role[] = ["test", "example", "vendored", "generated"];
export const RULE_NAMES: readonly string[] = [
  "all",
  ...RULE_IDS,
  ...Array.from(WEAKNESSES.keys(), (cwe) => `CWE-${cwe}`),
];

/** One spelling for `cwe-089` and `CWE-89`, and for an id in any letter case. */
export function ruleName(written: string): string {
  const cwe = /^(?:cwe[-_ ]?)?(\d+)$/i.exec(written.trim())?.[1];
  return cwe ? `CWE-${Number(cwe)}` : written.trim().toLowerCase();
}

export function faultInRuleName(written: string, own: readonly OwnRule[] = []): string | undefined {
  const names = [...RULE_NAMES, ...own.flatMap(({ id, cwe }) => [ruleName(id), `CWE-${cwe}`])];
  const name = ruleName(written);
  if (names.includes(name)) return undefined;
  if (name.startsWith("CWE-")) return `no rule reports ${name}; \`vulnlens rules\` lists them`;
  return `there is no rule "${written}"${suggestion(written, names) || "; `vulnlens rules` lists them"}`;
}
