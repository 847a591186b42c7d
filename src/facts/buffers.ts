import { checkReach } from "./bounds.js";
import type { Argument, Invocation } from "./calls.js";
import { Cell } from "./cell.js";
import * as F from "./flags.js";
import type { Frame } from "./frame.js";
import { checkFreed, handOn } from "./lifetimes.js";
import { pointeeOf, taintOf } from "./memory.js";
import { checkPointer } from "./places.js";
import { product, smaller, sum } from "./ranges.js";
import type { Rule } from "./rules.js";
import { Use } from "./uses.js";
import { between, derived, exactly, NOTHING, tainted, unknown, type Value } from "./value.js";

/** What C's functions do to buffers, and to the lengths of the strings in them. */

const ONE: Value = exactly(1);
const WIDE_BYTES = 4;

function inBytes(count: Value, { wide }: Rule): Value {
  return wide ? product(count, exactly(WIDE_BYTES)) : count;
}

function reach(
  frame: Frame,
  { value, expression }: Argument,
  end: Value,
  isWrite: boolean,
  form: "length" | "string",
): void {
  checkReach(frame, { pointer: value, subject: () => frame.spell(expression), end, isWrite, form });
}

/** The length of the string that a pointer points to, in characters. */
export function lengthOf(frame: Frame, pointer: Value, wide: boolean | undefined): Value {
  if (pointer.text !== undefined) return exactly(pointer.text.split("\0")[0].length);
  const buffer = pointeeOf(pointer);
  const contents = (pointer.targets ?? [buffer])
    .map((cell) => frame.analysis.state.get(cell))
    .filter((content) => content !== NOTHING);
  const isAtStart = pointer.targets ? pointer.low === 0 && pointer.high === 0 : !pointer.form?.shift;
  const room =
    buffer.size?.isExact && !buffer.size.unit && contents.length === 1
      ? buffer.size.high / (wide ? WIDE_BYTES : 1) - 1
      : Infinity;
  const low = isAtStart && contents.length > 0 ? Math.max(0, Math.min(...contents.map((content) => content.low))) : 0;
  const high = Math.min(
    Math.max(low, room),
    pointer.low >= 0 || !pointer.targets ? Math.max(low, ...contents.map((content) => content.high)) : Infinity,
  );
  const length = derived(taintOf(frame, pointer));
  const isTested = contents.length > 0 && contents.every(({ flags }) => !(flags & F.NO_UPPER));
  [length.low, length.high] = [low, high];
  length.flags |= F.MEASURED;
  length.flags &= ~(F.NO_LOWER | (isTested || low === high ? F.NO_UPPER : 0));
  if (low === high) return between(low, high).withTrail(contents[0]?.trail);
  if (!isAtStart) return length;
  buffer.length ??= new Cell("outside", "");
  buffer.length.lengthOf = buffer;
  length.form = { symbol: buffer.length, scale: 1, shift: 0 };
  return length;
}

/** Reads an argument as a string, and gives its length. */
export function readString(frame: Frame, call: Invocation, argument: Argument, wide: boolean | undefined): Value {
  const { value, cell, expression } = argument;
  checkPointer(frame, value, cell, expression);
  checkTerminated(frame, call, argument);
  if (value.targets && value.low < 0) reach(frame, argument, ONE, false, "string");
  return lengthOf(frame, value, wide);
}

function checkTerminated(frame: Frame, { name }: Invocation, { value }: Argument): void {
  for (const buffer of value.targets ?? []) {
    const { flags, trail, low, filled } = frame.analysis.state.get(buffer);
    if (flags & F.UNTERMINATED)
      frame.warn("unterminated", low > 0 && filled > 0 ? "certain" : "unchecked", name, [trail]);
  }
}

/** Gives the buffers that a pointer may reach a new content. Only a write at the start tells the string's length. */
export function overwrite(frame: Frame, pointer: Value, content: Value, isWhole: boolean): void {
  const { state } = frame.analysis;
  const isAtStart = pointer.targets ? pointer.low === 0 && pointer.high === 0 : !pointer.form?.shift;
  for (const buffer of pointer.targets ?? [pointeeOf(pointer)]) {
    const old = state.get(buffer);
    const mixed = (isWhole && isAtStart ? content : tainted(content, old)).copy();
    mixed.flags = (mixed.flags & ~(F.LIFE | F.UNSET | F.ZERO)) | (old.flags & F.LIFE) | F.SET | F.NONZERO;
    if (old.flags & F.FREED) mixed.trail = old.trail;
    if (!isAtStart || (!buffer.size && buffer.storage === "frame")) [mixed.low, mixed.high] = [-Infinity, Infinity];
    mixed.form = mixed.limit = mixed.text = mixed.unit = mixed.targets = undefined;
    buffer.length = undefined;
    state.clearParts(buffer);
    state.set(buffer, mixed);
  }
}

