import { UNKNOWN_TYPE } from "../ir/instructions.js";
import type { Factors } from "../library/rows.js";
import { compute } from "./arithmetic.js";
import { type Invocation, subjectOf } from "./calls.js";
import { access } from "./execute.js";
import { intervalOf } from "./ranges.js";
import type { State } from "./state.js";
import type { Term } from "./terms.js";

/** How much of a buffer a library's function touches. */

export const WIDE: number = 4;

/** In bytes: the product of some arguments. */
export function countOf(
  { run, values }: Invocation,
  state: State,
  factors: Factors | undefined,
  isWide = false,
): Term | undefined {
  if (factors === undefined) return undefined;
  let count = run.terms.number(isWide ? WIDE : 1);
  for (const at of [factors].flat()) {
    if (at >= values.length) return undefined;
    count = count === run.terms.one ? values[at] : compute(run.terms, state, "*", count, values[at], UNKNOWN_TYPE);
  }
  return count;
}

/** A null pointer with a count that may be zero does no harm. */
export function touch(
  invocation: Invocation,
  state: State,
  kind: "read" | "write",
  at: number,
  size: Term | undefined,
  address = invocation.values[at],
): void {
  const { run, name } = invocation;
  if (!address || (size && intervalOf(state, size).most === 0 && intervalOf(state, size).least === 0)) return;
  const subject = (): string => run.describer.pointer(invocation.call.arguments[at].value);
  access(run, state, kind, address, size, subject, name);
}

export function readString(invocation: Invocation, state: State, at: number): void {
  const { run, values, name } = invocation;
  if (at >= values.length || values[at].kind === "string") return;
  touch(invocation, state, "read", at, values[at].base && run.terms.one);
  run.emit(state, { kind: "string", value: values[at], subject: subjectOf(invocation, at), actor: name });
}
