/** The files that are made from the rules and from bench/verdicts. */
import { readdirSync, readFileSync } from "node:fs";
import { packagePath } from "../src/base/package.js";
import { allRules, type RuleDescription, share } from "../src/report/rules/catalogue.js";
import { ruleAsMarkdown } from "../src/report/rules/markdown.js";

type Counts = Record<string, Record<string, Record<string, Record<string, number>>>>;

/** A file with `precision` in its name holds a sample from unseen projects. The others are from development. */
export function precisionText(folder: string = packagePath("bench", "verdicts")): string {
  const table: Counts = { c: {}, java: {} };
  for (const name of readdirSync(folder).filter((each) => each.endsWith(".jsonl"))) {
    for (const line of readFileSync(`${folder}/${name}`, "utf8").trim().split("\n")) {
      const { rule, verdict } = JSON.parse(line);
      if (!rule || !["true", "hardening", "false"].includes(verdict)) continue;
      const [rules, sample] = [
        table[name.startsWith("java") ? "java" : "c"],
        name.includes("precision") ? "unseen" : "development",
      ];
      rules[rule] ??= {};
      rules[rule][sample] ??= { true: 0, hardening: 0, false: 0 };
      rules[rule][sample][verdict]++;
    }
  }
  const sorted = Object.entries(table).map(([analysis, rules]) => [
    analysis,
    Object.fromEntries(Object.entries(rules).sort()),
  ]);
  return `${JSON.stringify(Object.fromEntries(sorted), null, 2)}\n`;
}

function tableOf(rules: readonly RuleDescription[]): string {
  const names = (kinds: readonly string[]): string => kinds.map((kind) => `\`${kind}\``).join(", ");
  const rows = [
    ["Rule", "CWE", "Reports", "On", "Off", "Real, unseen", "Real, development"],
    Array(7).fill("---"),
    ...rules.map(({ id, cwes, reports, evidence, precision }) => [
      ...[`[\`${id}\`](rule-examples.md#${id})`, cwes.join(", "), reports, names(evidence.on), names(evidence.off)],
      ...[share(precision.unseen), share(precision.development)],
    ]),
  ];
  return rows.map((row) => `| ${row.join(" | ")} |\n`).join("");
}

/** The page, with the table of rules under each heading made anew. */
function withTables(page: string, rules: readonly RuleDescription[]): string {
  let text = readFileSync(packagePath(page), "utf8");
  for (const section of new Set(rules.map((rule) => rule.section))) {
    const table = new RegExp(`(^#+ ${section}\\n(?:[^#|\\n].*\\n|\\n)*)\\| Rule .*\\n(?:\\|.*\\n)*`, "m");
    if (!table.test(text)) throw new Error(`${page} has no table of rules under "${section}"`);
    text = text.replace(table, (_, head) => head + tableOf(rules.filter((rule) => rule.section === section)));
  }
  return text;
}

function examplesPage(rules: readonly RuleDescription[]): string {
  const parts = [...new Set(rules.map(({ id }) => id))]
    .sort()
    .flatMap((id) => [`## ${id}`, ...rules.filter((rule) => rule.id === id).map(ruleAsMarkdown)]);
  const head =
    "Each rule, with code that it reports and code that it passes. `vulnlens rules ID` prints the same. [Rules](rules.md#precision) explains the counts. `scripts/write-rules.ts` makes this page.";
  return `${["# Each rule by example", head, ...parts].join("\n\n")}\n`;
}

/** Each page's text, by its path. */
export function rulePages(): Record<string, string> {
  const rules = allRules();
  const tabled = (page: string, analysis: string): Record<string, string> => ({
    [page]: withTables(
      page,
      rules.filter((rule) => rule.analysis === analysis),
    ),
  });
  return {
    ...tabled("docs/reference/rules.md", "c"),
    ...tabled("docs/reference/java-rules.md", "java"),
    "docs/reference/rule-examples.md": examplesPage(rules),
  };
}
