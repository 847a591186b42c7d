/** The k of "the top k% of statements". */
export const PERCENTS: readonly number[] = Array.from({ length: 20 }, (_, at) => at + 1);
export const LARGEST_PERCENT: number = 20;

/** A clone of level n has been through transformations 1 to n. */
export const CLONE_LEVELS = [1, 5, 10, 15] as const;
export type CloneLevel = (typeof CLONE_LEVELS)[number];

/** A detector's trained model, its twin, and its architecture with untrained weights. */
export const MODEL_ROLES = ["base", "twin", "randomised"] as const;
export type ModelRole = (typeof MODEL_ROLES)[number];

/** One way to explain a function: itself on one of the models, or a clone of it on the base model. */
export type Variant = ModelRole | `clone${CloneLevel}`;
export const CLONE_VARIANTS: readonly Variant[] = CLONE_LEVELS.map((level) => `clone${level}` as const);

export function roleOf(variant: Variant): ModelRole {
  return variant === "twin" || variant === "randomised" ? variant : "base";
}
