import { argumentsOf, type Row } from "../library/rows.js";
import { type Invocation, subjectOf } from "./calls.js";
import { copiesFromCursor } from "./decoding.js";
import { countOf, readString, touch, WIDE } from "./extents.js";
import { sourceOf } from "./library-calls.js";
import { backingOf, copy, escapeMembers, overwrite } from "./memory.js";
import { escapeValue, reachedFrom } from "./ownership.js";
import { intervalOf, knownValueOf, relatedIntervalOf } from "./ranges.js";
import type { State } from "./state.js";
import { contentOf, lengthOf, mixed, someLength, writeText } from "./strings.js";
import { rootOf, type Term } from "./terms.js";

/** Does what a row says of buffers. It gives how much was asked to be moved, or the end of the string written. */
export function touchBuffers(
  invocation: Invocation,
  state: State,
  row: Row,
  source: Term | undefined,
): Term | undefined {
  const { run, values, name } = invocation;
  const { reads, writes, copies, copiesString, fills } = row;
  let moved: Term | undefined;
  for (const at of argumentsOf(reads?.at, values.length)) {
    moved = countOf(invocation, state, reads?.count, row.wide);
    // A search or a comparison stops early, so only a length that is plainly wrong counts.
    if (row.value !== "part" || moved?.kind === "number") touch(invocation, state, "read", at, moved);
    if (row.value === undefined || row.value === "count") {
      // A pointer that is itself written down a pipe goes to the thread that reads it.
      const sent = values[at].isArray ? undefined : state.cells.get(values[at]);
      if (sent?.isPointer) escapeValue(state, sent);
      run.emit(state, {
        kind: "send",
        value: values[at],
        size: moved,
        subject: subjectOf(invocation, at),
        actor: name,
      });
    }
  }
  if (writes && writes.at < values.length) moved = write(invocation, state, row, writes, source);
  if (copies && Math.max(copies.to, copies.from) < values.length) moved = copyBytes(invocation, state, row, copies);
  if (copiesString && Math.max(copiesString.to, copiesString.from) < values.length) {
    moved = copyString(invocation, state, row, copiesString);
  }
  if (fills && fills.at < values.length) fill(invocation, state, row, fills);
  return moved;
}

/** Whether `count` bytes from a pointer on are all of the object there. Where its size is not known, they may be. */
function covers({ run }: Invocation, state: State, pointer: Term, count: Term | undefined): boolean {
  if (pointer.base || !count) return false;
  const size = pointer.size === undefined ? state.resources.get(pointer)?.size : run.terms.number(pointer.size);
  if (size) return intervalOf(state, run.terms.add(count, size, -1)).least >= 0;
  return count.kind === "number" ? count.value > 16 : count.kind === "constant";
}

function write(
  invocation: Invocation,
  state: State,
  row: Row,
  { at, count, terminates }: NonNullable<Row["writes"]>,
  source: Term | undefined,
): Term | undefined {
  const { run, values, name } = invocation;
  const { terms } = run;
  const width = row.wide ? WIDE : 1;
  const most = countOf(invocation, state, count, row.wide);
  const size = most ?? terms.plus(someLength(terms, state, source ?? sourceOf(invocation, "local")), width);
  touch(invocation, state, "write", at, size);
  const before = backingOf(state, values[at]);
  const isTerminated =
    terminates || !most || (before.kind === "zeroed" && !covers(invocation, state, values[at], most));
  const length =
    isTerminated && source ? someLength(terms, state, source, terms.plus(size, terminates ? -width : 0)) : undefined;
  const isRaw = !isTerminated && source && (before.kind === "undefined" || covers(invocation, state, values[at], most));
  const unterminated = isRaw ? run.note(() => `${name} puts no terminator after what it reads.`) : undefined;
  writeText(terms, state, values[at], { content: source, length, unterminated }, run.epoch(source));
  return most;
}

