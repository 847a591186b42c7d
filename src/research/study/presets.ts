import type { Settings } from "../../learning/detectors/settings.js";

export const PRESET_NAMES = ["quick", "standard", "paper"] as const;
export type PresetName = (typeof PRESET_NAMES)[number];

/** What decides which functions are explained. Null means no limit. */
export interface StudySettings {
  /** Stands for each of the sample's, the model's and the explainer's seeds that is not given. */
  readonly seed: number;
  /** Scores from this up count as "vulnerable". */
  readonly threshold: number;
  /** The most functions in a cohort, and the most of those that SubgraphX explains. */
  readonly functions: number | null;
  readonly subgraphxFunctions: number | null;
  /** The most functions that a PGExplainer is trained on. */
  readonly pgFunctions: number | null;
  readonly minStatements: number;
  readonly maxStatements: number | null;
}

interface Preset {
  /** Changes to the detectors' defaults, which are the paper's; or the settings of the bundled models. */
  readonly training: Settings | "bundled";
  readonly settings: Omit<StudySettings, "seed" | "threshold">;
}

export const PRESETS: Readonly<Record<PresetName, Preset>> = {
  quick: {
    training: { width: 16, hidden: 32, embedding: 16, embeddingEpochs: 3, epochs: 12, rate: 0.01, rateDecay: 0.9 },
    settings: { functions: 30, subgraphxFunctions: null, pgFunctions: 60, minStatements: 5, maxStatements: 40 },
  },
  standard: {
    training: "bundled",
    settings: { functions: 100, subgraphxFunctions: null, pgFunctions: 200, minStatements: 5, maxStatements: 60 },
  },
  paper: {
    // The paper never stops early.
    training: { patience: 100 },
    settings: { functions: null, subgraphxFunctions: null, pgFunctions: null, minStatements: 5, maxStatements: null },
  },
};

/** `changes` must have been checked. */
export function studySettings(preset: PresetName, changes: Partial<StudySettings> = {}): StudySettings {
  const given = Object.entries(changes).filter(([, value]) => value !== undefined);
  return { seed: 1, threshold: 0.5, ...PRESETS[preset].settings, ...Object.fromEntries(given) };
}

/** How many functions of each cohort an explainer takes, if not all of them. */
export function limitOf(explainer: string, { functions, subgraphxFunctions }: StudySettings): number | undefined {
  if (explainer !== "subgraphx" || subgraphxFunctions === null) return undefined;
  return functions === null || subgraphxFunctions < functions ? subgraphxFunctions : undefined;
}
