import { havoc } from "./memory.js";
import { reachedFrom } from "./ownership.js";
import type { Run } from "./run.js";
import type { State } from "./state.js";
import { isNamed, rootOf } from "./terms.js";

/** Of cells and backings. A join keeps both sides', so in a very long function they would grow at every meeting. */
const MOST_ENTRIES = 256;
const KEPT_OF_EACH = MOST_ENTRIES / 4;

/**
 * In a state that has grown too large, forgets what is in the objects that were first written, apart from locals. What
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
  const reached = reachedFrom(state, [...registers, ...cells.items], new Set(cells.terms.map(rootOf)));
  let excess = backings.size - KEPT_OF_EACH;
  backings.update((backing, region) => {
    const root = rootOf(region);
    return isNamed(root) || root.isInput || reached.has(root) || excess-- <= 0 ? backing : undefined;
  });
  run.effort.spend(cells.size + backings.size);
}
