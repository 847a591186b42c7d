import { isNamedAsRelease } from "../library/releasers.js";
import type { Invocation } from "./calls.js";
import type { State } from "./state.js";
import type { Case, Shape } from "./summary.js";
import type { Term } from "./terms.js";

/** Calls that are named for taking an object over: into one of the project's own collections, or to release it. */

const INSERTION =
  /(?:^|[_:.>])(?:add|put|insert|ins|push|append|prepend|enqueue|attach|register)(?:_|$)|[a-z](?:Add|Put|Insert|Push|Append)(?:[A-Z]|$)|(?:hash|table|map|dict)_?set/;

const SETTER = /(?:^|[_:.>])set(?:_|$)|[a-z]Set(?:[A-Z]|$)/;

const REMOVAL = /(?:^|[_:.>])(?:del|remove|unlink|dequeue|erase)(?:_|$)/i;

export function isNamedAsInsertion(name: string): boolean {
  return INSERTION.test(name);
}

export function isNamedAsRemoval(name: string): boolean {
  return REMOVAL.test(name);
}

function isInsertion({ run, name }: Invocation): boolean {
  return run.once("insertion", () => isNamedAsInsertion(name) && !run.world.library.rowOf(name));
}

export function isStruct({ cells }: State, object: Term): boolean {
  return cells.mayHavePartOf(object) && cells.keysWithin(object).some(({ kind }) => kind === "field");
}

/** A table takes any object as `const void *`, and keeps it. */
export function mayKeepConstant(invocation: Invocation, state: State, object: Term): boolean {
  return isStruct(state, object) && isInsertion(invocation);
}

/** The arguments that a case releases or keeps. */
export function takenBy({ transfers, stores }: Case): number[] {
  const taken: Shape[] = [
    ...transfers.flatMap(({ status, value }) => (status === "borrowed" ? [] : value)),
    ...stores.map(([, value]) => value),
  ];
  return taken.flatMap((value) => (value.kind === "parameter" ? value.index : []));
}

/** A count of references is followed, and says by itself whether the object goes. */
function takenIn(cases: readonly Case[]): number[] {
  return cases.some(({ transfers }) => transfers.some(({ counter }) => counter)) ? [] : cases.flatMap(takenBy);
}

/** What such a call takes over in some of its cases, where its caller does not ask which case it was. */
export function entrustedTo(invocation: Invocation): readonly Term[] {
  const { run, call, name, values } = invocation;
  if (call.to !== undefined || call.callee.op !== "function") return [];
  const { callee } = call.callee;
  const indexes = run.once("entrusted", () => {
    const behaviour =
      isInsertion(invocation) || SETTER.test(name) || isNamedAsRelease(name, values.length)
        ? run.world.behaviourOf(callee)
        : undefined;
    return behaviour && "summary" in behaviour ? takenIn(behaviour.summary.cases) : [];
  });
  return indexes.flatMap((index) => values[index] ?? []);
}
