import type { Call } from "../ir/instructions.js";
import type { Case } from "./summary.js";

/** Functions that allocate or lend, as a constant argument tells them. */

/**
 * Whether a case gives a new block where another lends one, and the call has a constant argument. That mostly chooses
 * between the two, in a way that the summary has lost.
 */
export function isChosenByMode(call: Call, each: Case, entered: readonly { each: Case }[]): boolean {
  const givesNew = ({ result, transfers }: Case): boolean =>
    transfers.some(
      ({ isNew, isPresumed, status, value }) => isNew && !isPresumed && status === "held" && value === result,
    );
  const lends = ({ each: other }: { each: Case }): boolean =>
    other.isSuccess && other.result?.kind !== "number" && !givesNew(other);
  return givesNew(each) && entered.some(lends) && mayHaveMode(call);
}

/** Whether a call for a pointer is given a constant that is no size. */
export function mayHaveMode({ type, arguments: given }: Call): boolean {
  return (
    type.kind === "pointer" &&
    given.some(({ value, type }) => value.op === "number" && !value.sizeOf && type.kind === "integer")
  );
}
