import { LONG } from "../ir/instructions.js";
import type { Invocation } from "./calls.js";
import { load } from "./memory.js";
import { escapeValue } from "./ownership.js";
import { knownValueOf } from "./ranges.js";
import type { State } from "./state.js";
import { rootOf, type Term, type Terms } from "./terms.js";

/** Reference counts that a project keeps in its own objects. */

/** By argument: the member that a function counts down on the paths where it does not release that argument. */
export function countersIn(states: readonly State[]): Map<Term, Term> {
  const counters = new Map<Term, Term>();
  for (const { cells } of states) {
    cells.forEach((value, address) => {
      const object = address.kind === "field" ? (address.left as Term) : undefined;
      const isCountedDown =
        value.kind === "sum" && value.value === -1 && value.scale === 1 && value.core.left === address;
      if (!object?.isInput || object.depth > 1 || !isCountedDown) return;
      if (states.some(({ resources }) => resources.get(object)?.status === "released")) counters.set(object, address);
    });
  }
  return counters;
}

const COUNTS_DOWN = /(?:^|_)(?:dec|sub|put)\d?(?:_|$)|Decrement/;

/** A call that counts down an object's references, mostly atomically, gives up the caller's whatever count is left. */
export function dropReference({ name, values: [counter] }: Invocation, state: State): void {
  if (counter?.kind !== "field" || state.resources.get(rootOf(counter))?.status !== "held") return;
  if (/ref/i.test(counter.name) && COUNTS_DOWN.test(name)) escapeValue(state, counter, true);
}

/** How many references an object has, if only this function can have changed that. */
export function referencesTo(terms: Terms, state: State, object: Term, counter: Term): number | undefined {
  const resource = state.resources.get(object);
  // A constructor may hand its object to an owner, in ways that are not followed.
  if (resource?.status !== "held" || resource.loans.length > 0 || resource.family === "new") return undefined;
  return knownValueOf(state, load(terms, state, counter, LONG)) || undefined;
}
