import { lensObjective } from "./lens-objective.js";
import type { Objective } from "./objective.js";

const OBJECTIVES: Readonly<Record<string, Objective>> = { lens: lensObjective };

export function objectiveFor(detector: string): Objective {
  return OBJECTIVES[detector];
}