function copyBytes(
  invocation: Invocation,
  state: State,
  row: Row,
  { to, from, count }: NonNullable<Row["copies"]>,
): Term | undefined {
  const { run, values } = invocation;
  const { terms } = run;
  const size = countOf(invocation, state, count, row.wide);
  const [target, origin] = [values[to], values[from]];
  touch(invocation, state, "write", to, size);
  touch(invocation, state, "read", from, size);
  const isObject = (pointer: Term): boolean => !pointer.isArray && !pointer.base;
  const given = contentOf(terms, state, origin);
  const isDecoded = !given.taint && copiesFromCursor(invocation, target, origin);
  if (
    !isDecoded &&
    isObject(target) &&
    isObject(origin) &&
    covers(invocation, state, target, size) &&
    covers(invocation, state, origin, size)
  ) {
    copy(terms, state, target, origin);
    return size;
  }
  if (!origin.isArray) escapeMembers(terms, state, origin);
  const content = isDecoded ? sourceOf(invocation, "decoded") : given;
  const isString = origin.kind === "string" || backingOf(state, origin).length || size?.kind === "sum";
  const whole = isString ? lengthOf(terms, state, origin) : undefined;
  const length = whole && size && intervalOf(state, terms.add(size, whole, -1)).least > 0 ? whole : undefined;
  writeText(terms, state, target, { content, length }, run.epoch(content));
  return size;
}

function copyString(invocation: Invocation, state: State, row: Row, how: NonNullable<Row["copiesString"]>): Term {
  const { run, values, name } = invocation;
  const { terms } = run;
  const width = row.wide ? WIDE : 1;
  const [target, origin] = [values[how.to], values[how.from]];
  const most = countOf(invocation, state, how.count, row.wide);
  if (!most) readString(invocation, state, how.from);
  else
    touch(
      invocation,
      state,
      "read",
      how.from,
      origin.base && intervalOf(state, most).least > 0 ? terms.one : undefined,
    );
  if (how.appends) readString(invocation, state, how.to);
  const content = contentOf(terms, state, origin);
  const kept = how.appends ? lengthOf(terms, state, target) : terms.zero;
  const end = terms.moved(target, kept);
  let length = lengthOf(terms, state, origin);
  const room =
    most &&
    (how.pads || (how.appends && !how.bounds)
      ? most
      : terms.plus(how.bounds ? terms.add(most, kept, -1) : most, -width));
  const spare = room && relatedIntervalOf(terms, state, terms.add(room, length, -1));
  const fits = !spare || spare.least >= (how.pads ? 1 : 0);
  if (!fits) length = spare.most <= 0 && room ? room : someLength(terms, state, content, room);
  if (most && (how.pads || !how.appends || how.bounds)) {
    // A count that is too large is a flaw even while the text is short, unless the text is known to fit.
    touch(
      invocation,
      state,
      "write",
      how.to,
      !how.pads && fits && length.kind === "number" ? terms.plus(length, width) : most,
    );
  } else if (most?.kind === "number" && most.value === target.size && target.isArray && !fits) {
    // The count is of what is appended, so the whole buffer's size limits nothing.
    touch(invocation, state, "write", how.to, terms.plus(most, width));
  } else touch(invocation, state, "write", how.to, terms.plus(length, width), end);
  const before = backingOf(state, target);
  const isOpenEnded = how.pads && !fits;
  const isRaw = isOpenEnded && (content.taint || spare.most <= 0) && covers(invocation, state, target, most);
  const unterminated = isRaw
    ? run.note(() => `${name} leaves no terminator when the text fills the buffer.`)
    : undefined;
  const text = {
    content: how.appends ? mixed(terms, contentOf(terms, state, target), content) : content,
    length: isOpenEnded && before.kind !== "zeroed" ? undefined : terms.add(kept, length),
    unterminated,
  };
  writeText(terms, state, target, text, run.epoch(text.content));
  return terms.moved(end, length);
}

function fill(invocation: Invocation, state: State, row: Row, { at, count, value }: NonNullable<Row["fills"]>): void {
  const { run, values } = invocation;
  const { terms } = run;
  const size = countOf(invocation, state, count, row.wide);
  const pointer = values[at];
  touch(invocation, state, "write", at, size);
  const byte = value === undefined || value >= values.length ? 0 : knownValueOf(state, values[value]);
  if (byte === 0 && covers(invocation, state, pointer, size)) {
    // Wiping a struct loses what it pointed to, and that is mostly because it was copied elsewhere first.
    for (const member of reachedFrom(state, [pointer])) if (member !== rootOf(pointer)) escapeValue(state, member);
    overwrite(state, pointer, { kind: "zeroed", epoch: run.time });
    return;
  }
  // The text is as long as the fill, once a terminator follows it.
  const length = byte === 0 ? terms.zero : byte === undefined ? undefined : size;
  writeText(terms, state, pointer, { content: undefined, length }, run.time);
}
