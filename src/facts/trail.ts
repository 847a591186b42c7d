import type { SourceUnit } from "../code/source/unit.js";

export type Verb =
  | "remote"
  | "local"
  | "random"
  | "entered"
  | "assigned"
  | "constant"
  | "null"
  | "found null"
  | "declared"
  | "buffer"
  | "allocated"
  | "may fail"
  | "freed"
  | "copied"
  | "unterminated"
  | "passed"
  | "returned"
  | "sanitised"
  | "tested"
  | "followed"
  | "created";

/** Where something happened. */
export interface Position {
  readonly unit: SourceUnit | undefined;
  readonly line: number;
  /** The statement of the analysed function that was running. */
  readonly node: number;
  /** Tells apart the calls that the analysed function makes. 0 is the function itself. */
  readonly call: number;
}

/** One event in a value's history, with those before it. */
export interface Trail extends Position {
  readonly verb: Verb;
  /** The variable or function concerned. It is shown to people, and never to a model. */
  readonly subject: string;
  readonly previous: Trail | undefined;
  readonly length: number;
}

/** From the first event to the last. */
export function eventsOf(trail: Trail | undefined): Trail[] {
  const events: Trail[] = [];
  for (let event = trail; event; event = event.previous) events.push(event);
  return events.reverse();
}
