import { z } from "zod";
import { EXPLAINER_NAMES } from "../../learning/explainers/registry.js";
import type { ConfigFile, Override, RuleSettings } from "../types.js";
import { FAIL_LEVELS } from "./fail-levels.js";
import { DEFINITION, MACRO_NAME } from "./macro-options.js";
import { faultInRuleName, ROLES, RULE_NAMES, RULE_SETTINGS } from "./rule-names.js";
import { THREATS } from "./threats.js";

const path = z.string().min(1);

export const rulesSchema: z.ZodType<RuleSettings> = z.record(z.string(), z.enum(RULE_SETTINGS));

/** A config's rules are the bundled ones, so their names can be checked as it is read. */
const rules = rulesSchema
  .superRefine((settings, context) => {
    for (const name of Object.keys(settings)) {
      const message = faultInRuleName(name);
      if (message) context.addIssue({ code: "custom", message });
    }
  })
  .meta({ propertyNames: { enum: RULE_NAMES } })
  .describe("Turns rules and CWEs on and off, and sets their severity.");

export function overridesSchema(ofRules: z.ZodType<RuleSettings>): z.ZodType<Override[]> {
  const paths = z.array(path).min(1).describe("The files, in the syntax of .gitignore.");
  const role = z.enum([...ROLES, "product"]).describe("What the files are, whatever their names say.");
  return z.array(z.strictObject({ paths, rules: ofRules, role }).partial());
}

/** schemas/config.schema.json is made from this. No key may name a file to write or code to run. */
export const configSchema: z.ZodType<ConfigFile> = z
  .strictObject({
    $schema: z.string().describe("Where editors find this schema. vulnlens does not open it."),
    schemaVersion: z.literal(1).describe("The version of this format."),
    model: path.describe("A bundled model's name, or a model file inside the project."),
    explainer: z.enum(EXPLAINER_NAMES).describe("What ranks the statements."),
    threshold: z.number().min(0).max(1).describe("Report findings from this score."),
    failOn: z.enum(FAIL_LEVELS).describe("The lowest severity that fails a run."),
    strict: z.boolean().describe("Whether a skipped file or function is an error."),
    exclude: z.array(z.string()).describe("Files not to report on, in the syntax of .gitignore."),
    baseline: path.describe("A file of known findings to hide, inside the project."),
    marks: path.describe("The marks file, inside the project, if it is not the vulnlens.marks.json beside this one."),
    rules,
    overrides: overridesSchema(rules).describe("Settings for some files. A later one wins."),
    failOnTests: z.boolean().describe("Whether findings in tests and examples fail a run."),
    libraries: z.array(path).describe("Files that describe further libraries, inside the project."),
    threats: z.array(z.enum(THREATS)).describe("What is hostile in Java. Remote input always is."),
    defines: z
      .array(z.string().regex(DEFINITION, "expected NAME or NAME=value"))
      .describe("Macros to define in C and C++, as after -D."),
    undefines: z
      .array(z.string().regex(MACRO_NAME, "expected a macro's name"))
      .describe("Macros to keep undefined in C and C++, as after -U."),
    includePaths: z.array(path).describe("Folders to search for headers first, as after -I, inside the project."),
    compileCommands: path.describe("A compile_commands.json, inside the project."),
  })
  .partial()
  .meta({ title: "vulnlens.config.json", description: "A project's settings. Paths count from this file's folder." });
