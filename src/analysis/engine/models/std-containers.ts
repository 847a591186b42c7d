/** Vectors and the other containers, and what strings and views have in common with them. */
import { SIZE } from "../../ir/instructions.js";
import { compare } from "../arithmetic.js";
import { bound } from "../assume.js";
import type { Invocation } from "../calls.js";
import { havoc } from "../memory.js";
import { BORROWED, escapeValue, reachedFrom } from "../ownership.js";
import { intervalOf } from "../ranges.js";
import type { State } from "../state.js";
import { contentOf, mixed } from "../strings.js";
import { rootOf, type Term } from "../terms.js";
import { elementsOf, hasPlaces, MOST_ELEMENTS, placeOf, put, restore, shuffle } from "./elements.js";
import type { Model } from "./model.js";
import {
  blockOf,
  COUNT,
  classOf,
  DATA,
  FLAG,
  factsOf,
  get,
  invalidate,
  isFollowed,
  isInLoop,
  keep,
  MANAGED,
  type Member,
  members,
  nameOf,
  newBlock,
  noteIndex,
  readSize,
  remainsOf,
  reset,
  set,
  sizeOf,
  somePlace,
  someSize,
  usePointer,
} from "./objects.js";

function ownsBlock(invocation: Invocation): boolean {
  return /^(string|vector)$/.test(classOf(invocation, 0));
}

/** Where an argument's elements start, if they lie side by side. */
export function startOf(invocation: Invocation, state: State, at = 0): Term | undefined {
  const kind = classOf(invocation, at);
  if (kind === "string" || kind === "vector") return blockOf(invocation, state, invocation.values[at]);
  const isView = /^(string_view|span|initializer_list)$/.test(kind);
  return isView ? get(invocation, state, invocation.values[at], DATA) : undefined;
}

/** The outside or the caller's data among an object's elements. */
export function contentIn(invocation: Invocation, state: State, object: Term): Term | undefined {
  const content = contentOf(invocation.run.terms, state, get(invocation, state, object, DATA));
  return isFollowed(content) ? content : undefined;
}

interface Filling {
  readonly size: Term;
  readonly content?: Term | undefined;
  /** The size was asked for, so that the block is meant to be written through a pointer. */
  readonly isSized?: boolean;
}

/** Gives an object its size, and a string or a vector a new block. */
export function fill(invocation: Invocation, state: State, object: Term, { size, content, isSized }: Filling): void {
  const { run, call } = invocation;
  const { terms } = run;
  const kind = classOf(invocation, 0);
  const bytes =
    isSized && call.stride ? terms.times(terms.plus(size, kind === "string" ? 1 : 0), call.stride) : undefined;
  const isMade = get(invocation, state, object, DATA).isInput;
  if (bytes || isFollowed(content) || (isMade && ownsBlock(invocation))) {
    const block = newBlock(invocation, state, object, bytes);
    const length = kind === "string" && !isSized && call.stride === 1 ? size : undefined;
    if (isFollowed(content)) state.backings.set(block, { kind: "unknown", epoch: run.epoch(content), content, length });
  }
  set(invocation, state, object, COUNT, size);
}

/** A count that is asked for. */
export function requested(invocation: Invocation, state: State, at: number): Term {
  const { run, values, call, name } = invocation;
  const bytes = run.terms.times(values[at], call.stride ?? 1);
  if (values[at].kind !== "number")
    run.emit(state, { kind: "allocate", value: bytes, subject: nameOf(invocation, at), actor: name });
  return values[at];
}

function elementAt(invocation: Invocation, state: State, index: Term): Term {
  const { run, call } = invocation;
  const start = startOf(invocation, state);
  if (start) return run.terms.moved(start, run.terms.times(index, call.stride ?? 1));
  return hasPlaces(invocation) ? placeOf(invocation, state, index) : somePlace(invocation);
}

function elementsIn(invocation: Invocation, state: State, first: number): Term | undefined {
  const { run, values, call } = invocation;
  let content: Term | undefined;
  for (let at = first; at < values.length; at++) {
    const { type, holds } = call.arguments[at];
    // An iterator over a stream.
    if (type.kind === "unknown" && values[at].taint && at === first) content = values[at];
    // Which element a number became is not known, so only what is copied in bulk keeps its taint.
    else if (type.kind === "pointer" && !holds && at + 1 < values.length && call.stride === 1)
      content = mixed(run.terms, content, contentOf(run.terms, state, values[at]));
  }
  return content;
}

