import type { Assignment, Declarator, Expression, Update } from "../code/source/syntax.js";
import { convert, operate } from "./arithmetic.js";
import { storeCharacter } from "./buffers.js";
import type { Cell } from "./cell.js";
import { evaluate } from "./evaluate.js";
import * as F from "./flags.js";
import type { Frame } from "./frame.js";
import { handOn, hasCleanup } from "./lifetimes.js";
import { disturb, isScalar, load, pollute, store, taintOf } from "./memory.js";
import { construct } from "./objects.js";
import { type Access, isPlace, locate } from "./places.js";
import { product } from "./ranges.js";
import { elementOf, recordOf, simpleName, sizeOfType } from "./types.js";
import { Use } from "./uses.js";
import { derived, exactly, pointerTo, tainted, unknown, type Value } from "./value.js";

const ONE: Value = exactly(1);
const ONE_LITERAL: Expression = { kind: "literal", type: "number", text: "1", first: 0, last: 0 };

export function assign(frame: Frame, { operator, target, value: right }: Assignment): Value {
  let value = evaluate(frame, right);
  const access: Access = { mode: "write", whole: target };
  const cell = locate(frame, target, access);
  // A macro, or a function that gives a reference, names a place out of sight.
  if (target.kind === "call") handOn(frame, value);
  if (operator !== "=") {
    const old = { expression: target, value: load(frame, cell, target) };
    value = operate(frame, operator.slice(0, -1), old, { expression: right, value });
  }
  return put(frame, cell, value, target, access);
}

export function update(frame: Frame, { operator, operand, prefix }: Update): Value {
  const access: Access = { mode: "write", whole: operand };
  const cell = locate(frame, operand, access);
  const old = load(frame, cell, operand);
  const changed = operate(
    frame,
    operator[0],
    { expression: operand, value: old },
    { expression: ONE_LITERAL, value: ONE },
  );
  const value = put(frame, cell, changed, operand, access);
  return prefix ? value : old;
}

function put(frame: Frame, cell: Cell, given: Value, target: Expression, { element }: Access): Value {
  const isLocal = cell.storage === "frame" && !element;
  if (!isLocal) frame.note(Use.stored, given);
  const value = remembered(frame, convert(frame, given, cell.type), cell, target);
  checkAllocation(frame, value, cell);
  if (element && target.kind !== "member") {
    storeCharacter(frame, element.buffer, element.index, value);
    if (value.danger || value.targets) pollute(frame, element.buffer, taintOf(frame, value));
    if (!element.index.isExact) for (const sibling of element.buffer.children?.values() ?? []) disturb(frame, sibling);
  }
  if (!cell.size) return store(frame, cell, value);
  pollute(frame, cell, value);
  return value;
}

/** Adds the assignment to the history of a value that could take part in a flaw. */
function remembered(frame: Frame, value: Value, cell: Cell, target?: Expression): Value {
  if (!value.danger && !value.isExact) return value;
  const subject = target && target.kind !== "name" ? frame.spell(target) : cell.name;
  if (value.danger) return value.withTrail(frame.event("assigned", subject, value.trail));
  if (value.trail && !(value.flags & F.COMPUTED)) return value;
  const isNull = value.low === 0 && (frame.isJava ? !isScalar(frame, cell) : cell.type?.pointers !== 0);
  return value.withTrail(
    frame.event(isNull ? "null" : "constant", isNull ? subject : `${subject} is set to ${spellNumber(value)}`),
  );
}

function spellNumber({ low, unit }: Value): string {
  if (unit) return "a constant";
  return Math.abs(low) >= 2 ** 51 ? "the limit of a 64-bit integer" : String(low);
}

