/** The one source of `vulnlens rules`, of the manual's rules and of SARIF's help. */
import { readFileSync } from "node:fs";
import { CHECKERS } from "../../analysis/checkers/index.js";
import { JAVA_CHECKERS } from "../../analysis/checkers/java/index.js";
import type { Rule } from "../../analysis/engine/checker.js";
import { DEFAULT_THRESHOLD } from "../../analysis/hazard.js";
import { C_RULES, DORMANT, JAVA_RULES, type Sections } from "../../analysis/rule-list.js";
import { WEAKNESSES, type Weakness } from "../../analysis/weaknesses.js";
import { packagePath } from "../../base/package.js";
import type { Language } from "../../code/source/syntax.js";

/** Model-labelled findings, by their verdict. */
export type Verdicts = Readonly<Record<"true" | "hardening" | "false", number>>;

export interface Precision {
  /** In random samples from projects that had no part in development. */
  readonly unseen?: Verdicts;
  /** In the projects on which the rule was tuned, with hazards that a default scan does not report. */
  readonly development?: Verdicts;
}

/** By analysis, and then by rule. */
export type PrecisionTable = Readonly<Record<RuleDescription["analysis"], Readonly<Record<string, Precision>>>>;

export interface RuleDescription extends Weakness {
  readonly id: string;
  /** `c` is also for C++. Each analysis may have a rule of one id. */
  readonly analysis: "c" | "java";
  readonly section: string;
  readonly reports: string;
  readonly isOnByDefault: boolean;
  readonly cwes: readonly number[];
  /** The kinds of evidence whose weight reaches the default threshold, and the others. */
  readonly evidence: { readonly on: readonly string[]; readonly off: readonly string[] };
  readonly examples: Rule["examples"] & { readonly language: Language };
  readonly precision: Precision;
}

export const ANALYSES: Record<RuleDescription["analysis"], string> = { c: "C and C++", java: "Java" };
export const PRECISION_FILE: string = packagePath("models", "rule-precision.json");

function describe(
  analysis: RuleDescription["analysis"],
  sections: Sections,
  checkers: readonly { readonly rules: readonly Rule[]; readonly language?: Language }[],
  table: PrecisionTable,
): RuleDescription[] {
  const rules = checkers.flatMap(({ rules, language = analysis }) => rules.map((rule) => ({ ...rule, language })));
  return Object.entries(sections).flatMap(([section, listed]) =>
    Object.entries(listed).flatMap(([id, [reports, ...cwes]]) =>
      rules
        .filter((rule) => rule.id === id)
        .map(({ cwe, evidence, examples, language }) => {
          const kinds = Object.keys(evidence);
          const on = kinds.filter((kind) => evidence[kind] >= DEFAULT_THRESHOLD);
          return {
            ...{ id, analysis, section, reports, cwes },
            ...(WEAKNESSES.get(cwe) as Weakness),
            isOnByDefault: !DORMANT[analysis].includes(id),
            evidence: { on, off: kinds.filter((kind) => !on.includes(kind)) },
            examples: { ...examples, language },
            precision: table[analysis][id] ?? {},
          };
        }),
    ),
  );
}

/** The bundled rules, in the manual's order. */
export function allRules(): RuleDescription[] {
  const table: PrecisionTable = JSON.parse(readFileSync(PRECISION_FILE, "utf8"));
  return [...describe("c", C_RULES, CHECKERS, table), ...describe("java", JAVA_RULES, JAVA_CHECKERS, table)];
}

/** Such as `3 of 8`, or nothing if none was read. */
export function share(verdicts: Verdicts | undefined): string {
  return verdicts ? `${verdicts.true} of ${verdicts.true + verdicts.hardening + verdicts.false}` : "";
}

export function precisionSentence({ precision: { unseen, development } }: RuleDescription): string {
  const part = (verdicts: Verdicts | undefined, where: string): string[] =>
    verdicts ? [`${share(verdicts)} ${where} (${verdicts.hardening} hardening, ${verdicts.false} false)`] : [];
  const parts = [...part(unseen, "in unseen projects"), ...part(development, "during development")];
  return parts.length > 0
    ? `Real bugs, model-labelled: ${parts.join(", and ")}.`
    : "Its precision has not been measured.";
}

export function defaultSentence({ id, isOnByDefault }: RuleDescription): string {
  return isOnByDefault ? "It is on by default." : `It is off by default: \`--rule ${id}=on\` turns it on.`;
}
