import type { FailLevel } from "../types.js";

/** From the strictest to the most lenient. */
export const FAIL_LEVELS: readonly FailLevel[] = ["low", "medium", "high", "none"];
