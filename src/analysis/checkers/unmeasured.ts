import type { Event } from "../engine/checker.js";
import { intervalOf } from "../engine/ranges.js";
import type { Run } from "../engine/run.js";
import type { State } from "../engine/state.js";
import { LONGEST } from "../engine/strings.js";
import { atomsOf, type Term } from "../engine/terms.js";
import type { Extent } from "./bounds-guesses.js";

/** Copies of a text whose length nothing has tested, into a buffer of a fixed size. */

export type Unmeasured = "unmeasured" | "unlike its neighbour";

/** Whether the function limits a copy to a member of the same struct, and so expects texts that are too long. */
function limitsNeighbour({ procedure, world }: Run, { field }: Term): boolean {
  return procedure.blocks.some(({ instructions }) =>
    instructions.some((one) => {
      if (one.op !== "call" || one.callee.op !== "function") return false;
      const copy = world.library.rowOf(one.callee.callee.name)?.copiesString;
      const target = copy?.count === undefined ? undefined : one.arguments[copy.to]?.value;
      return target?.op === "field" && target.field.owner === field?.owner;
    }),
  );
}

export function unmeasuredCopy(run: Run, state: State, event: Event, extent: Extent): Unmeasured | undefined {
  const { kind, actor, within, size } = event;
  if (kind !== "write" || !actor || within || size?.kind !== "sum" || extent.size.kind !== "number") return undefined;
  const length = atomsOf(size).find(
    (atom) => atom.kind === "operation" && atom.name === "length" && atom.most === LONGEST,
  );
  if (!length || state.ranges.get(length)?.isCapped || intervalOf(state, length).most < LONGEST) return undefined;
  const isGiven = length.left?.kind === "parameter" && !run.procedure.isStatic;
  return isGiven && limitsNeighbour(run, extent.start) ? "unlike its neighbour" : "unmeasured";
}
