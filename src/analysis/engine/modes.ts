import type { Call } from "../ir/instructions.js";
import type { Case } from "./summary.js";

/** Functions that allocate or lend, as a constant argument tells them. */

function givesNew({ result, transfers }: Case): boolean {
  return transfers.some(
    ({ isNew, isPresumed, status, value }) => isNew && !isPresumed && status === "held" && value === result,
  );
}

/** Whether a case gives an object that its caller need not release. */
export function lends(each: Case): boolean {
  return each.isSuccess && each.result?.kind !== "number" && !givesNew(each);
}

/**
 * Whether a case gives a new block where another lends one, and the call has a constant argument. That mostly chooses
 * between the two, in a way that the summary has lost.
 */
export function isChosenByMode(call: Call, each: Case, entered: readonly { each: Case }[]): boolean {
  return givesNew(each) && entered.some((other) => lends(other.each)) && mayHaveMode(call);
}

/** Whether a call for a pointer is given a constant that is no size. */
export function mayHaveMode({ type, arguments: given }: Call): boolean {
  return (
    type.kind === "pointer" &&
    given.some(({ value, type }) => value.op === "number" && !value.sizeOf && type.kind === "integer")
  );
}
