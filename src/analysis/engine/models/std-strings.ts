/** `std::string` and its views: where their text came from, how long it is, and what tests have shown of it. */
import { BOOLEAN, SIZE } from "../../ir/instructions.js";
import { argumentsOf, type Harm } from "../../library/rows.js";
import { compare } from "../arithmetic.js";
import { assume, bound } from "../assume.js";
import { type Invocation, setResult } from "../calls.js";
import { stringTerm } from "../evaluate.js";
import { readString } from "../extents.js";
import { originOf } from "../library-calls.js";
import { copy, havoc } from "../memory.js";
import { intervalOf } from "../ranges.js";
import type { State } from "../state.js";
import { contentOf, lengthOf, mixed, writeText } from "../strings.js";
import { rootOf, type Term } from "../terms.js";
import type { Model } from "./model.js";
import {
  blockOf,
  blur,
  COUNT,
  classOf,
  DATA,
  get,
  invalidate,
  isFollowed,
  isInLoop,
  type Member,
  members,
  nameOf,
  newBlock,
  reach,
  readSize,
  reset,
  set,
  sizeOf,
  someSize,
  usePointer,
} from "./objects.js";
import { contentIn, fill, reallocate, requested } from "./std-containers.js";

const NPOS = 2 ** 64;
const PUNCTUATION = "\n!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~";

export interface Piece {
  readonly content?: Term | undefined;
  /** In characters. */
  readonly size?: Term | undefined;
}

function isText(invocation: Invocation, at: number): boolean {
  return /^string(_view)?$/.test(classOf(invocation, at));
}

/** One argument as text. */
export function textAt(invocation: Invocation, state: State, at: number): Piece {
  const { run, values, call } = invocation;
  const { terms } = run;
  if (at >= values.length) return { size: terms.zero };
  const { type, holds } = call.arguments[at];
  if (isText(invocation, at)) {
    const data = get(invocation, state, values[at], DATA);
    if (holds !== "std::string") usePointer(invocation, state, at, data);
    return { content: contentOf(terms, state, data), size: readSize(invocation, state, at) };
  }
  if (type.kind === "integer" || type.kind === "float") return { size: type.bits === 8 ? terms.one : undefined };
  const content = contentOf(terms, state, values[at]);
  if (holds !== "text") return { content };
  readString(invocation, state, at);
  return { content, size: lengthOf(terms, state, values[at]) };
}

/** The text that the arguments from `at` on describe, as those of a string's constructor do. */
function textFrom(invocation: Invocation, state: State, at: number): Piece {
  const { run, values, call } = invocation;
  const { terms } = run;
  if (values.length <= at + 1) return textAt(invocation, state, at);
  const [first, second] = call.arguments.slice(at);
  if (first.type.kind === "integer") return { size: requested(invocation, state, at) };
  if (isText(invocation, at)) return { content: partOf(invocation, textAt(invocation, state, at).content) };
  const content = contentOf(terms, state, values[at]);
  if (first.type.kind !== "pointer" || call.stride !== 1) return { content };
  const isRange = second.type.kind === "pointer" && rootOf(values[at]) === rootOf(values[at + 1]);
  if (!isRange && second.type.kind !== "integer") return { content };
  const size = isRange ? terms.add(values[at + 1], values[at], -1) : values[at + 1];
  if (classOf(invocation, 0) === "string") reach(invocation, state, "read", at, size);
  return { content, size };
}

/** A text that is made from another, and need not pass the same tests. */
function partOf({ run }: Invocation, content: Term | undefined): Term | undefined {
  return content && isFollowed(content) ? run.terms.operation("mixed", content, run.symbol("part")) : undefined;
}

export function joined(invocation: Invocation, a: Piece, b: Piece): Piece {
  const { terms } = invocation.run;
  const parts = [a.content, b.content].filter(isFollowed) as Term[];
  const content =
    parts.length === 2 && parts[0] !== parts[1] ? mixed(terms, parts[0], parts[1]) : partOf(invocation, parts[0]);
  return { content, size: a.size && b.size && !isInLoop(invocation) ? terms.add(a.size, b.size) : undefined };
}