const construct: Member = (invocation, state, object) => {
  const { run, values, call } = invocation;
  reset(invocation, state, object);
  if (values.length === 1) return void set(invocation, state, object, COUNT, run.terms.zero);
  const isCounted = call.arguments[1].type.kind === "integer" && /^(vector|deque|list)$/.test(classOf(invocation, 0));
  const content = ownsBlock(invocation) && !isCounted ? elementsIn(invocation, state, 1) : undefined;
  const size = isCounted ? requested(invocation, state, 1) : someSize(invocation, state);
  keep(invocation, state, isCounted || !content ? 1 : values.length);
  fill(invocation, state, object, { size, content, isSized: isCounted && ownsBlock(invocation) });
  return undefined;
};

export function destroy(invocation: Invocation, state: State, object: Term): undefined {
  if (ownsBlock(invocation)) invalidate(invocation, state, object, "frees");
  reset(invocation, state, object);
  return undefined;
}

const duplicate: Member = (invocation, state, object) => {
  const source = invocation.values[1];
  if (source === object) return object;
  const size = readSize(invocation, state, 1);
  const elements = elementsOf(invocation, state, source);
  if (!ownsBlock(invocation)) {
    for (const root of reachedFrom(state, [source])) if (root !== rootOf(source)) escapeValue(state, root);
    reset(invocation, state, object);
    set(invocation, state, object, COUNT, size);
    restore(invocation, state, object, elements);
    return object;
  }
  const content = contentIn(invocation, state, source);
  if (invocation.name.endsWith("ssign")) invalidate(invocation, state, object, "replaces");
  reset(invocation, state, object);
  fill(invocation, state, object, { size, content });
  restore(invocation, state, object, elements);
  return object;
};

const move: Member = (invocation, state, object) => {
  const { run, values, name } = invocation;
  const source = values[1];
  if (source === object) return object;
  const size = readSize(invocation, state, 1);
  const data = get(invocation, state, source, DATA);
  const isKnown =
    (ownsBlock(invocation) || hasPlaces(invocation)) && (data.isOpen || data.taint || state.resources.get(data));
  if (ownsBlock(invocation) && name.endsWith("ssign")) invalidate(invocation, state, object, "replaces");
  state.cells.delete(run.terms.field(source, DATA));
  reset(invocation, state, source);
  reset(invocation, state, object);
  if (isKnown) set(invocation, state, object, DATA, data);
  set(invocation, state, object, COUNT, size);
  set(invocation, state, source, COUNT, remainsOf(invocation, 1));
  return object;
};

const swap: Member = (invocation, state, object) => {
  const pair = [object, invocation.values[1] ?? object];
  const cells = pair.map((each) => [get(invocation, state, each, DATA), sizeOf(invocation, state, each)]);
  for (const each of pair) reset(invocation, state, each);
  for (const [at, each] of pair.entries()) {
    const [data, size] = cells[1 - at];
    if (ownsBlock(invocation) || classOf(invocation, 0).endsWith("view")) set(invocation, state, each, DATA, data);
    set(invocation, state, each, COUNT, size);
  }
  return undefined;
};

/** Moves the elements to another block, as a vector or a string may when it grows. */
export function reallocate(invocation: Invocation, state: State, object: Term, filling: Filling): void {
  if (!ownsBlock(invocation)) {
    set(invocation, state, object, COUNT, filling.size);
    return;
  }
  const kept = contentIn(invocation, state, object);
  const content = filling.content ? mixed(invocation.run.terms, kept, filling.content) : kept;
  const isReserved =
    get(invocation, state, object, FLAG) === invocation.run.terms.one || factsOf(invocation).has(object.stable);
  if (!isReserved || invocation.name.endsWith("reserve")) invalidate(invocation, state, object, "can move");
  else newBlock(invocation, state, object);
  fill(invocation, state, object, { ...filling, content });
}

/** The size after `change` more elements. */
function counted(invocation: Invocation, state: State, object: Term, change: number): Term {
  const size = sizeOf(invocation, state, object);
  if (size.kind === "number" && !isInLoop(invocation) && size.value + change >= 0)
    return invocation.run.terms.plus(size, change);
  return someSize(invocation, state, change > 0 ? 1 : 0);
}

