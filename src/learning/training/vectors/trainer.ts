/** Reads all of the training split's functions once, each as the ids of its known words. */
export type Texts = () => Iterable<Int32Array>;

export interface VectorSetup {
  readonly texts: Texts;
  /** How often each id occurs in the texts. */
  readonly counts: Float64Array;
  readonly width: number;
  readonly epochs: number;
  readonly seed: number;
}

/** A method of training word vectors. Each epoch depends only on `state`, so saving that is enough to resume. */
export interface VectorTrainer {
  readonly state: Float32Array;
  /** Epochs count from 0. */
  runEpoch(epoch: number): void;
  /** One row for each id. */
  vectors(): Float32Array;
}

/** How far apart two words may stand and still be each other's context. */
export const WINDOW: number = 5;
