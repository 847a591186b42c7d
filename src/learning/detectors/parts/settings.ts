import { relu, sigmoid, type Tensor, tanh } from "../../tensor/index.js";
import {
  flag,
  oneOf,
  real,
  type Setting,
  type SettingTable,
  type TrainingSettings,
  trainingSettings,
  whole,
} from "../settings.js";

/** What the four published detectors all take. */
export type PublishedSettings = TrainingSettings & {
  readonly width: number;
  readonly embedding: number;
  readonly embeddingEpochs: number;
  readonly activation: "relu" | "tanh" | "sigmoid";
  readonly classifier: "softmax" | "sigmoid";
  readonly balance: boolean;
  readonly centre: boolean;
};

export const ACTIVATIONS: Readonly<Record<PublishedSettings["activation"], (x: Tensor) => Tensor>> = {
  relu,
  tanh,
  sigmoid,
};

export function publishedSettings(defaults: Partial<PublishedSettings>): SettingTable<PublishedSettings> {
  return {
    width: whole(200, 1, 1024, "the width of a node's state"),
    embedding: whole(defaults.embedding ?? 100, 1, 1024, "the width of a word vector"),
    embeddingEpochs: whole(defaults.embeddingEpochs ?? 5, 0, 1000, "passes that train the word vectors"),
    activation: oneOf("relu", ["relu", "tanh", "sigmoid"], "the function between layers"),
    classifier: oneOf("softmax", ["softmax", "sigmoid"], "two outputs and a softmax, or one and a sigmoid"),
    balance: flag(true, "draw as many of the commoner class in each epoch as there are of the rarer"),
    centre: flag(true, "after training, shift the logits so that 0.5 best divides the validation split"),
    ...trainingSettings(defaults),
  };
}

export function stepsSetting(fallback: number): Setting<number> {
  return whole(fallback, 0, 32, "rounds of message passing");
}

export function dropoutSetting(fallback: number): Setting<number> {
  return real(fallback, 0, 0.95, "the share of units dropped in training");
}

export function hiddenSetting(fallback: number): Setting<number> {
  return whole(fallback, 2, 4096, "the width of the classifier's hidden layers");
}

/** A size changed in the ratio in which the published twin changes it, which is `from` to `to`. */
export function scaled(size: number, from: number, to: number): number {
  return Math.round((size * to) / from);
}