const push: Member = (invocation, state, object) => {
  const { run, values, call, name } = invocation;
  const size = counted(invocation, state, object, 1);
  const isFirst = name.endsWith("front");
  const index = isFirst ? run.terms.zero : run.terms.plus(size, -1);
  const isPlaced =
    hasPlaces(invocation) &&
    call.arguments.at(-1)?.holds === "scalar" &&
    index.kind === "number" &&
    index.value < MOST_ELEMENTS;
  const elements = ownsBlock(invocation) && isPlaced ? elementsOf(invocation, state, object) : [];
  if (!isPlaced) keep(invocation, state);
  if (!ownsBlock(invocation) && (isFirst || !isPlaced)) shuffle(invocation, state, object);
  reallocate(invocation, state, object, { size });
  restore(invocation, state, object, elements);
  if (isPlaced) put(invocation, state, index, values[values.length - 1]);
  return call.to === undefined ? undefined : elementAt(invocation, state, index);
};

/** Whether an insertion puts one number or pointer at the end of a vector. */
function isAppending(invocation: Invocation, state: State, object: Term): boolean {
  const { run, values, call } = invocation;
  const isOne = values.length === 3 || (values.length === 4 && values[2] === run.terms.one);
  if (!isOne || call.arguments.at(-1)?.holds !== "scalar" || !ownsBlock(invocation)) return false;
  return values[1] === elementAt(invocation, state, sizeOf(invocation, state, object));
}

const insert: Member = (invocation, state, object) => {
  const { run, into, values, call } = invocation;
  if (isAppending(invocation, state, object)) return push(invocation, state, object);
  const content = ownsBlock(invocation) && values.length === 4 ? elementsIn(invocation, state, 2) : undefined;
  const size = someSize(
    invocation,
    state,
    values.length === 2 && (call.arguments[1].holds ?? "scalar") === "scalar" ? 1 : 0,
  );
  if (ownsBlock(invocation)) usePointer(invocation, state, 1);
  else shuffle(invocation, state, object);
  keep(invocation, state, ownsBlock(invocation) ? 2 : 1);
  reallocate(invocation, state, object, { size, content });
  if (into) havoc(state, into, run.time);
  if (call.to === undefined) return undefined;
  return ownsBlock(invocation) ? elementAt(invocation, state, run.symbol("index", SIZE)) : somePlace(invocation);
};

const erase: Member = (invocation, state, object) => {
  const { run, values, call, name } = invocation;
  const position = values[1] ?? run.terms.zero;
  const size = someSize(invocation, state);
  const isIterator = call.arguments[1]?.holds === "iterator";
  if (isIterator || ownsBlock(invocation)) usePointer(invocation, state, 1);
  if (ownsBlock(invocation)) {
    // Iterators before the erased element stay valid.
    const isBefore = (other: Term | undefined): boolean =>
      other !== undefined &&
      rootOf(other) === rootOf(position) &&
      ((!other.base && other !== position) || intervalOf(state, run.terms.add(position, other, -1)).least > 0);
    const content = contentIn(invocation, state, object);
    if (state.registers.some(isBefore)) newBlock(invocation, state, object);
    else invalidate(invocation, state, object, "shifts");
    fill(invocation, state, object, { size, content });
  } else {
    shuffle(invocation, state, object);
    set(invocation, state, object, COUNT, size);
    if (isIterator && values.length === 2 && (position.kind === "symbol" || position.kind === "parameter")) {
      const released = run.once("erased", () =>
        run.note(() => `${name} frees the element at ${nameOf(invocation, 1)()}.`),
      );
      state.resources.set(position, { ...BORROWED, status: "released", family: MANAGED, released });
    }
  }
  if (call.to === undefined || !ownsBlock(invocation)) return undefined;
  return elementAt(invocation, state, run.symbol("index", SIZE));
};

const resize: Member = (invocation, state, object) => {
  const { run, values } = invocation;
  if (values.length < 2) return undefined;
  const size = requested(invocation, state, 1);
  const isGrowing = intervalOf(state, run.terms.add(size, sizeOf(invocation, state, object), -1)).least > 0;
  const filling = { size, isSized: ownsBlock(invocation) };
  keep(invocation, state, 2);
  if (!ownsBlock(invocation)) shuffle(invocation, state, object);
  if (isGrowing || !ownsBlock(invocation)) reallocate(invocation, state, object, filling);
  else {
    const content = contentIn(invocation, state, object);
    newBlock(invocation, state, object);
    fill(invocation, state, object, { ...filling, content });
  }
  return undefined;
};

