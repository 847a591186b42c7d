import { resolveSettings, type SettingTable, whole } from "../../learning/detectors/settings.js";
import type { PresetName } from "./part.js";
import type { PathLimits } from "./syntax/paths.js";

/** The sizes of the syntactic parts. */
export interface SyntaxSettings extends PathLimits {
  /** The most functions taken from each split. */
  readonly train: number;
  readonly valid: number;
  readonly test: number;
  /** A CWE with fewer vulnerable training functions is left out, as are those past the commonest `cwes`. */
  readonly leastTraining: number;
  readonly cwes: number;
  /** The most words with a vector, and the most paths with a matrix, of their own. */
  readonly vocabulary: number;
  readonly labels: number;
  readonly width: number;
  readonly embeddingEpochs: number;
  /** TextCNN's filters of each length. */
  readonly filters: number;
  readonly epochs: number;
  readonly transformerEpochs: number;
  readonly trees: number;
  /** The most and the fewest functions behind a CWE's profile. */
  readonly explained: number;
  readonly leastExplained: number;
  /** Sampled Shapley values come from this many orders and their reverses. */
  readonly orders: number;
  /** The bundled detectors are profiled on this many CWEs, on `leastExplained` functions of up to so many tokens. */
  readonly detectorCwes: number;
  readonly detectorTokens: number;
}

/** These keep the integers that the forest and the embedding pack within 32 bits. */
const MOST: Readonly<Record<string, number>> = { cwes: 1000, vocabulary: 100_000, labels: 10_000 };

const PRESETS: Readonly<Record<PresetName, SyntaxSettings>> = {
  quick: {
    window: 5,
    longest: 7,
    words: 100,
    train: 1200,
    valid: 150,
    test: 400,
    leastTraining: 15,
    cwes: 12,
    vocabulary: 1000,
    labels: 100,
    width: 16,
    embeddingEpochs: 3,
    filters: 16,
    epochs: 20,
    transformerEpochs: 15,
    trees: 20,
    explained: 10,
    leastExplained: 10,
    orders: 2,
    detectorCwes: 2,
    detectorTokens: 250,
  },
  standard: {
    window: 10,
    longest: 8,
    words: 150,
    train: 5000,
    valid: 600,
    test: 2000,
    leastTraining: 20,
    cwes: 20,
    vocabulary: 3000,
    labels: 300,
    width: 32,
    embeddingEpochs: 5,
    filters: 32,
    epochs: 20,
    transformerEpochs: 15,
    trees: 50,
    explained: 30,
    leastExplained: 10,
    orders: 4,
    detectorCwes: 8,
    detectorTokens: 400,
  },
};

function tableOf(preset: PresetName): SettingTable<SyntaxSettings> {
  const checks = Object.entries(PRESETS[preset]).map(([name, value]) => [name, whole(value, 1, MOST[name] ?? 1e6, "")]);
  return Object.fromEntries(checks);
}

export const SYNTAX_SETTINGS: SettingTable<SyntaxSettings> = tableOf("standard");

export function syntaxSettings(preset: PresetName, changes: Partial<SyntaxSettings> = {}): SyntaxSettings {
  return resolveSettings(tableOf(preset), changes, "the factors job");
}
