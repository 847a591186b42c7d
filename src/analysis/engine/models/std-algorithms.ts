/** The algorithms that write a known number of elements. Where the call has no stride, the rest of the row applies. */
import type { Invocation } from "../calls.js";
import { rootOf, type Term } from "../terms.js";
import type { Model } from "./model.js";
import { reach } from "./objects.js";

/** In bytes, from a count or from the iterators 0 and 1. */
function extentOf({ run: { terms }, values, call }: Invocation): Term | undefined {
  if (!call.stride || values.length !== 3) return undefined;
  if (call.arguments[1].type.kind === "integer") return terms.times(values[1], call.stride);
  return rootOf(values[0]) === rootOf(values[1]) ? terms.add(values[1], values[0], -1) : undefined;
}

function writing(to: number): Model {
  return (invocation, state) => {
    const size = extentOf(invocation);
    const isPointer = (at: number): boolean => invocation.call.arguments[at].type.kind === "pointer";
    if (size && isPointer(to)) reach(invocation, state, "write", to, size);
    if (size && to !== 0 && isPointer(0)) reach(invocation, state, "read", 0, size);
    return state.isOver ? [] : undefined;
  };
}

export const ALGORITHM_MODELS: Readonly<Record<string, Model>> = { "copy range": writing(2), "fill range": writing(0) };
