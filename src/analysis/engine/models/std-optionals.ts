/** `std::optional`, which is a container of one element or none. */
import { BOOLEAN } from "../../ir/instructions.js";
import { compare } from "../arithmetic.js";
import { bound } from "../assume.js";
import { store } from "../memory.js";
import { escapeValue, reachedFrom } from "../ownership.js";
import { rootOf } from "../terms.js";
import type { Model } from "./model.js";
import { COUNT, keep, type Member, members, noteIndex, reset, set, sizeOf, VALUE } from "./objects.js";

const engage: Member = (invocation, state, object) => {
  const { run, values, call, name } = invocation;
  const { type, holds } = call.arguments[1] ?? {};
  const place = run.terms.field(object, VALUE);
  const isEmpty = values.length === 1 && !name.endsWith("emplace");
  const isNumber = values.length === 2 && (type?.kind === "integer" || type?.kind === "float");
  if (!isNumber) keep(invocation, state);
  reset(invocation, state, object);
  if (isNumber) store(state, place, values[1], run.time);
  // What has a type that is not in sight may itself be an optional.
  if (type?.kind !== "unknown" && holds !== "std::optional")
    set(invocation, state, object, COUNT, isEmpty ? run.terms.zero : run.terms.one);
  return place;
};

const OPTIONAL: Record<string, Member> = {
  new: engage,
  copy(invocation, state, object) {
    const { run, values } = invocation;
    const size = sizeOf(invocation, state, values[1]);
    const number = state.cells.get(run.terms.field(values[1], VALUE));
    if (values[1] === object) return object;
    for (const root of reachedFrom(state, [values[1]])) if (root !== rootOf(values[1])) escapeValue(state, root);
    reset(invocation, state, object);
    if (number) set(invocation, state, object, VALUE, number);
    set(invocation, state, object, COUNT, size);
    return object;
  },
  test: (invocation, state, object) =>
    compare(invocation.run.terms, "!=", sizeOf(invocation, state, object), invocation.run.terms.zero, BOOLEAN),
  get(invocation, state, object) {
    noteIndex(invocation, state, invocation.run.terms.zero, sizeOf(invocation, state, object), "optional");
    return invocation.run.terms.field(object, VALUE);
  },
  value(invocation, state, object) {
    const { terms } = invocation.run;
    return bound(terms, state, sizeOf(invocation, state, object), 1, Infinity) ? terms.field(object, VALUE) : [];
  },
};

export const OPTIONAL_MODELS: Readonly<Record<string, Model>> = members("optional", OPTIONAL);
