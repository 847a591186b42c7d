import type { Severity } from "./types.js";

export type FailLevel = Severity | "none";

/** From the strictest to the most lenient. */
export const FAIL_LEVELS: readonly FailLevel[] = ["low", "medium", "high", "none"];

/** Whether a finding of this severity or a higher one was reported. */
export function fails(severities: Readonly<Record<Severity, number>>, level: FailLevel = "low"): boolean {
  return FAIL_LEVELS.slice(FAIL_LEVELS.indexOf(level)).some((above) => above !== "none" && severities[above] > 0);
}
