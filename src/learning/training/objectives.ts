import { lensObjective } from "./lens-objective.js";
import type { Objective } from "./objective.js";
import { deepwukongObjective, publishedObjective } from "./published-objective.js";

const OBJECTIVES: Readonly<Record<string, Objective>> = { lens: lensObjective, deepwukong: deepwukongObjective };

/** What a detector's network is trained towards. The others, and a user's own, learn by plain cross-entropy. */
export function objectiveFor(detector: string): Objective {
  return OBJECTIVES[detector] ?? publishedObjective;
}
