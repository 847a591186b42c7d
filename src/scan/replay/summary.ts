import { BUG_KINDS, type BugKind } from "../../data/mine/kinds.js";
import { bootstrap, type Interval } from "../../learning/metrics/bootstrap.js";
import type { ReplayedFix } from "./outcome.js";

export interface Share {
  readonly count: number;
  /** From 0 to 1. */
  readonly share: number;
  /** 95%, by resampling fixes. Absent if all of them, or none, count: every resample is then the same. */
  readonly interval?: Interval;
}

export interface Tally {
  readonly fixes: number;
  readonly caught: Share;
  /** The number of findings rose. It falls about as often by chance. */
  readonly rose: Share;
}

export interface ReplaySummary {
  /** Of the fixes that the repository has. */
  readonly total: Tally;
  readonly kinds: Partial<Record<BugKind, Tally>>;
  readonly missing: number;
  readonly failed: number;
}

function shareOf(rows: readonly ReplayedFix[], wanted: ReplayedFix["outcome"]): Share {
  const items = rows.map(({ commit, outcome }) => ({ group: commit, counts: outcome === wanted }));
  const countOf = (sample: readonly { counts: boolean }[]): number => sample.filter(({ counts }) => counts).length;
  const count = countOf(items);
  if (count === 0 || count === rows.length) return { count, share: Math.sign(count) };
  const estimate = bootstrap(items, (sample) => countOf(sample) / sample.length);
  return { count, share: count / rows.length, interval: estimate?.interval };
}

export function tallyOf(rows: readonly ReplayedFix[]): Tally {
  const present = rows.filter(({ outcome }) => outcome !== "missing");
  return { fixes: present.length, caught: shareOf(present, "caught"), rose: shareOf(present, "rose") };
}

export function summaryOf(rows: readonly ReplayedFix[]): ReplaySummary {
  const kinds = BUG_KINDS.map((kind) => [kind, tallyOf(rows.filter((row) => row.kind === kind))] as const);
  return {
    total: tallyOf(rows),
    kinds: Object.fromEntries(kinds.filter(([, { fixes }]) => fixes > 0)),
    missing: rows.filter(({ outcome }) => outcome === "missing").length,
    failed: rows.filter(({ outcome }) => outcome === "failed").length,
  };
}
