import type { Dependencies } from "../facts/project.js";
import { languageOfPath } from "../source/files.js";
import type { FileAnalysis } from "./analyse.js";
import type { Change } from "./change.js";
import type { SourceFile } from "./discover.js";
import { analyseAll } from "./files.js";
import { flawsIn, type KnownFlaw } from "./known.js";
import type { Plan } from "./plan.js";
import type { ScanOptions } from "./types.js";

/**
 * Gives each file's analysis to `onFile` with the flaws that it had at the base. The base's version is analysed only
 * for a file that has findings and either changed or took something from a file that did.
 */
export async function analyseChange(
  files: readonly SourceFile[],
  plan: Plan,
  { before, added, renames }: Change,
  options: ScanOptions,
  onFile: (file: SourceFile, analysis: FileAnalysis, earlier: readonly KnownFlaw[]) => void,
): Promise<void> {
  const setting = plan.setting?.with(before, added);
  const isAffected = (real: string, used: Dependencies | undefined): boolean =>
    before.has(real) || added.has(real) || (used !== undefined && !setting?.project?.satisfies(used));

  const waiting = new Map<SourceFile, readonly [SourceFile, FileAnalysis]>();
  await analyseAll(files, plan, options, (file, analysis, used) => {
    const flaws = [...flawsIn(analysis).values()];
    const real = added.has(file.real) ? renames.get(file.real) : file.real;
    if (flaws.length === 0 || !isAffected(file.real, used)) onFile(file, analysis, flaws);
    else if (real === undefined) onFile(file, analysis, []);
    else {
      const language = languageOfPath(real) ?? file.language;
      waiting.set({ ...file, real, language, text: before.get(real) }, [file, analysis]);
    }
  });
  // In the cache, an unchanged file's analysis at the base would replace its present one.
  const quietly = { ...options, cache: undefined, onProgress: undefined, onStart: undefined };
  await analyseAll([...waiting.keys()], { ...plan, setting, floor: undefined }, quietly, (earlier, found) => {
    const [file, analysis] = waiting.get(earlier) as [SourceFile, FileAnalysis];
    onFile(file, analysis, [...flawsIn(found).values()]);
  });
}
