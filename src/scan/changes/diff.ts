import { kindOfPath } from "../../code/source/files.js";
import type { SourceFile } from "../files/discover.js";
import { Comments } from "../findings/comments.js";
import { flawsIn, type KnownFlaw } from "../findings/known.js";
import type { FileAnalysis } from "../pipeline/analyse.js";
import { analyseAll } from "../pipeline/parallel.js";
import type { Plan } from "../pipeline/plan.js";
import type { Lookups } from "../pipeline/traced-project.js";
import type { ScanOptions } from "../types.js";
import type { Change } from "./change.js";

/** The change since one base. */
export interface Comparison extends Change {
  /** The files that the base did not report on, since they lay where it excludes. All their flaws are new. */
  readonly uncovered: ReadonlySet<string>;
}

interface Flawed {
  readonly file: SourceFile;
  readonly analysis: FileAnalysis;
  readonly used: Lookups | undefined;
  readonly earlier: (readonly KnownFlaw[])[];
}

/**
 * Gives each file's analysis to `onFile` with the flaws that it had at each base. A base's version is analysed only
 * for a file that has findings and either changed or took something from a file that did.
 */
export async function analyseChange(
  files: readonly SourceFile[],
  plan: Plan,
  comparisons: readonly Comparison[],
  options: ScanOptions,
  onFile: (file: SourceFile, analysis: FileAnalysis, earlier: readonly (readonly KnownFlaw[])[]) => void,
  staged: ReadonlyMap<string, string> = new Map(),
): Promise<void> {
  const flawed: Flawed[] = [];
  const comments = new Comments(options, staged);
  await analyseAll(files, plan, options, (file, found, used) => {
    const analysis = comments.addTo(found, file.real);
    if (flawsIn(analysis).size > 0) flawed.push({ file, analysis, used, earlier: [] });
    else onFile(file, analysis, []);
  });
  for (const comparison of flawed.length > 0 ? comparisons : []) {
    const earlier = new Comments(options, new Map([...staged, ...comparison.before]));
    await addEarlier(flawed, plan, comparison, options, earlier);
  }
  for (const { file, analysis, earlier } of flawed) onFile(file, analysis, earlier);
}

async function addEarlier(
  flawed: readonly Flawed[],
  plan: Plan,
  { before, added, renames, uncovered }: Comparison,
  options: ScanOptions,
  comments: Comments,
): Promise<void> {
  const codebase = plan.codebase?.with(before, added);
  const isAffected = ({ real, language }: SourceFile, used: Lookups | undefined): boolean =>
    before.has(real) || added.has(real) || (used !== undefined && !codebase?.satisfies(language, used));

  const waiting = new Map<SourceFile, Flawed["earlier"]>();
  for (const { file, analysis, used, earlier } of flawed) {
    const real = added.has(file.real) ? renames.get(file.real) : file.real;
    if (real === undefined || uncovered.has(file.real)) continue;
    if (isAffected(file, used)) {
      const language = kindOfPath(real) ?? file.language;
      waiting.set({ ...file, real, language, text: before.get(real) ?? file.text }, earlier);
    } else earlier.push([...flawsIn(comments.addTo(analysis, real)).values()]);
  }
  // In the cache, an unchanged file's analysis at the base would replace its present one.
  const quietly = { ...options, cache: undefined, onProgress: undefined, onStart: undefined };
  await analyseAll(
    [...waiting.keys()],
    { ...plan, codebase, floor: undefined, ranksAll: false },
    quietly,
    (file, found) => {
      waiting.get(file)?.push([...flawsIn(comments.addTo(found, file.real)).values()]);
    },
  );
}
