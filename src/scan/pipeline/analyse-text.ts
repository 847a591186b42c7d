import { assess, type FileAnalysis, openText, summarise } from "./analyse.js";
import { analyseTraced, type SourceText } from "./analyse-traced.js";
import type { Plan } from "./plan.js";

/** Analyses text in memory, as if it were saved. */
export async function analyseText(source: SourceText, plan: Plan): Promise<FileAnalysis> {
  const { text, language, real } = source;
  if (plan.codebase) {
    const codebase = real === undefined ? plan.codebase : plan.codebase.withSaved(real, text);
    return (await analyseTraced(source, { ...plan, codebase })).analysis;
  }
  const file = await openText(text, language);
  return summarise(file, assess(file.graphs, plan.model), plan);
}
