import type { Hazard } from "../../analysis/hazard.js";
import type { ListedFix } from "../../data/mine/fix-list.js";
import { kindOfCwe } from "../../data/mine/kinds.js";
import type { PastFile } from "./tracer.js";

export interface ReplayFinding {
  readonly path: string;
  readonly line: number;
  readonly function: string;
  readonly rule: string;
  readonly cwe: number;
  readonly message: string;
  /** The text of its line, without the indent. */
  readonly code: string;
}

export function findingIn({ path, codeAt }: PastFile, name: string, hazard: Hazard): ReplayFinding {
  const { line, rule, cwe, witness } = hazard;
  return { path, line, function: name, rule, cwe, message: witness.at(-1)?.message ?? rule, code: codeAt(line) };
}

/** What a fix did to the findings of its kind in the files that it changes. */
export interface Outcome {
  readonly outcome: "caught" | "same" | "rose";
  readonly before: number;
  readonly after: number;
  /** Those that have no counterpart after the fix, at their lines before it. */
  readonly gone: readonly ReplayFinding[];
  /** What could not be analysed in those files. */
  readonly skipped: readonly string[];
}

export interface Failure {
  /** `missing`: the repository lacks the commit or its files. `failed`: the analysis broke, which counts as a miss. */
  readonly outcome: "missing" | "failed";
  readonly problem: string;
}

export type ReplayedFix = ListedFix & (Outcome | Failure);

/** A fix moves lines and may edit the flawed one, so findings are paired by ever looser likeness. */
const LIKENESSES: readonly ((finding: ReplayFinding) => string)[] = [
  (finding) => [finding.rule, finding.function, finding.code, finding.message].join("\n"),
  (finding) => [finding.rule, finding.function, finding.code].join("\n"),
  (finding) => [finding.rule, finding.function].join("\n"),
  (finding) => [finding.rule, finding.code].join("\n"),
];

export function outcomeOf(
  fix: ListedFix,
  before: readonly ReplayFinding[],
  after: readonly ReplayFinding[],
  skipped: readonly string[] = [],
): Outcome {
  const [olds, news] = [before, after].map((side) => side.filter(({ cwe }) => kindOfCwe(cwe) === fix.kind));
  const outcome = news.length < olds.length ? "caught" : news.length > olds.length ? "rose" : "same";
  // Of findings that are alike, the one nearest to the change is left over.
  const distance = ({ path, line }: ReplayFinding): number =>
    (fix.files?.[path] ?? []).reduce((least, changed) => Math.min(least, Math.abs(changed - line)), 2 ** 30);
  let gone = olds.toSorted((a, b) => distance(b) - distance(a));
  const unpaired = [...news];
  for (const likeness of LIKENESSES) {
    gone = gone.filter((old) => {
      const key = likeness(old);
      const at = unpaired.findIndex((finding) => likeness(finding) === key);
      if (at >= 0) unpaired.splice(at, 1);
      return at < 0;
    });
  }
  return { outcome, before: olds.length, after: news.length, gone: olds.filter((old) => gone.includes(old)), skipped };
}
