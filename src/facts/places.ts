import type { Expression, Index, Member } from "../code/source/syntax.js";
import { checkReach } from "./bounds.js";
import { Cell } from "./cell.js";
import { entryOf } from "./collections.js";
import { evaluate } from "./evaluate.js";
import * as F from "./flags.js";
import type { Frame } from "./frame.js";
import { checkFreed } from "./lifetimes.js";
import { isScalar, pointeeOf, sourceOf, store } from "./memory.js";
import { bufferSizeOf, cellOfName, classNamedBy, staticCell } from "./names.js";
import { product, sum } from "./ranges.js";
import { arithmeticTypeOf, elementOf, isIndirect, numberTypeOf, recordOf, sizeOfType, typeOf } from "./types.js";
import { Use } from "./uses.js";
import { derived, exactly, type Value } from "./value.js";

/** Why a place is wanted. `whole` is the expression that is read or written, of which this may be a part. */
export interface Access {
  readonly mode: "read" | "write" | "address";
  readonly whole: Expression;
  /** Set to the element's buffer and its end in that buffer, when the place is an element. */
  element?: { readonly buffer: Cell; readonly index: Value };
}

const FIRST: Value = exactly(0);
const MOST_ELEMENTS = 8;

export function isPlace(expression: Expression): boolean {
  const { kind } = expression;
  return kind === "name" || kind === "member" || kind === "index" || (kind === "unary" && expression.operator === "*");
}

/** The cell that an expression names. Any other expression's value is put in a cell of its own. */
export function locate(frame: Frame, expression: Expression, access: Access): Cell {
  switch (expression.kind) {
    case "name":
      return expression.variable ? frame.cellOf(expression.variable) : cellOfName(frame, expression.text);
    case "member":
      return locateField(frame, expression, access);
    case "index":
      return locateElement(frame, expression, access);
    case "unary":
      if (expression.operator === "*") return follow(frame, expression.operand, access);
  }
  const cell = new Cell("frame", "");
  store(frame, cell, evaluate(frame, expression));
  return cell;
}

/** Evaluates a pointer that is about to be followed, and warns if it may be null or freed. */
export function usePointer(frame: Frame, expression: Expression): Value {
  const value = evaluate(frame, expression);
  checkPointer(frame, value, sourceOf(frame, value), expression);
  return value;
}

export function checkPointer(frame: Frame, value: Value, holder: Cell | undefined, expression: Expression): void {
  const { flags, trail } = value;
  frame.note(Use.dereference, value);
  if (flags & F.ZERO && trail) {
    frame.warn(
      "null-dereference",
      flags & F.NONZERO ? "possible" : "certain",
      frame.spell(expression),
      [trail],
      trail.verb === "found null" ? "tested" : holder?.storage === "outside" ? "field" : "",
    );
  } else if (flags & F.MAY_FAIL) frame.warn("unchecked-result", "possible", frame.spell(expression), [trail]);
  if (!frame.isJava) checkFreed(frame, value, expression);
  if (!holder || !(flags & (F.ZERO | F.MAY_FAIL | F.NO_ZERO_TEST))) return;
  // From here on it is not null, or the program would have ended.
  const isFirstUse = !(flags & (F.ZERO | F.MAY_FAIL)) && !value.danger && holder.storage === "frame";
  const after = (flags & F.NONZERO ? value : derived(value)).withFlags(
    isFirstUse ? F.FOLLOWED : 0,
    F.ZERO | F.MAY_FAIL | F.NO_ZERO_TEST,
  );
  if (isFirstUse) after.trail = frame.event("followed", holder.name);
  frame.analysis.state.set(holder, after);
}

/** `*pointer`. */
function follow(frame: Frame, pointer: Expression, access: Access): Cell {
  const value = access.mode === "address" ? evaluate(frame, pointer) : usePointer(frame, pointer);
  const cell = pointeeOf(value);
  if (cell.size) return elementIn(frame, value, pointer, FIRST, access);
  cell.type ??= frame.isJava ? typeOf(frame, pointer) : elementOf(typeOf(frame, pointer));
  return value.form?.shift ? anyElementOf(cell) : cell;
}

function locateField(frame: Frame, { object, field, arrow }: Member, access: Access): Cell {
  if (object.kind === "name" && object.text === "this") return cellOfName(frame, field);
  const owner = frame.isJava ? classNamedBy(frame, object) : undefined;
  if (owner) return staticCell(frame, owner, field);
  const whole = arrow || frame.isJava ? follow(frame, object, access) : locate(frame, object, access);
  if (frame.isJava) return whole.child(field);
  whole.record ??= recordOf(frame, whole.type ?? typeOf(frame, object)) ?? null;
  const part = whole.child(whole.record?.isUnion ? "" : field);
  const declared = part.type ? undefined : whole.record?.fields.get(field);
  if (declared) {
    part.type = declared.type;
    part.size = bufferSizeOf(frame, declared);
    if (part.size) part.origin = frame.event("buffer", field);
  }
  return part;
}

