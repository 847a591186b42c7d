/**
 * A project's own assertion, such as `check(boolean)` or `notNull(Object)`. Each of its parameters is taken for a test
 * whose answers prove marks, so its summary tells which answer it returns on.
 */
import type { Procedure } from "../ir/instructions.js";
import { type Facts, VOUCHED } from "./labels.js";
import { PART, type Place } from "./places.js";
import { NO_PROOFS, type Proofs, type Test, testOf, type Value } from "./values.js";

const [HOLDS, FAILS] = [`${PART}holds`, `${PART}fails`];
/** Any facts do, since no label has these origins. */
const MARK: Facts = { lacks: 0, cleared: VOUCHED };
const MOST_BLOCKS = 8;

export function mayAssert({ blocks, returns }: Procedure): boolean {
  return blocks.length <= MOST_BLOCKS && returns?.bits !== 1;
}

/** For a parameter that is a truth value, or that may be null. */
export function answersOf(parameter: Place): Test {
  const marking = (step: string): Proofs => new Map([[parameter.child(step), MARK]]);
  return { ifTrue: marking(HOLDS), ifFalse: marking(FAILS), falseAt: 0 };
}

/** What such a mark proves of the caller's argument. Undefined if the place is no mark. */
export function assertedBy({ step, parent }: Place, valueAt: (place: Place) => Value): Proofs | undefined {
  if (!parent || (step !== HOLDS && step !== FAILS)) return undefined;
  return testOf(valueAt(parent))[step === HOLDS ? "ifTrue" : "ifFalse"] ?? NO_PROOFS;
}
