import type { Call } from "../../ir/instructions.js";
import type { Place } from "../places.js";
import type { Run } from "../run.js";
import type { State } from "../state.js";
import type { Value } from "../values.js";

export interface Modelled {
  readonly run: Run;
  readonly state: State;
  /** The object is the first, so a static helper and the method that it mirrors look alike. */
  readonly given: readonly Value[];
  readonly call: Call;
  /** For an object that it makes. */
  readonly place: Place;
}

/** Gives the result, or undefined to leave the call to its row. */
export type Model = (modelled: Modelled) => Value | undefined;