function stringOf(frame: Frame, from: Value, length: Value, by: string): Value {
  const content = derived(from);
  [content.low, content.high] = [length.low, length.high];
  content.flags = (content.flags & ~F.NO_UPPER) | (length.flags & F.NO_UPPER);
  content.trail = frame.event("copied", by, content.trail);
  return content;
}

function countOf({ values }: Invocation, factors: number | readonly number[] | undefined): Value | undefined {
  const counts = [factors ?? []].flat().flatMap((at) => values[at]?.value ?? []);
  return counts.length > 0 ? counts.reduce(product) : undefined;
}

/** A negative length becomes a huge one. */
function asLength(frame: Frame, count: Value): Value {
  if (!count.isExact) frame.note(Use.length, count);
  if (count.low >= 0 || !(count.flags & F.NO_LOWER) || !count.danger) return count;
  const length = count.withFlags(F.NO_UPPER).copy();
  [length.low, length.high, length.limit] = [0, Infinity, undefined];
  return length;
}

/** Checks a call that reads or writes a counted stretch of a buffer, and gives the count. */
export function touch(
  frame: Frame,
  call: Invocation,
  rule: Rule,
  span: { readonly at: number; readonly count?: number | readonly number[] },
  isWrite: boolean,
): Value | undefined {
  const argument = call.values[span.at];
  if (!argument) return undefined;
  const count = countOf(call, span.count);
  if (!(count?.isExact && count.low === 0)) checkPointer(frame, argument.value, argument.cell, argument.expression);
  if (count) reach(frame, argument, inBytes(asLength(frame, count), rule), isWrite, "length");
  else if (span.count === undefined && isWrite)
    reach(frame, argument, untrustedLength(frame, call, rule), true, "string");
  return count;
}

