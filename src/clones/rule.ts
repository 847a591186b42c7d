import type { Random } from "../base/random.js";
import type { Edit } from "./edits.js";
import type { Subject } from "./subject.js";

/** The edits that rewrite one place, made only if it is chosen. */
export type Site = (random: Random) => Edit[];

export interface Rule {
  /** How many of a function's sites are rewritten. `some` is a number from one to all, each as likely. */
  readonly takes: "all" | "some" | "one";
  /** The places where the rewrite keeps the function's behaviour. */
  readonly sites: (subject: Subject) => Site[];
}