/** Makes a string at an address. */
export function makeString(invocation: Invocation, state: State, object: Term | undefined, piece: Piece): undefined {
  if (!object) return undefined;
  const { run } = invocation;
  const { content, size = someSize(invocation, state, 0, content) } = piece;
  reset(invocation, state, object);
  set(invocation, state, object, COUNT, size);
  if (!isFollowed(content)) return undefined;
  const block = newBlock(invocation, state, object);
  state.backings.set(block, { kind: "unknown", epoch: run.epoch(content), content, length: size });
  return undefined;
}

const construct: Member = (invocation, state, object) => {
  const { values, call } = invocation;
  const piece = textFrom(invocation, state, 1);
  if (!invocation.name.endsWith("::new")) invalidate(invocation, state, object, "replaces");
  if (values.length > 2 && call.arguments[1].type.kind === "integer" && piece.size) {
    reset(invocation, state, object);
    fill(invocation, state, object, { size: piece.size, isSized: true });
  } else makeString(invocation, state, object, piece);
  return object;
};

function append(at: number): Member {
  return (invocation, state, object) => {
    const own = { size: sizeOf(invocation, state, object) };
    const added = textFrom(invocation, state, at);
    const { content, size } = joined(invocation, own, added);
    const least = added.size ? Math.min(1, intervalOf(state, added.size).least) : 0;
    // Only a sum of constants is kept, since a caller's loop would not widen it.
    const total = size?.kind === "number" && at === 1 ? size : someSize(invocation, state, least);
    const kept = partOf(invocation, contentIn(invocation, state, object));
    reallocate(invocation, state, object, { size: total, content: content ?? kept });
    return invocation.call.type.kind === "pointer" && at === 1 ? object : undefined;
  };
}

/** The text and the literal that a test compares, if it compares such two. */
function tested(invocation: Invocation, state: State): [Term | undefined, Term | undefined] {
  const { run, values } = invocation;
  const own = isText(invocation, 0) ? 0 : 1;
  const [text, other] = [textAt(invocation, state, own), values[1 - own]];
  if (text.size) blur(state, text.size);
  if (values.length !== 2) return [undefined, undefined];
  const isCharacter = other.kind === "number" && other.value > 0 && other.value < 128;
  const literal = isCharacter
    ? stringTerm(run.terms, String.fromCharCode(other.value), 2, 1)
    : textAt(invocation, state, 1 - own).content;
  return [isFollowed(text.content) ? text.content : undefined, literal?.kind === "string" ? literal : undefined];
}

const comparison: Member = (invocation, state) => {
  const { run, name, values } = invocation;
  const { terms } = run;
  const [content, literal] = tested(invocation, state);
  const relation = name.endsWith("==") ? "==" : name.endsWith("!=") ? "!=" : undefined;
  if (relation && literal?.name === "" && isText(invocation, 0))
    return compare(terms, relation, sizeOf(invocation, state, values[0]), terms.zero, SIZE);
  if (!content || !literal) return undefined;
  const difference = terms.operation("compared", content, literal);
  return relation ? compare(terms, relation, difference, terms.zero, BOOLEAN) : difference;
};

/** Finding nothing proves that the text lacks what was sought, which a sink may ask about. */
const find: Member = (invocation, state, object) => {
  const { run, name } = invocation;
  const { terms } = run;
  const [content, literal] = tested(invocation, state);
  if (!content || !literal) return undefined;
  const others = [...PUNCTUATION].filter((mark) => !literal.name.includes(mark)).join("");
  const needle = name.endsWith("not_of") ? stringTerm(terms, others, others.length + 1, 1) : literal;
  const has = terms.operation(name.endsWith("_of") ? "contains any" : "contains", content, needle, BOOLEAN);
  if (name.endsWith("contains")) return has;
  const lacking = state.fork();
  const [place, none] = [run.symbol("place", SIZE), run.symbol("none", SIZE)];
  place.most = 2 ** 28;
  none.origin ??= originOf(invocation, "search");
  const size = sizeOf(invocation, state, object);
  setResult(invocation, state, place);
  setResult(invocation, lacking, none);
  // What is outside a list of characters need not be punctuation.
  const isFound = name.endsWith("not_of") || assume(terms, state, has, true);
  return [
    ...(isFound && bound(terms, state, terms.add(size, place, -1), literal.name ? 1 : 0, Infinity) ? [state] : []),
    ...(assume(terms, lacking, has, false) && bound(terms, lacking, none, NPOS, NPOS) ? [lacking] : []),
  ];
};

