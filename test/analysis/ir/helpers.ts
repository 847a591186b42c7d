import { definitionOf } from "../../../src/analysis/ir/c/definitions.js";
import { printProcedure } from "../../../src/analysis/ir/print.js";
import { projectOf, treeOf } from "../../../src/analysis/project/project.js";

/** The last function of the first file. */
export const lowered = (files) =>
  definitionOf(projectOf(treeOf(files)).unit(Object.keys(files)[0]).functions.at(-1)).lower();

/** Its blocks, on one line. */
export const shown = (files) => printProcedure(lowered(files)).replace(/^b0: /, "").replaceAll("\n", " | ");
export const c = (source) => shown({ "a.c": source });
export const cpp = (source) => shown({ "a.cpp": source });

export const instructionsOf = (procedure) => procedure.blocks.flatMap((block) => block.instructions);
export const callsOf = (files) => instructionsOf(lowered(files)).filter(({ op }) => op === "call");
