import type { Site } from "../ir/instructions.js";
import { exclude } from "./assume.js";
import type { Outcome } from "./checker.js";
import { canBe, intervalOf } from "./ranges.js";
import type { Run } from "./run.js";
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
  if (most < 0) return "negative";
  if (value.isPointer) return "pointer";
  if (least === 1 && most === 1) return "one";
  if (value.kind === "constant" || (value.kind === "sum" && value.atoms[0].kind === "constant")) return "constant";
  return canBe(state, value, 0) ? "any" : "nonzero";
}

const NONZERO: readonly string[] = ["negative", "nonzero", "one", "constant"];

/** The classes of result by which a function tells of failure, as far as its own paths show. */
function failingClassesOf(outcomes: readonly Outcome[]): readonly string[] {
  const classes = outcomes.map(resultClassOf);
  const having = (kind: string): Outcome[] => outcomes.filter((_, at) => classes[at] === kind);
  if (outcomes.some(({ value }) => value?.isPointer)) return ["zero", "negative"];
  const starved = new Set(classes.filter((_, at) => outcomes[at].state.isOutOfMemory));
  if (starved.has("negative") || (starved.size === 0 && classes.includes("negative"))) return ["negative"];
  if (starved.size > 0 && !starved.has("zero")) return NONZERO;
  // A number that was tested and is not a count is an error's code.
  const codes = [...having("nonzero"), ...having("constant")].filter(
    ({ state, value }) =>
      value && (intervalOf(state, value).least <= 0 || intervalOf(state, value).most < 2 ** 16 || !value.isOpen),
  );
  if (starved.size === 1) return ["zero", "negative"];
  if (codes.length > 0) return NONZERO;
  const lines = (kind: string): number => new Set(having(kind).map(({ exit }) => exit.site.line)).size;
  const longest = (kind: string): number => Math.max(-1, ...having(kind).map(({ state }) => state.progress));
  if (!classes.includes("one")) return longest("zero") < longest("any") ? ["zero"] : [];
  // A function has more ways to fail than to succeed, and succeeds by its longest.
  const lead = lines("zero") - lines("one") || longest("one") - longest("zero");
  return lead > 0 ? ["zero"] : lead < 0 ? ["one"] : [];
}

/** Tells the outcomes in which a function has failed. One that returns nothing fails by returning early. */
export function failureTest(outcomes: readonly Outcome[]): (outcome: Outcome) => boolean {
  const failing = failingClassesOf(outcomes.filter(({ value }) => value));
  const lastLine = Math.max(...outcomes.map(({ exit }) => exit.site.line));
  return (outcome) => {
    const { state, exit, value } = outcome;
    if (exit.op === "throw") return true;
    return value ? failing.includes(resultClassOf(outcome)) : state.isOutOfMemory || exit.site.line < lastLine;
  };
}

/** A function that leaves early with an error that it has kept, as `return stream->error` does, knows that there is one. */
export function assumeStoredErrors({ terms }: Run, outcomes: readonly Outcome[]): void {
  if (!outcomes.some(({ value }) => value === terms.zero)) return;
  for (const { state, value } of outcomes) {
    const isError = value?.kind === "load" && /(?:^|_)err(?:or|no)?$/i.test(value.left?.field?.name ?? "");
    if (isError && !state.ranges.get(value)) exclude(terms, state, value, 0);
  }
}

/** A macro such as GLib's `g_return_if_fail` leaves only where the program has a bug of another kind. */
export function isFailedPrecondition({ macro }: Site): boolean {
  return macro !== undefined && /_if_(fail|reached)$|assert/i.test(macro);
}
