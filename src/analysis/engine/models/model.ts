import type { Row } from "../../library/rows.js";
import type { Invocation } from "../calls.js";
import type { State } from "../state.js";

/** A library function's behaviour that takes code to describe. If it gives no paths, the rest of its row applies. */
export type Model = (invocation: Invocation, state: State, row: Row) => State[] | undefined;
