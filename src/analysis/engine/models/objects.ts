/**
 * What the models of C++'s classes share. An object is a few cells: a string or a vector has a pointer to a block
 * and a size, and a smart pointer has its pointer. Summaries and checkers treat them as any other members.
 */
import { type Field, POINTER, type Scalar } from "../../ir/instructions.js";
import { bound } from "../assume.js";
import { type Invocation, setResult } from "../calls.js";
import { access } from "../execute.js";
import { touch } from "../extents.js";
import { DATA, discard, havoc, load, store } from "../memory.js";
import { BORROWED, escapeValue, reachedFrom } from "../ownership.js";
import { ANY, intervalOf } from "../ranges.js";
import type { Run } from "../run.js";
import type { State } from "../state.js";
import { isWithin, rootOf, type Term } from "../terms.js";
import type { Model } from "./model.js";

function member(name: string): Field {
  return { name, owner: "std", isArray: false, isInUnion: false };
}

export { DATA };
export const COUNT: Field = member("size()");
export const TARGET: Field = member("get()");
export const VALUE: Field = member("value()");
/** Set once `reserve` has been called, or `std::move`, or a field width given. */
export const FLAG: Field = member("flag");

/** The family of the blocks that containers own. */
export const MANAGED = "container";
/** The callee in the origin of what a moved-from object holds. */
export const MOVED = "std::move";
/** No container is taken to be larger, so sums of sizes do not wrap. */
const LENGTH: Scalar = { kind: "integer", bits: 28, isSigned: false };

/** What a member does to one path. It gives its result, or the paths that it has made. */
export type Member = (invocation: Invocation, state: State, object: Term) => Term | State[] | undefined;

/** Models of members, each of which reaches through its object. */
export function members(prefix: string, table: Readonly<Record<string, Member>>): Record<string, Model> {
  const modelOf =
    (act: Member): Model =>
    (invocation, state) => {
      const { run, values, call } = invocation;
      if (values.length === 0) return undefined;
      for (const [at, { holds }] of call.arguments.entries()) {
        if (holds?.startsWith("std::")) access(run, state, "read", values[at], undefined, nameOf(invocation, at));
      }
      if (state.isOver) return [];
      const result = act(invocation, state, values[0]);
      if (Array.isArray(result)) return result;
      if (call.to !== undefined) setResult(invocation, state, result ?? run.symbol("result", call.type));
      return [state];
    };
  return Object.fromEntries(Object.entries(table).map(([name, act]) => [`${prefix} ${name}`, modelOf(act)]));
}

/** The class of an argument, without `std::`. */
export function classOf({ call }: Invocation, at: number): string {
  return call.arguments[at]?.holds?.replace("std::", "") ?? "";
}

export function nameOf({ run, call }: Invocation, at = 0): () => string {
  return () => run.describer.value(call.arguments[at].value).replace(/^&/, "");
}

export function get({ run }: Invocation, state: State, object: Term, field: Field, type: Scalar = POINTER): Term {
  const value = load(run.terms, state, run.terms.field(object, field), type);
  return value.kind === "undefined" ? run.symbol(`${field.name} ${object.id}`, type) : value;
}

export function set({ run }: Invocation, state: State, object: Term, field: Field, value: Term): void {
  if (rootOf(object).kind !== "number") store(state, run.terms.field(object, field), value, run.time);
}

export function sizeOf(invocation: Invocation, state: State, object: Term): Term {
  return get(invocation, state, object, COUNT, LENGTH);
}

/** The size of an argument whose content is being read. */
export function readSize(invocation: Invocation, state: State, at = 0): Term {
  const size = sizeOf(invocation, state, invocation.values[at]);
  noteRead(invocation, state, size, at);
  return size;
}

export function noteRead(invocation: Invocation, state: State, value: Term, at: number, detail?: string): void {
  if (value.origin?.callee === MOVED)
    invocation.run.emit(state, { kind: "moved", value, detail, subject: nameOf(invocation, at) });
}

/** What is left in an argument that has been moved from: null, or a size of 0. */
export function remainsOf(invocation: Invocation, at: number): Term {
  const { run } = invocation;
  const remains = run.symbol(`moved ${at}`);
  remains.least = remains.most = 0;
  remains.origin ??= { callee: MOVED, note: run.note(() => `${nameOf(invocation, at)()} is moved from.`) };
  return remains;
}

/** A size that is not known. Outside data decides it if it decides `from`. */
export function someSize({ run }: Invocation, state: State, least = 0, from?: Term): Term {
  const size = run.symbol("size", LENGTH, from && isFollowed(from) ? from : undefined);
  if (least > 0) bound(run.terms, state, size, Math.min(least, size.most), Infinity);
  return size;
}

/** A test that is not understood may have told how large the object is. */
export function blur(state: State, size: Term): void {
  if (size.kind === "number" || !size.taint) return;
  for (const atom of size.kind === "sum" ? size.atoms : [size])
    state.ranges.set(atom, { ...(state.ranges.get(atom) ?? ANY), isCapped: true, isFloored: true });
}

export function isFollowed(content: Term | undefined): boolean {
  return content !== undefined && (content.taint !== undefined || content.isOpen);
}