function locateElement(frame: Frame, { object, index }: Index, access: Access): Cell {
  const type = frame.source.language === "cpp" ? typeOf(frame, object) : undefined;
  if (type && !isIndirect(type) && frame.analysis.library.isContainer(type.base)) {
    return entryOf(
      frame,
      locate(frame, object, { mode: "read", whole: object }),
      evaluate(frame, index),
      access.mode === "write",
    );
  }
  const pointer = access.mode === "address" ? evaluate(frame, object) : usePointer(frame, object);
  let position = evaluate(frame, index);
  if (!position.isExact) frame.note(access.mode === "write" ? Use.writtenIndex : Use.index, position);
  const indexType = position.flags & F.NO_UPPER ? arithmeticTypeOf(frame, index) : undefined;
  if (indexType && indexType.bytes <= 2) {
    position = position.copy();
    [position.low, position.high] = [Math.max(position.low, indexType.least), Math.min(position.high, indexType.most)];
  }
  return elementIn(frame, pointer, object, position, access);
}

function elementIn(frame: Frame, pointer: Value, object: Expression, index: Value, access: Access): Cell {
  const buffer = pointeeOf(pointer);
  const type = elementOf(typeOf(frame, object) ?? (buffer.size ? buffer.type : undefined));
  const size = buffer.size && sizeOfType(frame, type);
  if (access.mode !== "address" && !frame.isJava && (size || !buffer.size)) {
    const start = size ? product(index, size) : index;
    const end = size ? sum(start, size) : index;
    const subject = (): string => frame.spell(object);
    if (size || !index.isExact)
      checkReach(frame, { pointer, subject, start, end, isWrite: access.mode === "write", form: "index" });
    if (size) trackFilling(frame, pointer, start, end, access);
  } else if (buffer.size) trackFilling(frame, pointer, index, index, { mode: "address", whole: access.whole });
  const isExact =
    index.isExact && !index.unit && (pointer.targets ? pointer.low === 0 && pointer.high === 0 : !pointer.form?.shift);
  access.element = { buffer, index: isExact ? index : derived(index) };
  const isCharacter = (numberTypeOf(frame, type)?.bytes ?? 2) === 1 || (type?.base === "wchar_t" && !isIndirect(type));
  const isKept =
    isExact &&
    !isCharacter &&
    ((buffer.children?.size ?? 0) < MOST_ELEMENTS || buffer.children?.has(String(index.low)));
  const cell = !isKept
    ? anyElementOf(buffer)
    : index.low === 0 && !buffer.size && !frame.isJava
      ? buffer
      : buffer.child(String(index.low));
  cell.type ??= type;
  return cell;
}

/** Stands for an element that is not told from the others. It is forgotten after each use. */
function anyElementOf(buffer: Cell): Cell {
  return new Cell(buffer.storage === "frame" ? "heap" : buffer.storage, buffer.name, buffer);
}

/** A buffer is taken to be filled from its start, so one number tells which of its elements are set. */
function trackFilling(frame: Frame, pointer: Value, start: Value, end: Value, { mode, whole }: Access): void {
  const { state } = frame.analysis;
  for (const buffer of pointer.targets ?? []) {
    const content = state.get(buffer);
    if (!(content.flags & F.UNSET) || pointer.low + end.high <= content.filled) continue;
    const probe = new Cell("frame", "");
    probe.type = mode === "read" ? typeOf(frame, whole) : undefined;
    const isRead = isScalar(frame, probe);
    const isPastFilled =
      content.filled === 0 || (Number.isFinite(end.high) && pointer.low + start.high >= content.filled);
    if (
      isRead &&
      isPastFilled &&
      pointer.high + end.high <= (content.filled === 0 ? Infinity : (buffer.size?.high ?? 0))
    ) {
      const evidence = content.flags & F.SET ? "possible" : content.filled === 0 ? "certain" : "loose";
      frame.warn("uninitialised", evidence, frame.spell(whole), [buffer.origin], "element");
    } else if (isRead) continue;
    const filled = content.copy();
    filled.filled = mode === "write" ? pointer.high + end.high : Infinity;
    state.set(buffer, filled);
  }
}
