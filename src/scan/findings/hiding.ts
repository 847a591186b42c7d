import type { FileAnalysis, FunctionAnalysis } from "../pipeline/analyse.js";
import type { StoredFinding } from "../pipeline/detail.js";
import { flawsIn, type KnownFlaw, matchKnown } from "./known.js";

/** The flaws of one file that are not to be reported, by the count that they go to. */
export interface Known {
  readonly baselined?: readonly KnownFlaw[];
  /** Those of each base. */
  readonly preexisting?: readonly (readonly KnownFlaw[])[];
}

/** Gives the count that a finding of the file goes to, if it is hidden. */
export function hidingIn(
  file: FileAnalysis,
  known: Known,
): (finding: StoredFinding) => "suppressed" | keyof Known | undefined {
  const unsuppressed = flawsIn(file);
  const baselined = matchKnown(file, known.baselined ?? []);
  const preexisting = (known.preexisting ?? []).map((flaws) => matchKnown(file, flaws));
  return (finding) => {
    if (!unsuppressed.has(finding)) return "suppressed";
    if (baselined.has(finding)) return "baselined";
    return preexisting.some((matched) => matched.has(finding)) ? "preexisting" : undefined;
  };
}

/** The file's functions that have findings to report, with only those. */
export function reportedIn(file: FileAnalysis, known: Known): FunctionAnalysis[] {
  if ("failure" in file) return [];
  const hiddenAs = hidingIn(file, known);
  return file.functions.flatMap(({ detail, ...rest }) => {
    const findings = detail?.findings.filter((finding) => !hiddenAs(finding)) ?? [];
    return detail && findings.length > 0 ? [{ ...rest, detail: { ...detail, findings } }] : [];
  });
}
