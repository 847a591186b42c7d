import type { FunctionHazards, Hazard } from "../../analysis/hazard.js";

/** A finding that someone read. */
export interface Reading {
  readonly path: string;
  readonly line: number;
  readonly rule: string;
}

/** A finding is placed where its statement starts, and a hazard at the operation in it. */
const MOST_WRAPPED_LINES = 2;

/** The hazard behind a finding, among those of its file. */
export function hazardRead(functions: readonly FunctionHazards[], { line, rule }: Reading): Hazard | undefined {
  return functions
    .flatMap(({ hazards }) => hazards)
    .filter((hazard) => hazard.rule === rule && hazard.line >= line && hazard.line <= line + MOST_WRAPPED_LINES)
    .sort((a, b) => a.line - b.line || b.score - a.score)[0];
}
