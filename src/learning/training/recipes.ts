import { centreStage } from "./centre-stage.js";
import { networkStage } from "./network-stage.js";
import type { Stage } from "./stage.js";
import { tripletStage } from "./triplet-stage.js";
import { glove } from "./vectors/glove.js";
import { vectorStage } from "./vectors/stage.js";
import { word2vec } from "./vectors/word2vec.js";

const STAGES: Readonly<Record<string, readonly Stage[]>> = {
  devign: [vectorStage(word2vec), networkStage, centreStage],
  reveal: [vectorStage(word2vec), networkStage, tripletStage, centreStage],
  ivdetect: [vectorStage(glove), networkStage, centreStage],
  deepwukong: [vectorStage(word2vec), networkStage, centreStage],
};

/** How a detector is trained. `lens`, and a user's own, train only their network. */
export function stagesFor(detector: string): readonly Stage[] {
  return STAGES[detector] ?? [networkStage];
}
