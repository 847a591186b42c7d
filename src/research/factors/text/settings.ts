import type { PresetName } from "../part.js";

export interface ModelSettings {
  readonly width: number;
  readonly heads: number;
  readonly layers: number;
  /** Tokens on either side that a token attends to. */
  readonly window: number;
  /** The most tokens that have a vector of their own. */
  readonly vocabulary: number;
  readonly epochs: number;
  readonly batch: number;
  readonly rate: number;
}

export interface TextSettings extends ModelSettings {
  /** Caps on the functions drawn from each split. */
  readonly train: number;
  readonly valid: number;
  readonly test: number;
  /** Rising. The last is the reference model's. */
  readonly lengths: readonly number[];
  /** The test functions whose every token is measured by SHAP and PredDiff. */
  readonly explained: number;
  /** The cost of explaining a function grows with the square of its length, so longer ones are passed over. */
  readonly longestExplained: number;
  /** Each of two independent SHAP estimates takes this many random orders, forwards and backwards. */
  readonly orders: number;
}

const SHARED = { heads: 2, layers: 2, vocabulary: 4000, lengths: [512, 1024, 4096], longestExplained: 1024 };

export const TEXT_PRESETS: Readonly<Record<PresetName, TextSettings>> = {
  quick: {
    ...SHARED,
    width: 16,
    window: 8,
    epochs: 3,
    batch: 8,
    rate: 0.01,
    train: 400,
    valid: 60,
    test: 120,
    explained: 10,
    orders: 1,
  },
  standard: {
    ...SHARED,
    width: 32,
    window: 16,
    epochs: 4,
    batch: 16,
    rate: 0.005,
    train: 2000,
    valid: 200,
    test: 600,
    explained: 30,
    orders: 6,
  },
};
