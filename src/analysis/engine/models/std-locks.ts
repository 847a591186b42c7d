/** Lock guards. Only a mutex that is neither recursive nor shared is followed. */
import type { Invocation } from "../calls.js";
import { setLock } from "../resources.js";
import type { Resource, State } from "../state.js";
import type { Term } from "../terms.js";
import type { Model } from "./model.js";
import { classOf, FLAG, factsOf, get, type Member, members, nameOf, reset, set } from "./objects.js";

function turn(invocation: Invocation, state: State, guard: Term, status: Resource["status"], at = 0): undefined {
  const { terms } = invocation.run;
  const mutex = factsOf(invocation).get(guard);
  if (!mutex) return undefined;
  setLock(invocation, state, mutex, status, nameOf(invocation, at));
  if (status === "escaped") reset(invocation, state, guard);
  else set(invocation, state, guard, FLAG, status === "held" ? terms.one : terms.zero);
  return undefined;
}

const GUARD: Record<string, Member> = {
  new(invocation, state, guard) {
    const { values, call } = invocation;
    reset(invocation, state, guard);
    factsOf(invocation).delete(guard);
    if (!/^(timed_)?mutex$/.test(classOf(invocation, 1))) return undefined;
    // A guard that outlives the function, adopts the lock or only tries it is not followed.
    if (values.length > 2 || call.arguments[0].value.op !== "local")
      return void setLock(invocation, state, values[1], "escaped", nameOf(invocation, 1));
    factsOf(invocation).set(guard, values[1]);
    return turn(invocation, state, guard, "held", 1);
  },
  delete(invocation, state, guard) {
    const { terms } = invocation.run;
    const owns = get(invocation, state, guard, FLAG);
    if (owns !== terms.zero) turn(invocation, state, guard, owns === terms.one ? "released" : "escaped");
    return void reset(invocation, state, guard);
  },
  lock: (invocation, state, guard) => turn(invocation, state, guard, "held"),
  unlock: (invocation, state, guard) => turn(invocation, state, guard, "released"),
  /** It is moved, released or tried. */
  lose(invocation, state) {
    for (const guard of invocation.values) turn(invocation, state, guard, "escaped");
    return undefined;
  },
};

export const LOCK_MODELS: Readonly<Record<string, Model>> = members("guard", GUARD);
