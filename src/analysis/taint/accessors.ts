/** The getters and setters of a class that is out of sight, as a generated one or another module's is. */
import type { Use } from "./checker.js";
import { store, storedAt } from "./memory.js";
import { FIELD } from "./places.js";
import type { State } from "./state.js";
import type { Value } from "./values.js";

const ACCESSOR = /^(get|set)([A-Z])(\w*)$/;

/** Keeps what a setter is given. For a getter it gives that, if it has been set on every path. */
export function accessed(state: State, { method, given: [object], rest }: Use): Value | undefined {
  const match = method.isListed || !method.hasObject ? undefined : ACCESSOR.exec(method.member);
  if (!match || object.places.length !== 1) return undefined;
  const [, verb, initial, others] = match;
  const step = FIELD + initial.toLowerCase() + others;
  if (verb === "set" && rest.length === 1) store(state, object, step, rest[0]);
  const held = verb === "get" && rest.length === 0 ? storedAt(state, object.places[0], step) : undefined;
  // Any call may have changed a number that was stored.
  return held && !held.isWeak ? { ...held, number: undefined, test: undefined } : undefined;
}