/** `p = malloc(sizeof(p))` and `p = realloc(p, n)`. */
function checkAllocation(frame: Frame, { targets, flags }: Value, cell: Cell): void {
  if (!targets) return;
  const [{ size, origin, resizes }] = targets;
  if (size && size.flags & F.POINTER_SIZE && size.text === cell.name && cell.type?.pointers === 1) {
    frame.warn("pointer-size", "certain", cell.name, [origin]);
  }
  if (resizes === cell && flags & F.MAY_FAIL) {
    const isOwn = frame.analysis.state.get(cell).targets !== undefined;
    frame.warn("lost-on-failure", isOwn ? "certain" : "possible", origin?.subject ?? "", []);
  }
}

export function declare(frame: Frame, declarator: Declarator): Value {
  const { variable, value: initialiser } = declarator;
  const { type } = variable;
  if (type.reference && initialiser && isPlace(initialiser)) {
    frame.cells.set(variable, locate(frame, initialiser, { mode: "address", whole: initialiser }));
    return ONE;
  }
  const cell = frame.cellOf(variable);
  const isShared = variable.storage === "static" && !(type.constant && type.pointers === 0);
  if (type.dimensions > 0 && !frame.isJava) return declareArray(frame, cell, declarator, isShared);
  if (isShared) {
    cell.initial = unknown(F.OUTSIDE);
    return ONE;
  }
  cell.isCleanedUp = !frame.isJava && type.pointers > 0 && hasCleanup(frame.source, variable);
  const isObject = frame.source.language === "cpp" && type.pointers === 0 && !isScalar(frame, cell);
  if (isObject && (initialiser ? initialiser.kind === "list" : !recordOf(frame, type)?.isPlain)) {
    construct(frame, cell, simpleName(type.base), initialiser?.kind === "list" ? initialiser.items : []);
    frame.objects.push(cell);
    return ONE;
  }
  if (!initialiser) {
    const value = frame.isJava
      ? unknown(0).withFlags(0, F.SET | F.NONZERO)
      : unknown(0).withFlags(F.UNSET, F.SET | F.NONZERO);
    value.trail = frame.isJava ? undefined : frame.event("declared", cell.name);
    store(frame, cell, value);
    return value;
  }
  const isBraced = initialiser.kind === "list" && initialiser.items.length === 1 && isScalar(frame, cell);
  const value = remembered(
    frame,
    convert(frame, evaluate(frame, isBraced ? initialiser.items[0] : initialiser), type),
    cell,
  );
  checkAllocation(frame, value, cell);
  // A smart pointer or another object takes charge of what it is given.
  if (isObject && type.base !== "auto") handOn(frame, value);
  return store(frame, cell, value);
}

function declareArray(
  frame: Frame,
  cell: Cell,
  { variable, sizes, value: initialiser }: Declarator,
  isShared: boolean,
): Value {
  const { state } = frame.analysis;
  const given = initialiser && evaluate(frame, initialiser);
  const length =
    given?.text !== undefined ? given.text.length + 1 : initialiser?.kind === "list" ? initialiser.items.length : 0;
  const isDesignated = initialiser?.kind === "list" && frame.source.tokens[initialiser.first + 1]?.text === "[";
  const count =
    sizes.length === variable.type.dimensions
      ? evaluate(frame, sizes[0])
      : length > 0 && !isDesignated
        ? exactly(length)
        : derived(ONE);
  const element = sizeOfType(frame, elementOf(variable.type));
  if (!count.isExact) frame.note(Use.allocationSize, count);
  cell.size = element ? product(count, element) : derived(ONE);
  cell.origin = frame.event("buffer", count.isExact && !count.unit ? `${cell.name}[${count.low}]` : cell.name);

  const isBlank =
    !given &&
    variable.storage !== "static" &&
    (frame.source.language === "c" || !element?.unit || recordOf(frame, variable.type)?.isPlain);
  const content = isBlank
    ? unknown(0).withFlags(F.UNSET, F.SET)
    : tainted(unknown(isShared ? F.OUTSIDE : 0), given ?? ONE).copy();
  if (given?.text !== undefined && !isShared) content.low = content.high = given.text.split("\0")[0].length;
  state.clearParts(cell);
  state.set(cell, content);
  return pointerTo(cell);
}
