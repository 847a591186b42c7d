import type { ExplainResult } from "../../scan/explain/types.js";
import { neutralise } from "../common/terminal.js";

/** The result as JSON, with one line for each function. */
export function explainAsJson({ schemaVersion, model, unavailable, skipped, functions }: ExplainResult): string {
  const head = neutralise(JSON.stringify({ schemaVersion, model, unavailable, skipped })).slice(0, -1);
  return `${head},"functions":[\n${functions.map((each) => neutralise(JSON.stringify(each))).join(",\n")}\n]}\n`;
}
