import { parseSource } from "../../code/source/parse.js";
import { analyseParsed, type FileAnalysis } from "./analyse.js";
import { analyseC, type SourceText } from "./analyse-c.js";
import { type Plan, tracesPaths } from "./plan.js";
import { suppressionsIn } from "./suppressions.js";

/** Analyses text in memory, as if it were saved. */
export async function analyseText(source: SourceText, plan: Plan): Promise<FileAnalysis> {
  const { text, language, real } = source;
  if (tracesPaths(plan, language)) {
    const codebase = real === undefined ? plan.codebase : plan.codebase?.withSaved(real, text);
    return (await analyseC(source, { ...plan, codebase })).analysis;
  }
  const parsed = await parseSource(text, language);
  return analyseParsed(parsed, plan, real, suppressionsIn(text, parsed.language));
}
