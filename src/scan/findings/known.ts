import { kindredOf } from "../../analysis/weaknesses.js";
import { shortHash } from "../../base/digest.js";
import type { FileAnalysis, FunctionAnalysis } from "../pipeline/analyse.js";
import type { StoredFinding } from "../pipeline/detail.js";
import { isSuppressed, type Suppression } from "../pipeline/suppressions.js";

/** What a finding is known by in another version of its file. None of it depends on lines or layout. */
export interface KnownFlaw {
  readonly function: string;
  readonly cwe: string | null;
  /** A hash of the harmful statement's tokens, or empty if no flaw was traced. */
  readonly statement: string;
  /** Hashes of the statements at which its path starts and ends. Absent from a baseline of version 1: any will match. */
  readonly source?: string;
  readonly sink?: string;
  /** Hashes of the steps' sentences and of the neighbouring statements. They tell copies of one flaw apart. */
  readonly steps: string;
  readonly context: string;
}

/**
 * The findings that comments hide. A comment that covers none may be from a release that placed a flaw at another of
 * its steps in the function, or gave it a kindred CWE.
 */
function suppressedIn(functions: readonly FunctionAnalysis[], comments: readonly Suppression[]): Set<StoredFinding> {
  const all = functions.flatMap((found) => found.detail?.findings.map((finding) => ({ found, finding })) ?? []);
  const idle = comments.filter((comment) => !all.some(({ finding }) => isSuppressed(finding, [comment])));
  const hasMoved = ({ name, language }: FunctionAnalysis, { cwe = 0, along = [] }: StoredFinding): boolean =>
    along.some(
      ({ function: own, line }) =>
        own === name &&
        (language === "java" ? [cwe] : kindredOf(cwe))?.some((like) => isSuppressed({ line, cwe: like }, idle)),
    );
  return new Set(
    all
      .filter(({ found, finding }) => isSuppressed(finding, comments) || hasMoved(found, finding))
      .map(({ finding }) => finding),
  );
}

/** Whether a flaw that the first release recorded lies on a finding's path. */
function liesAlong(flaw: KnownFlaw, { cwe = 0, along = [] }: StoredFinding): boolean {
  const isLike = (kindredOf(cwe) ?? [cwe]).some((like) => flaw.cwe === `CWE-${like}`);
  return isLike && along.some((step) => step.function === flaw.function && step.statement === flaw.statement);
}

/** A file's findings in source order, without those that a comment suppresses. */
export function flawsIn(file: FileAnalysis): Map<StoredFinding, KnownFlaw> {
  const flaws = new Map<StoredFinding, KnownFlaw>();
  if ("failure" in file) return flaws;
  const suppressed = suppressedIn(file.functions, file.suppressions ?? []);
  for (const { name, detail } of file.functions) {
    for (const finding of detail?.findings ?? []) {
      if (suppressed.has(finding)) continue;
      flaws.set(finding, {
        function: name,
        cwe: finding.cwe === undefined ? null : `CWE-${finding.cwe}`,
        statement: finding.statement ?? "",
        source: finding.source ?? "",
        sink: finding.sink ?? "",
        steps: shortHash(finding.steps.map(({ message }) => message)),
        context: finding.context ?? "",
      });
    }
  }
  return flaws;
}

/** From the closest likeness to the loosest. */
const LIKENESSES: readonly (readonly (keyof KnownFlaw)[])[] = [
  ["function", "cwe", "statement", "steps", "context"],
  ["function", "cwe", "statement", "steps"],
  ["function", "cwe", "statement", "context"],
  ["function", "cwe", "statement"],
];

/** The findings of a file that are among the `known`. Each known flaw accounts for one, so a second copy is new. */
export function matchKnown(file: FileAnalysis, known: readonly KnownFlaw[]): Set<StoredFinding> {
  const matched = new Set<StoredFinding>();
  if ("failure" in file || known.length === 0) return matched;
  const open = flawsIn(file);
  function pair(candidates: readonly KnownFlaw[], keys: readonly (keyof KnownFlaw)[]): KnownFlaw[] {
    const keyOf = (flaw: KnownFlaw): string => JSON.stringify(keys.map((key) => flaw[key]));
    const waiting = new Map<string, KnownFlaw[]>(candidates.map((flaw) => [keyOf(flaw), []]));
    for (const flaw of candidates) waiting.get(keyOf(flaw))?.push(flaw);
    for (const [finding, flaw] of open) {
      if (!waiting.get(keyOf(flaw))?.shift()) continue;
      matched.add(finding);
      open.delete(finding);
    }
    return [...waiting.values()].flat();
  }
  const names = new Set(file.functions.map(({ name }) => name));
  for (const ends of [["source", "sink"], []] as const) {
    const candidates = known.filter(({ source }) => (source === undefined) === (ends.length === 0));
    const left = LIKENESSES.reduce((rest, keys) => pair(rest, [...keys, ...ends]), candidates);
    // The same path to the same statement, from a function that is gone: the function was renamed.
    const orphans = left.filter((flaw) => flaw.statement !== "" && !names.has(flaw.function));
    const unpaired = new Set(pair(orphans, ["cwe", "statement", "steps", ...ends]));
    if (ends.length > 0) continue;
    for (const flaw of left.filter((each) => unpaired.has(each) || !orphans.includes(each))) {
      const moved = [...open.keys()].find((finding) => liesAlong(flaw, finding));
      if (moved && open.delete(moved)) matched.add(moved);
    }
  }
  return matched;
}
