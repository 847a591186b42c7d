/** The k of "the top k% of statements" at which tables and tests are made, unless the user gives another. */
export const DEFAULT_K: number = 20;

/** The whole numbers from 1 to k. */
export function percentsTo(k: number): number[] {
  return Array.from({ length: k }, (_, at) => at + 1);
}

/** Where deletion and insertion curves are read. */
export const CURVE_PERCENTS: readonly number[] = Array.from({ length: 21 }, (_, at) => 5 * at);

/** A clone of level n has been through transformations 1 to n. */
export const CLONE_LEVELS = [1, 5, 10, 15] as const;
export type CloneLevel = (typeof CLONE_LEVELS)[number];

/** A detector's trained model, its twin, its architecture with untrained weights, and the first again with other noise. */
export const MODEL_ROLES = ["base", "twin", "randomised", "reseeded"] as const;
export type ModelRole = (typeof MODEL_ROLES)[number];

export function byRole<Value>(make: (role: ModelRole) => Value): Record<ModelRole, Value> {
  return Object.fromEntries(MODEL_ROLES.map((role) => [role, make(role)])) as Record<ModelRole, Value>;
}

/** One way to explain a function: itself on one of the models, or a clone of it on the base model. */
export type Variant = ModelRole | `clone${CloneLevel}`;
export const CLONE_VARIANTS: readonly Variant[] = CLONE_LEVELS.map((level) => `clone${level}` as const);

export function roleOf(variant: Variant): ModelRole {
  return MODEL_ROLES.find((role) => role === variant) ?? "base";
}
