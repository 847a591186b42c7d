import { isFlagged } from "../../learning/metrics/scored.js";
import type { StudySettings } from "./presets.js";
import type { StudiedFunction } from "./test-split.js";
import { CLONE_VARIANTS, type Variant } from "./variants.js";

/** What a detector makes of the test split. */
export interface Screening {
  /** The models' scores, by function id. */
  readonly base: readonly (readonly [string, number])[];
  readonly twin?: readonly (readonly [string, number])[];
  /** The detected specimens that were cloned, each with its clones' lowest score, or null if it has no clones. */
  readonly clones: readonly (readonly [string, number | null])[];
}

/** A cohort is the functions that a kind of measure rests on, and these are the explanations that it needs of each. */
export const COHORT_VARIANTS = {
  detected: ["base", "randomised", "reseeded"],
  patched: ["base"],
  deleted: ["base"],
  twinned: ["base", "twin"],
  cloned: ["base", ...CLONE_VARIANTS],
} as const satisfies Record<string, readonly Variant[]>;

export type CohortName = keyof typeof COHORT_VARIANTS;
export type Cohorts = Readonly<Record<CohortName, readonly StudiedFunction[]>>;

export function flaggedIn(scores: Screening["clones"] | undefined, threshold: number): Set<string> {
  return new Set(scores?.filter(([, score]) => score !== null && isFlagged(score, threshold)).map(([id]) => id));
}

/** Each takes the first specimens that every model and clone involved flags, so they share what they can. */
export function cohortsOf(
  specimens: readonly StudiedFunction[],
  screening: Screening,
  settings: StudySettings,
): Cohorts {
  const [base, twin, clones] = [screening.base, screening.twin, screening.clones].map((scores) =>
    flaggedIn(scores, settings.threshold),
  );
  const detected = specimens.filter(({ id }) => base.has(id));
  const first = (qualifies: (specimen: StudiedFunction) => boolean): StudiedFunction[] =>
    detected.filter(qualifies).slice(0, settings.functions ?? undefined);
  return {
    detected: first(() => true),
    patched: first(({ patch }) => patch.length > 0),
    deleted: first(({ deleted }) => deleted.length > 0),
    twinned: first(({ id }) => twin.has(id)),
    cloned: first(({ id }) => clones.has(id)),
  };
}

/** What is asked about each function of an explainer that takes the first `limit` of each cohort. */
export function variantsNeeded(cohorts: Cohorts, limit: number | undefined): Map<StudiedFunction, Set<Variant>> {
  const needed = new Map<StudiedFunction, Set<Variant>>();
  for (const [name, variants] of Object.entries(COHORT_VARIANTS)) {
    for (const specimen of cohorts[name as CohortName].slice(0, limit)) {
      needed.set(specimen, new Set([...(needed.get(specimen) ?? []), ...variants]));
    }
  }
  return needed;
}
