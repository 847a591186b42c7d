import type { Outcome } from "./checker.js";
import { canBe, intervalOf, overlaps, valuesOf } from "./ranges.js";
import { rootOf } from "./terms.js";

/** What a caller can tell from a function's result. */
export function resultClassOf({ state, value }: Outcome): string {
  if (!value) return "none";
  const { least, most } = intervalOf(state, value);
  if (least === 0 && most === 0) return "zero";
  const root = rootOf(value);
  const resource = state.resources.get(root);
  if (resource?.status === "held" && !resource.isPresumed) return "new";
  if (root.kind === "parameter" && value.isPointer) return `argument ${root.value}`;
  if (value.isPointer) return "pointer";
  if (least === 1 && most === 1) return "one";
  if (value.kind === "constant" || (value.kind === "sum" && value.atoms[0].kind === "constant")) return "constant";
  return most < 0 ? "negative" : canBe(state, value, 0) ? "any" : "nonzero";
}

/**
 * Tells the outcomes in which a function has failed. No convention is assumed beyond null and negative results: its
 * longest path is taken to succeed, and another result to be a failure.
 */
export function failureTest(outcomes: readonly Outcome[]): (outcome: Outcome) => boolean {
  const isPlainFailure = ({ state, value, exit }: Outcome, isPointer: boolean): boolean => {
    if (exit.op === "throw" || state.isOutOfMemory) return true;
    const { least, most } = value ? intervalOf(state, value) : { least: 1, most: 1 };
    return most < 0 || (isPointer && least === 0 && most === 0);
  };
  const isPointer = outcomes.some(({ value }) => value?.isPointer);
  const sound = outcomes.filter((outcome) => !isPlainFailure(outcome, isPointer) && outcome.value);
  const longest = Math.max(...sound.map(({ state }) => state.progress));
  const candidates = sound.filter(({ state }) => state.progress >= longest - 1);
  // The last call's failure is as long a path as its success, but its result is not a plain 0 or 1.
  const plain = candidates.filter((outcome) => ["zero", "one"].includes(resultClassOf(outcome)));
  const last = Math.max(...plain.map(({ exit }) => exit.site.line));
  const counts = (kind: string): number => sound.filter((outcome) => resultClassOf(outcome) === kind).length;
  const isAmbiguous = new Set(plain.map(resultClassOf)).size > 1;
  const rarer = counts("zero") === counts("one") ? undefined : counts("zero") < counts("one") ? "zero" : "one";
  const successes = (plain.length === 0 ? candidates : plain)
    .filter((outcome) => !isAmbiguous || (rarer ? resultClassOf(outcome) === rarer : outcome.exit.site.line === last))
    .map(({ state, value }) => valuesOf(state, value as NonNullable<typeof value>));
  return (outcome) => {
    if (isPlainFailure(outcome, isPointer)) return true;
    if (!outcome.value || isPointer) return false;
    const own = valuesOf(outcome.state, outcome.value);
    return successes.length > 0 && !successes.some((success) => overlaps(success, own));
  };
}
