/** C++'s streams. A string stream holds text as a string does, and any other that is read gives local input. */
import type { Invocation } from "../calls.js";
import { touch } from "../extents.js";
import { sourceOf } from "../library-calls.js";
import { havoc } from "../memory.js";
import type { State } from "../state.js";
import { someLength, writeText } from "../strings.js";
import type { Term } from "../terms.js";
import type { Model } from "./model.js";
import { classOf, FLAG, get, invalidate, isFollowed, type Member, members, reach, set, someSize } from "./objects.js";
import { contentIn } from "./std-containers.js";
import { joined, makeString, textAt } from "./std-strings.js";

function isInMemory(invocation: Invocation): boolean {
  return classOf(invocation, 0).endsWith("stringstream");
}

function inputOf(invocation: Invocation, state: State, stream: Term): Term | undefined {
  if (!isInMemory(invocation)) return classOf(invocation, 0) ? sourceOf(invocation, "local") : undefined;
  return joined(invocation, { content: contentIn(invocation, state, stream) }, {}).content;
}

const extract: Member = (invocation, state, stream) => {
  const { run, values, call } = invocation;
  const { terms } = run;
  const content = inputOf(invocation, state, stream);
  const target = values[1] ?? terms.zero;
  if (call.arguments[1]?.type.kind !== "pointer") set(invocation, state, stream, FLAG, terms.one);
  else if (classOf(invocation, 1) === "string") {
    invalidate(invocation, state, target, "replaces", 1);
    // A word that was read is not empty.
    const size = someSize(invocation, state, invocation.name.endsWith(">>") ? 1 : 0, content);
    makeString(invocation, state, target, { content, size });
  } else if (call.arguments[1].holds === "text") {
    const length = someLength(terms, state, content);
    // A manipulator before it may have set a width.
    if (get(invocation, state, stream, FLAG) === terms.one) havoc(state, target, run.epoch(content), content);
    else {
      touch(invocation, state, "write", 1, terms.plus(length, 1));
      writeText(terms, state, target, { content, length }, run.epoch(content));
    }
  } else havoc(state, target, run.epoch(content), content);
  return stream;
};

const STREAM: Record<string, Member> = {
  extract,
  /** A string stream is given its text, or asked for it. */
  text(invocation, state, stream) {
    const { values, into, name, call } = invocation;
    if (name.endsWith("::str") && values.length === 1)
      return makeString(invocation, state, into, { content: contentIn(invocation, state, stream) });
    const content = call.arguments[1]?.type.kind === "pointer" ? textAt(invocation, state, 1).content : undefined;
    return makeString(invocation, state, stream, { content });
  },
  insert(invocation, state, stream) {
    const { content } = textAt(invocation, state, 1);
    if (isFollowed(content) && isInMemory(invocation)) {
      const own = { content: contentIn(invocation, state, stream) };
      makeString(invocation, state, stream, joined(invocation, own, { content }));
    }
    return stream;
  },
  write(invocation, state, stream) {
    if (invocation.values.length === 3) reach(invocation, state, "read", 1, invocation.values[2]);
    return stream;
  },
  /** `read`, `getline` and `get` into an array. */
  read(invocation, state, stream) {
    const { run, values, call, name } = invocation;
    const { terms } = run;
    const content = inputOf(invocation, state, stream);
    if (values.length === 1) {
      const character = run.symbol("character", call.type, content);
      [character.least, character.most] = [-1, 255];
      return character;
    }
    if (call.arguments[2]?.type.kind !== "integer") return void havoc(state, values[1], run.epoch(content), content);
    touch(invocation, state, "write", 1, values[2]);
    const length = /get/.test(name) ? someLength(terms, state, content, terms.plus(values[2], -1)) : undefined;
    writeText(terms, state, values[1], { content, length }, run.epoch(content));
    return name.endsWith("some") ? someLength(terms, state, undefined, values[2]) : stream;
  },
  iterator: (invocation, state, stream) =>
    invocation.run.symbol("iterator", invocation.call.type, inputOf(invocation, state, stream)),
  width: (invocation, state, stream) => void set(invocation, state, stream, FLAG, invocation.run.terms.one),
};

export const STREAM_MODELS: Readonly<Record<string, Model>> = members("stream", STREAM);
