import { digestOf } from "../../base/digest.js";

export const SEED_KINDS = ["sample", "model", "explainer"] as const;
export type SeedKind = (typeof SEED_KINDS)[number];

/**
 * The seeds of one run. `sample` decides the functions' order and their clones, `model` all that a detector draws and
 * the untrained weights, and `explainer` the noise of every explanation and the PGExplainers' training.
 */
export type RunSeeds = Readonly<Record<SeedKind, number>>;

export interface SeedOptions {
  /** Each is the study's `seed` by default. */
  readonly sampleSeed?: number;
  readonly modelSeed?: number;
  readonly explainerSeed?: number;
  /** How many runs to make and pool. */
  readonly seeds?: number;
  /** The seeds that change from run to run. By default the model's and the explainer's. */
  readonly vary?: readonly SeedKind[];
}

/** A number that depends on the seed and the id alone, and not on the rest of the data. */
export function seedFor(seed: number, id: string): number {
  return Number.parseInt(digestOf([seed, id]).slice(0, 7), 16);
}

/** The first run has the seeds as given. Later ones are hashed, since a twin's seed is often its model's plus 1. */
export function seedsOfRuns(seed: number, options: SeedOptions): RunSeeds[] {
  const { seeds = 1, vary = ["model", "explainer"] } = options;
  return Array.from({ length: seeds }, (_, run) => {
    const of = (kind: SeedKind): number => {
      const first = options[`${kind}Seed`] ?? seed;
      return run > 0 && vary.includes(kind) ? seedFor(first, `${kind} of run ${run + 1}`) : first;
    };
    return { sample: of("sample"), model: of("model"), explainer: of("explainer") };
  });
}

/** The noise of one explanation, which shares nothing with that of any other. */
export function noiseFor(seed: number, detector: string, explainer: string, id: string, variant: string): number {
  return seedFor(seed, JSON.stringify([detector, explainer, id, variant]));
}
