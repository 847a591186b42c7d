import type { SourceFile } from "../files/discover.js";
import type { FileAnalysis, FunctionAnalysis } from "../pipeline/analyse.js";
import type { StoredFinding } from "../pipeline/detail.js";
import type { Suppression } from "../pipeline/suppressions.js";
import type { Finding, Hiding } from "../types.js";
import { suppressedIn } from "./comments.js";
import { flawOf, flawsIn, type KnownFlaw, matchKnown } from "./known.js";
import type { FileMarks } from "./marks.js";
import type { FilePolicy } from "./policy.js";

/** What has been decided about the flaws of one file. */
export interface Known {
  readonly policy?: FilePolicy;
  readonly marks?: FileMarks;
  readonly baselined?: readonly KnownFlaw[];
  /** Those of each base. */
  readonly preexisting?: readonly (readonly KnownFlaw[])[];
}

export type KnownIn = (file: SourceFile, analysis: FileAnalysis) => Known;

export const HIDINGS: readonly Hiding[] = [
  "suppressed",
  "turnedOff",
  "markedFalse",
  "accepted",
  "baselined",
  "preexisting",
];

export interface Triage {
  readonly comments: ReadonlyMap<StoredFinding, readonly Suppression[]>;
  /** The baseline's entries and the marks that stand for no finding. */
  readonly stale: Readonly<Record<"baselined" | "marks", readonly KnownFlaw[]>>;
  readonly hiddenAs: (finding: StoredFinding) => Hiding | undefined;
  readonly markOf: (functionName: string, finding: StoredFinding) => Pick<Finding, "keys" | "mark">;
}

export function triageOf(file: FileAnalysis, known: Known): Triage {
  const unsuppressed = flawsIn(file);
  const marked = matchKnown(file, known.marks?.entries ?? []);
  const baselined = matchKnown(file, known.baselined ?? []);
  const preexisting = (known.preexisting ?? []).map((flaws) => matchKnown(file, flaws));
  const unmatched = (matched: ReadonlyMap<unknown, KnownFlaw>, entries: readonly KnownFlaw[] = []): KnownFlaw[] => {
    const used = new Set(matched.values());
    return entries.filter((entry) => !used.has(entry));
  };
  return {
    comments: suppressedIn(file),
    stale: { baselined: unmatched(baselined, known.baselined), marks: unmatched(marked, known.marks?.entries) },
    hiddenAs(finding) {
      if (!unsuppressed.has(finding)) return "suppressed";
      if (known.policy?.isOff(finding)) return "turnedOff";
      const verdict = marked.get(finding)?.verdict ?? "real";
      if (verdict !== "real") return verdict === "false" ? "markedFalse" : verdict;
      if (baselined.has(finding)) return "baselined";
      return preexisting.some((matched) => matched.has(finding)) ? "preexisting" : undefined;
    },
    markOf(functionName, finding) {
      if (!known.marks) return {};
      const key = { path: known.marks.path, ...(unsuppressed.get(finding) ?? flawOf(functionName, finding)) };
      const stored = marked.get(finding);
      if (!stored) return { keys: [key] };
      const { entry, verdict, note } = stored;
      return { keys: [{ ...key, entry }], mark: note === undefined ? { verdict } : { verdict, note } };
    },
  };
}

/** The file's functions that have findings to report, with only those. */
export function reportedIn(file: FileAnalysis, known: Known): FunctionAnalysis[] {
  if ("failure" in file) return [];
  const { hiddenAs } = triageOf(file, known);
  return file.functions.flatMap(({ detail, ...rest }) => {
    const findings = detail?.findings.filter((finding) => !hiddenAs(finding)) ?? [];
    return detail && findings.length > 0 ? [{ ...rest, detail: { ...detail, findings } }] : [];
  });
}
