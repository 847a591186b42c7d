import { canBe, overlaps, valuesOf } from "./ranges.js";
import type { State } from "./state.js";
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

/** Whether a path has put a new resource into its caller's memory. */
export function leavesNewOutput({ cells, resources }: State): boolean {
  return cells.items.some((value, at) => cells.terms[at].isInput && resources.get(value)?.status === "held");
}

/** Whether an argument decides that, as null does for a setter that copies its text. */
export function isMadeByArgument(states: readonly State[]): boolean {
  const clearing = states.filter((state) => !leavesNewOutput(state) && !state.isOutOfMemory && clearsOutput(state));
  return flagsBetween(states.filter(leavesNewOutput), clearing).length > 0;
}

function clearsOutput({ cells }: State): boolean {
  return cells.items.some((value, at) => cells.terms[at].isInput && value.kind === "number" && value.value === 0);
}