const STRING: Record<string, Member> = {
  new: construct,
  assign: construct,
  append: append(1),
  insert: append(2),
  replace: append(3),
  compare: comparison,
  find,
  test: (invocation, state) => void tested(invocation, state),
  data(invocation, state, object) {
    const size = readSize(invocation, state);
    const block = blockOf(invocation, state, object);
    const backing = state.backings.get(block);
    const isPlain = invocation.call.stride === 1 && !block.isInput && !state.resources.get(block)?.size;
    if (isPlain && !backing?.length)
      state.backings.set(block, { kind: "unknown", epoch: invocation.run.time, ...backing, length: size });
    return block;
  },
  /** It is shortened where it stands. */
  erase(invocation, state, object) {
    const { run, call, values } = invocation;
    const content = partOf(invocation, contentIn(invocation, state, object));
    const block = get(invocation, state, object, DATA);
    if (content || state.backings.get(block)) writeText(run.terms, state, block, { content }, run.epoch(content));
    set(invocation, state, object, COUNT, someSize(invocation, state));
    return call.arguments[1]?.type.kind === "pointer" ? values[1] : object;
  },
  plus(invocation, state) {
    const piece = joined(invocation, textAt(invocation, state, 0), textAt(invocation, state, 1));
    return makeString(invocation, state, invocation.into, piece);
  },
  substr(invocation, state) {
    const content = partOf(invocation, textAt(invocation, state, 0).content);
    return makeString(invocation, state, invocation.into, { content, size: someSize(invocation, state) });
  },
  /** A string that is made of its arguments' text. */
  format(invocation, state) {
    const pieces = invocation.values.map((_, at) => textAt(invocation, state, at));
    const { content } = pieces.reduce((all, piece) => joined(invocation, all, piece), {});
    return makeString(invocation, state, invocation.into, { content });
  },
  number(invocation, state) {
    const { run, call, values } = invocation;
    const { content } = textAt(invocation, state, 0);
    if (values.length > 1) havoc(state, values[1], run.time);
    return run.symbol("number", call.type, isFollowed(content) ? content : undefined);
  },
  copy(invocation, state) {
    const { run, values } = invocation;
    const { content } = textAt(invocation, state, 0);
    if (values.length > 1) writeText(run.terms, state, values[1], { content }, run.epoch(content));
    return undefined;
  },
};

const VIEW: Record<string, Member> = {
  new(invocation, state, object) {
    const { values, call } = invocation;
    const isPointed = call.arguments[1]?.type.kind === "pointer" && !call.arguments[1].holds?.startsWith("std::");
    const isCounted = isPointed && call.arguments[2]?.type.kind === "integer";
    const size = isCounted
      ? values[2]
      : classOf(invocation, 0) === "string_view" && textFrom(invocation, state, 1).size;
    reset(invocation, state, object);
    if (isPointed) set(invocation, state, object, DATA, values[1]);
    if (size) set(invocation, state, object, COUNT, size);
    return undefined;
  },
  copy: ({ run, values }, state, object) => void copy(run.terms, state, object, values[1]),
  /** A view of some of the same elements, in the result or in place. */
  part(invocation, state, object) {
    const { run, into, name } = invocation;
    const data = get(invocation, state, object, DATA);
    const start = /suffix|first/.test(name) ? data : run.terms.moved(data, run.symbol("offset", SIZE));
    if (into) reset(invocation, state, into);
    if (rootOf(data).kind !== "number") set(invocation, state, into ?? object, DATA, start);
    return void set(invocation, state, into ?? object, COUNT, someSize(invocation, state));
  },
};

/** A row's sinks, for arguments that are strings or views. The rest of the row applies. */
const sinks: Model = (invocation, state, row) => {
  const { run, values, name } = invocation;
  for (const [harm, which] of Object.entries(row.sinks ?? {}) as [Harm, typeof row.into][]) {
    for (const at of argumentsOf(which, values.length).filter((each) => isText(invocation, each))) {
      const value = textAt(invocation, state, at).content as Term;
      run.emit(state, { kind: "sink", value, detail: harm, subject: nameOf(invocation, at), actor: name });
    }
  }
  return undefined;
};

export const STRING_MODELS: Readonly<Record<string, Model>> = {
  ...members("string", STRING),
  ...members("view", VIEW),
  "string sinks": sinks,
};
