/** Smart pointers. */
import { POINTER } from "../../ir/instructions.js";
import { compare } from "../arithmetic.js";
import type { Invocation } from "../calls.js";
import { escapeValue, reachedFrom } from "../ownership.js";
import { release } from "../resources.js";
import type { State } from "../state.js";
import { rootOf, type Term } from "../terms.js";
import type { Model } from "./model.js";
import { classOf, FLAG, get, keep, type Member, members, nameOf, noteRead, remainsOf, set, TARGET } from "./objects.js";

const SOLE = /^(unique|auto)_ptr/;

function point(invocation: Invocation, state: State, owner: Term, pointer: Term): Term {
  state.cells.delete(invocation.run.terms.field(owner, FLAG));
  set(invocation, state, owner, TARGET, pointer);
  return owner;
}

/** An owner lets go of its object, which ends unless it may have another owner. */
function drop(invocation: Invocation, state: State, owner: Term, pointer: Term): void {
  const kind = classOf(invocation, 0);
  const resource = state.resources.get(rootOf(pointer));
  if (pointer.kind === "number" || kind === "weak_ptr") return;
  const isOnlyOwner =
    SOLE.test(kind) || (resource?.status === "held" && resource.loans.length === 0 && !resource.isPresumed);
  // `std::move` gave it to code whose types are not in sight.
  const isGiven = get(invocation, state, owner, FLAG) === invocation.run.terms.one;
  const isDeleted =
    isOnlyOwner && !isGiven && !kind.endsWith("deleter") && (resource || pointer.isInput || pointer.kind !== "load");
  // Its destructor is not followed.
  for (const root of reachedFrom(state, [pointer]))
    if (root !== rootOf(pointer) || !isDeleted) escapeValue(state, root);
  if (!isDeleted) return;
  const family = kind.endsWith("[]") ? "new[]" : "new";
  const subject = (): string => `the object of ${nameOf(invocation)()}`;
  const name = invocation.name.replace(/::delete$/, "'s destructor");
  release({ ...invocation, name }, state, pointer, { kind: "memory", family }, subject);
}

/** The pointer that an owner takes from its arguments. */
function taken(invocation: Invocation, state: State, isMoved: boolean): Term {
  const { run, values, call } = invocation;
  if (values.length === 1) return run.terms.zero;
  const from = classOf(invocation, 1);
  if (!from.includes("_ptr")) {
    const isPlain = call.arguments[1].type.kind !== "unknown" || values[1].kind === "number";
    // With a deleter, it is not known what happens to it.
    if (values.length > 2 || !isPlain) keep(invocation, state);
    return isPlain ? values[1] : run.symbol("pointer", POINTER);
  }
  const pointer = get(invocation, state, values[1], TARGET);
  if (isMoved || SOLE.test(from)) point(invocation, state, values[1], remainsOf(invocation, 1));
  else escapeValue(state, pointer);
  if (from.endsWith("deleter")) escapeValue(state, pointer);
  return values.length > 2 || from === "weak_ptr" ? run.symbol("pointer", POINTER) : pointer;
}

const take: Member = (invocation, state, owner) => {
  const { name, values } = invocation;
  if (values[1] === owner) return owner;
  const pointer = taken(invocation, state, /::move/.test(name));
  // What outlives the function is destroyed by code that is not followed.
  if (rootOf(owner).kind !== "local") escapeValue(state, pointer);
  const old = /(ssign|reset)$/.test(name) ? get(invocation, state, owner, TARGET) : undefined;
  if (old && old !== pointer) drop(invocation, state, owner, old);
  return point(invocation, state, owner, pointer);
};

const OWNER: Record<string, Member> = {
  take,
  delete(invocation, state, owner) {
    drop(invocation, state, owner, get(invocation, state, owner, TARGET));
    return point(invocation, state, owner, invocation.run.terms.zero);
  },
  get: (invocation, state, owner) => get(invocation, state, owner, TARGET),
  reach(invocation, state, owner) {
    const { run, values, call } = invocation;
    const pointer = get(invocation, state, owner, TARGET);
    noteRead(invocation, state, pointer, 0, "pointer");
    return values.length > 1 ? run.terms.moved(pointer, run.terms.times(values[1], call.stride ?? 1)) : pointer;
  },
  test: (invocation, state, owner) =>
    compare(invocation.run.terms, "!=", get(invocation, state, owner, TARGET), invocation.run.terms.zero, POINTER),
  release(invocation, state, owner) {
    const pointer = get(invocation, state, owner, TARGET);
    point(invocation, state, owner, invocation.run.terms.zero);
    return pointer;
  },
  swap(invocation, state, owner) {
    const other = invocation.values[1] ?? owner;
    const [first, second] = [owner, other].map((each) => get(invocation, state, each, TARGET));
    point(invocation, state, owner, second);
    return point(invocation, state, other, first);
  },
  give: (invocation, state, owner) => void set(invocation, state, owner, FLAG, invocation.run.terms.one),
};

export const OWNER_MODELS: Readonly<Record<string, Model>> = members("owner", OWNER);