function end(isFirst: boolean): Member {
  return (invocation, state) => {
    const { terms } = invocation.run;
    const size = readSize(invocation, state);
    noteIndex(invocation, state, terms.zero, size, "end");
    return elementAt(invocation, state, isFirst ? terms.zero : terms.plus(size, -1));
  };
}

/** The place of a map's value. */
function entryOf(invocation: Invocation, state: State): Term {
  const [, key] = invocation.values;
  if (key?.kind === "number" && hasPlaces(invocation)) return placeOf(invocation, state, key);
  shuffle(invocation, state, invocation.values[0]);
  return somePlace(invocation);
}

const CONTAINER: Record<string, Member> = {
  new: construct,
  delete: destroy,
  copy: duplicate,
  move,
  swap,
  push,
  insert,
  erase,
  resize,
  front: end(true),
  back: end(false),
  size: (invocation, state) => readSize(invocation, state),
  empty: (invocation, state, object) =>
    compare(invocation.run.terms, "==", sizeOf(invocation, state, object), invocation.run.terms.zero, SIZE),
  begin(invocation, state, object) {
    const size = readSize(invocation, state);
    const start = startOf(invocation, state);
    if (!start) shuffle(invocation, state, object);
    if (start || size !== invocation.run.terms.zero) return start;
    return invocation.run.terms.operation("end", object);
  },
  end(invocation, state, object) {
    if (startOf(invocation, state)) return elementAt(invocation, state, sizeOf(invocation, state, object));
    return invocation.run.terms.operation("end", object);
  },
  find: (invocation, state, object) => void shuffle(invocation, state, object),
  value: entryOf,
  index(invocation, state) {
    const { run, values } = invocation;
    const [size, index = run.terms.zero] = [readSize(invocation, state), values[1]];
    // A string's terminator may be read.
    noteIndex(invocation, state, index, run.terms.plus(size, classOf(invocation, 0) === "string" ? 1 : 0), "index");
    return elementAt(invocation, state, index);
  },
  address: (invocation, state) => elementAt(invocation, state, invocation.values[1]),
  at(invocation, state) {
    const { run, values } = invocation;
    const [size, index = run.terms.zero] = [readSize(invocation, state), values[1]];
    // Otherwise it throws.
    return bound(run.terms, state, run.terms.add(size, index, -1), 1, Infinity)
      ? elementAt(invocation, state, index)
      : [];
  },
  entry(invocation, state, object) {
    keep(invocation, state);
    const size = someSize(invocation, state);
    // It is no condition of the path.
    size.least = 1;
    set(invocation, state, object, COUNT, size);
    return entryOf(invocation, state);
  },
  pop(invocation, state, object) {
    if (/front|::queue/.test(invocation.name)) shuffle(invocation, state, object);
    noteIndex(invocation, state, invocation.run.terms.zero, sizeOf(invocation, state, object), "end");
    return void set(invocation, state, object, COUNT, counted(invocation, state, object, -1));
  },
  clear(invocation, state, object) {
    if (classOf(invocation, 0) === "vector") invalidate(invocation, state, object, "empties");
    const flag = get(invocation, state, object, FLAG);
    reset(invocation, state, object);
    if (flag === invocation.run.terms.one) set(invocation, state, object, FLAG, flag);
    return void set(invocation, state, object, COUNT, invocation.run.terms.zero);
  },
  reserve(invocation, state, object) {
    if (invocation.values.length > 1) requested(invocation, state, 1);
    reallocate(invocation, state, object, { size: sizeOf(invocation, state, object) });
    factsOf(invocation).set(object.stable, object);
    return void set(invocation, state, object, FLAG, invocation.run.terms.one);
  },
  assign(invocation, state, object) {
    if (ownsBlock(invocation) && !invocation.values.slice(1).some((value) => value.base))
      invalidate(invocation, state, object, "replaces");
    return construct(invocation, state, object);
  },
  /** It takes the arguments over, and nothing more is known. */
  hold(invocation, state, object) {
    keep(invocation, state);
    reset(invocation, state, object);
    return invocation.name.endsWith("operator=") ? object : undefined;
  },
  /** The next iterator, which is reached through this one. */
  step(invocation, state) {
    usePointer(invocation, state, 0);
    return undefined;
  },
};

export const CONTAINER_MODELS: Readonly<Record<string, Model>> = members("container", CONTAINER);
