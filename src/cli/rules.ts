import type { Command } from "commander";
import { UserError } from "../base/errors.js";
import { faultInRuleName, ruleName } from "../scan/files/rule-names.js";
import { writeResult } from "./output.js";
import { choiceOption } from "./scan-reports.js";

interface RulesFlags {
  readonly format: string;
  readonly language?: string;
}

export function registerRules(program: Command): void {
  program
    .command("rules")
    .description("list the rules, or show one with its flawed and fixed example")
    .argument("[rule]", "a rule's id, such as memory-leak, or a CWE, such as CWE-89")
    .addOption(choiceOption("--language <language>", "only the rules for one language", ["c", "cpp", "java"]))
    .addOption(choiceOption("--format <format>", "the output's format", ["text", "json"]).default("text"))
    .action(runRules);
}

async function runRules(written: string | undefined, { format, language }: RulesFlags): Promise<void> {
  const fault = faultInRuleName(written ?? "all");
  if (fault) throw new UserError(fault);
  const name = ruleName(written ?? "all");
  const [{ allRules }, { ruleAsText, rulesAsText }] = await Promise.all([
    import("../report/rules/catalogue.js"),
    import("../report/rules/text.js"),
  ]);
  const rules = allRules()
    .filter(({ analysis }) => language === undefined || (analysis === "java") === (language === "java"))
    .filter(({ id, cwes }) => ["all", id, ...cwes.map((cwe) => `CWE-${cwe}`)].includes(name));
  if (rules.length === 0) throw new UserError(`there is no rule ${name} for ${language}`);
  const text = written === undefined ? rulesAsText(rules) : rules.map(ruleAsText).join("\n");
  await writeResult(format === "json" ? `${JSON.stringify(rules, null, 2)}\n` : text);
}
