/** The words of the settings for rules. */
import { C_RULES, DORMANT, JAVA_RULES, type OwnRule, RULE_IDS } from "../../analysis/rule-list.js";
import { WEAKNESSES } from "../../analysis/weaknesses.js";
import { suggestion } from "../../base/spelling.js";
import type { Role, RuleSetting, RuleSettings, ScanOptions } from "../types.js";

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

/** A rule, as `wokenBy` names it. */
export function ruleKey(isJava: boolean, rule: string | undefined): string {
  return `${isJava ? "java" : "c"} ${rule}`;
}

/** The dormant rules that settings ask for: by `on` under an id or a CWE, or by a severity under an id. */
export function wokenBy(rules: RuleSettings = {}): string[] {
  const settings = new Map(Object.entries(rules).map(([name, setting]) => [ruleName(name), setting]));
  return [false, true].flatMap((isJava) =>
    Object.values(isJava ? JAVA_RULES : C_RULES)
      .flatMap((section) => Object.entries(section))
      .filter(([id]) => DORMANT[isJava ? "java" : "c"].includes(id))
      .filter(([id, [, ...cwes]]) => {
        const own = settings.get(id);
        return own ? own !== "off" && own !== "default" : cwes.some((cwe) => settings.get(`CWE-${cwe}`) === "on");
      })
      .map(([id]) => ruleKey(isJava, id)),
  );
}

/** Those that are woken for any file, which the analysis must therefore give. */
export function wokenIn({
  rules,
  overrides = [],
  config,
}: Pick<ScanOptions, "rules" | "overrides" | "config">): string[] {
  const all = [{ rules }, ...overrides, ...(config ? [config, ...(config.overrides ?? [])] : [])];
  return [...new Set(all.flatMap((each) => wokenBy(each.rules)))].sort();
}
