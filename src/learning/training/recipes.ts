import { centreStage } from "./centre-stage.js";
import { lensObjective } from "./lens-objective.js";
import { networkStage } from "./network-stage.js";
import type { Objective } from "./objective.js";
import { deepwukongObjective, publishedObjective } from "./published-objective.js";
import type { Stage } from "./stage.js";
import { tripletStage } from "./triplet-stage.js";
import { glove } from "./vectors/glove.js";
import { vectorStage } from "./vectors/stage.js";
import { word2vec } from "./vectors/word2vec.js";

/** How a detector is trained. */
export interface Recipe {
  /** What the network stage trains towards. */
  readonly objective: Objective;
  readonly stages: readonly Stage[];
}

const RECIPES: Readonly<Record<string, Recipe>> = {
  lens: { objective: lensObjective, stages: [networkStage] },
  devign: { objective: publishedObjective, stages: [vectorStage(word2vec), networkStage, centreStage] },
  reveal: { objective: publishedObjective, stages: [vectorStage(word2vec), networkStage, tripletStage, centreStage] },
  ivdetect: { objective: publishedObjective, stages: [vectorStage(glove), networkStage, centreStage] },
  deepwukong: { objective: deepwukongObjective, stages: [vectorStage(word2vec), networkStage, centreStage] },
};

/** A user's own detector learns by plain cross-entropy. */
export function recipeFor(detector: string): Recipe {
  return RECIPES[detector] ?? { objective: publishedObjective, stages: [networkStage] };
}
