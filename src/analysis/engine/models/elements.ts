/** The numbers and pointers that a container holds. They are cells of its block, as an array's are. */
import type { Invocation } from "../calls.js";
import { backingOf, havoc, regionOf, store } from "../memory.js";
import { escapeValue, reachedFrom } from "../ownership.js";
import type { State } from "../state.js";
import { rootOf, type Term } from "../terms.js";
import { blockOf, classOf, DATA, get } from "./objects.js";

/** A longer table would crowd out what else a path knows. */
export const MOST_ELEMENTS = 8;

/** By their offsets. */
export type Elements = readonly (readonly [offset: Term, value: Term])[];

/** Whether its elements have places: a position in a sequence, or a key that is a number. */
export function hasPlaces(invocation: Invocation): boolean {
  return (
    invocation.call.stride !== undefined &&
    /^(vector|deque|list|queue|stack|(unordered_)?map)$/.test(classOf(invocation, 0))
  );
}

export function placeOf(invocation: Invocation, state: State, index: Term): Term {
  const { run, call, values } = invocation;
  return run.terms.moved(blockOf(invocation, state, values[0]), run.terms.times(index, call.stride ?? 1));
}

export function elementsOf(invocation: Invocation, state: State, object: Term): Elements {
  if (!hasPlaces(invocation)) return [];
  const block = get(invocation, state, object, DATA);
  return state.cells
    .keysWithin(block)
    .filter((address) => regionOf(address) === block)
    .map((address) => [invocation.run.terms.add(address, block, -1), state.cells.get(address) as Term]);
}

/** Puts elements into a container that has none in sight. */
export function restore(invocation: Invocation, state: State, object: Term, elements: Elements): void {
  for (const [offset, value] of elements)
    state.cells.set(invocation.run.terms.moved(blockOf(invocation, state, object), offset), value);
}

/** The container may give it to anyone, so it is no longer the function's to release. */
export function put(invocation: Invocation, state: State, index: Term, value: Term): void {
  const { time } = invocation.run;
  for (const root of reachedFrom(state, [value])) {
    escapeValue(state, root);
    const { content, length } = backingOf(state, root);
    // Whoever holds a local's address may set it at any time, but text that is ready is mostly only read.
    if (root.kind === "local" && !(root === rootOf(value) && root.isArray && (content || length)))
      havoc(state, root, time);
  }
  store(state, placeOf(invocation, state, index), value, time);
}

/** They have changed places, or can be changed in a way that is not followed. */
export function shuffle(invocation: Invocation, state: State, object: Term): void {
  if (hasPlaces(invocation)) havoc(state, get(invocation, state, object, DATA), invocation.run.time);
}
