import type { Random } from "../../base/random.js";
import type { Output } from "../detectors/detector.js";
import type { TrainingSettings } from "../detectors/settings.js";
import type { Batch } from "../features/batch.js";
import type { Tensor } from "../tensor/index.js";
import type { Corpus } from "./corpus/corpus.js";
import type { Entry, Example } from "./corpus/examples.js";
import type { Prediction } from "./measures.js";

/** The numbers of functions that one term of the loss compares. They always go through the network together. */
export type Unit = readonly number[];

/** Some units' functions, unit after unit, with the network's output for them. */
export interface LossInput {
  readonly units: readonly Unit[];
  readonly entries: readonly Entry[];
  readonly examples: readonly Example[];
  readonly batch: Batch;
  readonly output: Output;
}

/** What a detector is trained towards. */
export interface Objective<Values extends TrainingSettings = TrainingSettings> {
  /** Weight decay is kept out of Adam's moments (AdamW). */
  readonly decoupledDecay: boolean;
  /** A side of a pair is left out when the other side is, so that the limit on size says nothing of the label. */
  readonly wholePairs?: boolean;
  /** Whether the network stage changes a parameter. It changes all by default. */
  trains?(name: string): boolean;
  /** Given the numbers of the functions to train on, gives a function that draws an epoch's units in order. */
  planner(corpus: Corpus, training: readonly number[], settings: Values): (random: Random) => Unit[];
  /** The sum over the input's units. */
  loss(input: LossInput, settings: Values): Tensor;
  /** The figure on the validation split that picks the best epoch. Higher is better. */
  merit(judged: readonly Prediction[]): number | undefined;
}
