import { z } from "zod";
import { EXPLAINER_NAMES } from "../../learning/explainers/registry.js";
import type { ConfigFile } from "../types.js";
import { FAIL_LEVELS } from "./fail-levels.js";
import { DEFINITION, MACRO_NAME } from "./macro-options.js";
import { THREATS } from "./threats.js";

const path = z.string().min(1);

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
