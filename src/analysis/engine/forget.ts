import { havoc } from "./memory.js";
import { reachedFrom } from "./ownership.js";
import type { Run } from "./run.js";
import type { State } from "./state.js";
import { TermSet } from "./term-set.js";
import { isNamed, rootOf, type Term } from "./terms.js";

/** Of cells and backings. A join keeps both sides' and a copy doubles some, so in a long function they would only grow. */
const MOST_ENTRIES = 256;
const KEPT_OF_EACH = MOST_ENTRIES / 4;

/**
 * In a state that has grown too large, forgets what is in the objects that were first written, and in locals last. What
 * cannot be forgotten is paid for, since every later step takes longer.
 */
export function boundMemory(run: Run, state: State): void {
  const { registers, cells, backings } = state;
  if (cells.size + backings.size <= MOST_ENTRIES) return;
  run.isCut = true;
  for (const address of cells.keys()) {
    if (cells.size <= KEPT_OF_EACH) break;
    if (cells.get(address) && rootOf(address).kind !== "local") havoc(state, rootOf(address), run.time);
  }
  const reached = reachedFrom(state, [...registers, ...cells.items], new TermSet(cells.terms.map(rootOf)));
  let excess = backings.size - KEPT_OF_EACH;
  backings.update((backing, region) => {
    const root = rootOf(region);
    return isNamed(root) || root.isInput || reached.has(root) || excess-- <= 0 ? backing : undefined;
  });
  if (cells.size + backings.size > MOST_ENTRIES) forgetLargest(run, state);
  run.effort.spend(cells.size + backings.size);
}

/** Forgets the objects with the most known parts, and of those the oldest, until half the room is free. */
function forgetLargest(run: Run, state: State): void {
  const { cells, backings } = state;
  const counts = new Map<Term, number>();
  for (const root of [...cells.terms, ...backings.terms].map(rootOf)) counts.set(root, (counts.get(root) ?? 0) + 1);
  for (const [root] of [...counts].sort((a, b) => b[1] - a[1])) {
    if (cells.size + backings.size <= MOST_ENTRIES / 2) break;
    havoc(state, root, run.time);
    // A local with no backing holds what is unknown. Macros can make thousands of them.
    if (root.kind === "local") backings.delete(root);
  }
}

/** What callees have taken over from deep in the caller's objects. Only a summary needs it, and each call adds more. */
export function forgetEscaped({ resources }: State): void {
  resources.update((resource, term) =>
    resource.status === "escaped" && term.isInput && term.depth > 1 ? undefined : resource,
  );
}
