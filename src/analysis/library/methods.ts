import type { Arguments, Row } from "./rows.js";
import type { Rule } from "./schema.js";

/** A key such as `Type.method` numbers the arguments in the brackets. A row counts the object as argument 0. */

/** The keys that hold argument numbers, directly or in their members. */
const NUMBERED = [
  ...["into", "sinks", "allocates", "frees", "drops", "keeps", "sets", "locks", "unlocks", "dereferences"],
  ...["writes", "reads", "strings", "copies", "copiesString", "fills", "formats", "scans"],
];
/** These speak of the first argument in the brackets, which a method's row cannot do. */
const OF_FIRST_ARGUMENT = ["same", "length", "failed", "comparison", "abs"];

function shifted(value: unknown): unknown {
  if (typeof value === "number") return value + 1;
  if (typeof value === "string") return value === "this" ? 0 : `${Number.parseInt(value, 10) + 1}+`;
  if (Array.isArray(value)) return value.map(shifted);
  if (typeof value !== "object" || value === null) return value;
  return Object.fromEntries(Object.entries(value).map(([key, member]) => [key, shifted(member)]));
}

export function methodRow({ asserts: _, value, ...rule }: Rule): Row {
  const entries = Object.entries(rule).map(([key, given]) => [key, NUMBERED.includes(key) ? shifted(given) : given]);
  const stores = rule.mutates || rule.collection === "add" || rule.collection === "put";
  const keeps: Arguments = "1+";
  return {
    ...(stores && { keeps }),
    ...(value && !OF_FIRST_ARGUMENT.includes(value) && { value }),
    ...Object.fromEntries(entries),
  };
}
