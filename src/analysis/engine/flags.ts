import { canBe, overlaps, valuesOf } from "./ranges.js";
import type { Resource, State } from "./state.js";
import type { Term } from "./terms.js";

/** What a function does or not as an argument says. A caller can tell those paths apart, so they stay two cases. */

/** The arguments that have one sort of value in the first states, and another in the second. */
function flagsBetween(some: readonly State[], others: readonly State[]): Term[] {
  if (some.length === 0 || others.length === 0) return [];
  const tells = (flag: Term): boolean =>
    flag.kind === "parameter" &&
    some.every((one) => others.every((other) => !overlaps(valuesOf(one, flag), valuesOf(other, flag))));
  return some[0].ranges.terms.filter(tells);
}

/** The arguments that are released or not as a number among the others says. */
export function releasedByFlag(states: readonly State[]): Term[] {
  const isReleased = (state: State, term: Term): boolean => state.resources.get(term)?.status === "released";
  const parameters = new Set(
    states.flatMap((state) =>
      state.resources.keys().filter((term) => term.kind === "parameter" && isReleased(state, term)),
    ),
  );
  return [...parameters].filter((parameter) => {
    const releasing = states.filter((state) => isReleased(state, parameter));
    const keeping = states.filter((state) => !isReleased(state, parameter) && canBe(state, parameter, 1));
    return flagsBetween(releasing, keeping).some(({ isPointer }) => !isPointer);
  });
}

/** Whether a path has stored such a value in its caller's memory. */
function hasOutput({ cells }: State, isWanted: (value: Term) => boolean): boolean {
  return cells.items.some((value, at) => cells.terms[at].isInput && isWanted(value));
}

export function hasOutputThatIs(status: Resource["status"], state: State): boolean {
  return hasOutput(state, (value) => state.resources.get(value)?.status === status);
}

/** Whether an argument decides if an output is made, as null does for a setter that copies its text. */
export function isMadeByArgument(states: readonly State[]): boolean {
  const making = states.filter((state) => hasOutputThatIs("held", state));
  const clears = (state: State): boolean => hasOutput(state, ({ kind, value }) => kind === "number" && value === 0);
  const clearing = states.filter((state) => !making.includes(state) && !state.isOutOfMemory && clears(state));
  return flagsBetween(making, clearing).length > 0;
}
