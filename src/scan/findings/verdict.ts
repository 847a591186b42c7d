import { FAIL_LEVELS } from "../files/fail-levels.js";
import type { FailLevel, Severity } from "../types.js";

/** Whether a finding of this severity or a higher one was reported. */
export function fails(severities: Readonly<Record<Severity, number>>, level: FailLevel = "low"): boolean {
  return FAIL_LEVELS.slice(FAIL_LEVELS.indexOf(level)).some((above) => above !== "none" && severities[above] > 0);
}