/** A `%s` with no width takes as much as the input has. */
export function checkScan(frame: Frame, call: Invocation, rule: Rule, at: number): void {
  const directives = call.values[at]?.value.text?.replace(/%%|%\*/g, "").match(/%\d*[hlLzm]*[a-zA-Z[]/g) ?? [];
  for (const [index, directive] of directives.entries()) {
    if (directive === "%s" || directive === "%[") touch(frame, call, rule, { at: at + 1 + index }, true);
  }
}

/** What `gets` writes is as long as its input likes. */
function untrustedLength(frame: Frame, { name }: Invocation, { source }: Rule): Value {
  const length = unknown(source === "remote" ? F.REMOTE : F.LOCAL);
  length.danger = F.NUMBER_DANGER;
  length.trail = frame.event(source === "remote" ? "remote" : "local", name);
  return length;
}

export function copyBytes(
  frame: Frame,
  call: Invocation,
  rule: Rule,
  { to, from, count }: NonNullable<Rule["copies"]>,
): void {
  const [target, source] = [call.values[to], call.values[from]];
  if (!target || !source) return;
  const length = touch(frame, call, rule, { at: to, count }, true);
  touch(frame, call, rule, { at: from, count }, false);
  // Copying a pointer variable's bytes gives the pointer away.
  for (const cell of source.value.targets ?? []) {
    if (cell.storage === "frame") handOn(frame, frame.analysis.state.get(cell));
  }
  const copied = length && !length.unit ? lengthOf(frame, source.value, rule.wide) : undefined;
  const content = derived(taintOf(frame, source.value));
  if (content.danger) content.trail = frame.event("copied", frame.spell(target.expression), content.trail);
  const isCut =
    copied &&
    length?.isExact &&
    copied.low * (isWide(target.value) ? WIDE_BYTES : 1) >= inBytes(length, rule).low &&
    length.low > 0;
  overwrite(frame, target.value, isCut ? cut(frame, target.value, content, length, call.name) : content, false);
}

function isWide({ targets }: Value): boolean {
  return targets?.[0].type?.base === "wchar_t";
}

/** A copy that stops before the string's end leaves no terminator in a buffer that had none. */
function cut(frame: Frame, target: Value, content: Value, length: Value, by: string): Value {
  const wasBlank = target.targets?.every((buffer) => frame.analysis.state.get(buffer).flags & F.UNSET);
  if (!wasBlank) return content;
  const open = content.withFlags(F.UNTERMINATED).copy();
  [open.low, open.high, open.filled] = [Math.max(0, length.low), Infinity, length.isExact ? 1 : 0];
  if (!open.danger) open.trail = frame.event("unterminated", by);
  return open;
}

export function copyString(
  frame: Frame,
  call: Invocation,
  rule: Rule,
  { to, from, count, appends, pads }: NonNullable<Rule["copiesString"]>,
): void {
  const [target, source] = [call.values[to], call.values[from]];
  if (!target || !source) return;
  const limit = countOf(call, count);
  const length =
    limit && source.value.low >= 0 ? boundedLength(frame, source, rule) : readString(frame, call, source, rule.wide);
  frame.note(Use.copiedString, length);
  const added = limit ? smaller(length, asLength(frame, limit)) : length;
  const total = appends ? sum(lengthOf(frame, target.value, rule.wide), added) : added;
  checkPointer(frame, target.value, target.cell, target.expression);
  // With a count, only what is sure to be there already is added, since the count often allows for the rest.
  const start = appends ? exactly(lengthOf(frame, target.value, rule.wide).low) : exactly(0);
  const needed = limit && !appends ? limit : sum(limit ? sum(start, added) : total, ONE);
  if (!needed.trail) needed.trail = length.trail;
  reach(frame, target, inBytes(needed, rule), true, limit && !appends ? "length" : "string");
  const content = stringOf(frame, taintOf(frame, source.value), total, frame.spell(target.expression));
  const isCut = pads && limit && length.high >= limit.low && limit.low > 0;
  overwrite(
    frame,
    target.value,
    isCut
      ? cut(frame, target.value, content, length.low >= limit.high ? limit : between(0, Infinity), call.name)
      : content,
    !appends,
  );
}

/** A counted copy needs no terminator in its source. */
function boundedLength(frame: Frame, { value, cell, expression }: Argument, { wide }: Rule): Value {
  checkPointer(frame, value, cell, expression);
  return lengthOf(frame, value, wide);
}

export function fill(
  frame: Frame,
  call: Invocation,
  rule: Rule,
  { at, count, value }: NonNullable<Rule["fills"]>,
): void {
  const length = touch(frame, call, rule, { at, count }, true);
  const [target, filler] = [call.values[at]?.value, value === undefined ? exactly(0) : call.values[value]?.value];
  if (!target || !filler) return;
  const content = unknown(F.CONSTANT);
  if (filler.isExact && filler.low === 0) content.low = content.high = 0;
  else if (filler.isExact && length?.isExact && !length.unit) content.low = length.low;
  content.trail = frame.event("copied", frame.spell(call.values[at].expression));
  overwrite(frame, target, content, true);
}

/** `printf` and its kin. */
export function format(
  frame: Frame,
  call: Invocation,
  rule: Rule,
  { at, to, count }: NonNullable<Rule["formats"]>,
): void {
  const pattern = call.values[at];
  if (!pattern) return;
  const directives = pattern.value.text?.replaceAll("%%", "").match(/%[^a-zA-Z]*[hlLzjt]*[a-zA-Z]/g);
  let text = taintOf(frame, pattern.value);
  let length = exactly(pattern.value.text?.replace(/%[^a-zA-Z%]*[hlLzjt]*[a-zA-Z%]/g, "").length ?? 0);
  for (const [index, argument] of call.values.slice(at + 1).entries()) {
    const directive = pattern.value.text?.includes("*") ? undefined : directives?.[index];
    if (directive && !/s$/i.test(directive)) continue;
    text = tainted(text, taintOf(frame, argument.value));
    if (!directive) continue;
    checkFreed(frame, argument.value, argument.expression);
    if (directive.includes(".")) continue;
    checkTerminated(frame, call, argument);
    if (to !== undefined) length = sum(length, lengthOf(frame, argument.value, rule.wide));
  }
  const target = to === undefined ? undefined : call.values[to];
  if (!target || to === undefined) return;
  if (count !== undefined) touch(frame, call, rule, { at: to, count }, true);
  else {
    checkPointer(frame, target.value, target.cell, target.expression);
    reach(frame, target, inBytes(sum(length, ONE), rule), true, "string");
  }
  overwrite(frame, target.value, stringOf(frame, text, unknown(0), frame.spell(target.expression)), true);
}

/** A zero ends a string there. Any other character may have replaced its end. */
export function storeCharacter(frame: Frame, buffer: Cell, index: Value, character: Value): void {
  if (frame.isJava || (!buffer.size && !buffer.length)) return;
  const { state } = frame.analysis;
  const content = state.get(buffer).copy();
  if (character.isExact && character.low === 0) {
    content.flags &= ~F.UNTERMINATED;
    if (index.isExact) content.flags &= content.low >= index.low ? ~F.NO_UPPER : ~0;
    content.low = index.isExact ? Math.min(Math.max(content.low, 0), index.low) : 0;
    content.high = index.isExact ? Math.min(content.high, index.low) : content.high;
    if (content.isExact && !content.danger && !(content.flags & F.FREED))
      content.trail ??= frame.event("copied", buffer.name);
  } else {
    if (!index.isExact || index.low >= content.low) content.high = Infinity;
    if (!character.isExact) content.low = 0;
  }
  if (state.get(buffer) !== NOTHING) state.set(buffer, content);
}