/** Makes an object anew. What it held may live on elsewhere. */
export function reset({ run }: Invocation, state: State, object: Term): void {
  if (rootOf(object).kind === "number") return;
  for (const [address, value] of state.cells) if (isWithin(address, object)) escapeValue(state, value);
  discard(state, object);
  state.backings.set(object, { kind: "unknown", epoch: run.time });
}

/** What the arguments from `first` on lead to now belongs to the object. */
export function keep({ run, values, call }: Invocation, state: State, first = 1): void {
  for (let at = first; at < values.length; at++) {
    const { holds, type, isReadOnly } = call.arguments[at];
    if (holds === "std::string" || type.kind === "float") continue;
    const own = rootOf(values[at]);
    for (const root of reachedFrom(state, [values[at]])) {
      escapeValue(state, root);
      // Whoever holds a local's address may set it at any time.
      if (root.kind === "local" && root.name && !(isReadOnly && root === own)) havoc(state, root, run.time);
    }
  }
}

export function newBlock(invocation: Invocation, state: State, object: Term, size?: Term): Term {
  const { run } = invocation;
  const block = run.symbol(`block ${object.id}`, POINTER);
  block.least = 1;
  block.isArray = true;
  const acquired = run.once(`acquired ${block.id}`, () => run.note(() => `${invocation.name} allocates memory.`));
  state.resources.set(block, { ...BORROWED, status: "escaped", family: MANAGED, size, acquired });
  set(invocation, state, object, DATA, block);
  return block;
}

/** The block of a string or a vector. One is made only when something points into it, which keeps paths small. */
export function blockOf(invocation: Invocation, state: State, object: Term): Term {
  const data = get(invocation, state, object, DATA);
  const resource = state.resources.get(data);
  if (resource ? resource.status !== "released" : data.isInput && data.kind === "load") {
    data.isArray = true;
    data.least = 1;
    return data;
  }
  const block = newBlock(invocation, state, object);
  const content = state.backings.get(data)?.content ?? (data.taint ? (data.from ?? data) : undefined);
  if (content) state.backings.set(block, { kind: "unknown", epoch: invocation.run.epoch(content), content });
  return block;
}

/** Every pointer into an object's block now dangles. The caller gives the object another block, or none. */
export function invalidate(invocation: Invocation, state: State, object: Term, verb: string, at = 0): void {
  const { run, name } = invocation;
  const data = get(invocation, state, object, DATA);
  const resource = state.resources.get(data);
  state.cells.delete(run.terms.field(object, DATA));
  const isOwn = resource?.family === MANAGED || (data.isInput && data.left?.field === DATA);
  if (!isOwn || resource?.status === "released") return;
  for (const [address, held] of state.cells) if (rootOf(address) === data) escapeValue(state, held);
  discard(state, data);
  const actor = name.endsWith("::delete") ? "Its destructor" : name;
  const released = run.once(`released ${data.id}`, () =>
    run.note(() => `${actor} ${verb} the storage of ${nameOf(invocation, at)()}.`),
  );
  state.resources.set(data, { ...(resource ?? BORROWED), status: "released", family: MANAGED, released });
}

/** `size` bytes at an argument are touched. With none to touch it may be null. */
export function reach(invocation: Invocation, state: State, kind: "read" | "write", at: number, size: Term): void {
  const { run, values, name } = invocation;
  if (intervalOf(state, size).least > 0) touch(invocation, state, kind, at, size);
  else {
    usePointer(invocation, state, at);
    run.emit(state, { kind, value: values[at], size, subject: nameOf(invocation, at), actor: name });
  }
}

/** A pointer or an iterator is used in a way that harms only if it dangles. */
export function usePointer(invocation: Invocation, state: State, at: number, pointer = invocation.values[at]): void {
  const { run, name } = invocation;
  if (pointer && state.resources.get(rootOf(pointer))?.status === "released")
    run.emit(state, { kind: "dereference", value: rootOf(pointer), subject: nameOf(invocation, at), actor: name });
}

/** A pointer of its own, to something that the library keeps. */
export function somePlace({ run }: Invocation): Term {
  const place = run.symbol("place", POINTER);
  place.least = 1;
  return place;
}

/** An element is reached that exists only if `index` is below `size`. */
export function noteIndex(invocation: Invocation, state: State, index: Term, size: Term, detail: string): void {
  const { run, name } = invocation;
  run.emit(state, { kind: "index", value: index, size, detail, subject: nameOf(invocation), actor: name });
}

const facts = new WeakMap<Run, Map<Term, Term>>();

/** What a function has done to its objects on any path, and that no unknown code undoes. */
export function factsOf({ run }: Invocation): Map<Term, Term> {
  const known = facts.get(run) ?? new Map();
  facts.set(run, known);
  return known;
}

const repeated = new WeakMap<object, Set<object>>();

/** A loop's later turns are not run one by one, so what a call in a loop counts is not known. */
export function isInLoop({ run: { flow, procedure }, call }: Invocation): boolean {
  let calls = repeated.get(flow);
  if (!calls) {
    calls = new Set();
    for (let [place, end] = [0, -1]; place < flow.order.length; place++) {
      end = Math.max(end, flow.loopEnds[place]);
      if (place <= end) for (const each of procedure.blocks[flow.order[place]].instructions) calls.add(each);
    }
    repeated.set(flow, calls);
  }
  return calls.has(call);
}
