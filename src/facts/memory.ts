import type { Expression } from "../code/source/syntax.js";
import { Cell } from "./cell.js";
import * as F from "./flags.js";
import type { Frame } from "./frame.js";
import { handOn } from "./lifetimes.js";
import { numberIn } from "./types.js";
import { derived, NOTHING, pointerTo, tainted, unknown, type Value } from "./value.js";

const NO_CELLS: readonly Cell[] = [];
/** Every unknown call visits the watched places, so their number is bounded. Further ones hold no exact knowledge. */
const MOST_WATCHED = 32;
const DEEPEST_PART = 3;

/** Reads a cell. A value that lost its symbol where paths met gets a new one here. */
export function load(frame: Frame, cell: Cell, expression?: Expression): Value {
  const { analysis } = frame;
  if (cell.size) return pointerTo(cell);
  let value = analysis.state.get(cell);
  if (value === NOTHING) value = unknown(F.OUTSIDE);
  const isWhole =
    cell.children !== undefined && !value.targets && !frame.isJava && !(cell.type && cell.type.pointers > 0);
  if (isWhole) return tainted(pointerTo(cell, F.AGGREGATE), value);
  if (value.flags & F.UNSET) value = readUnset(frame, cell, value, expression);
  if (!value.targets && value.low !== value.high && value.text === undefined) {
    const isUnsigned = value.low < 0 && numberIn(frame, cell)?.least === 0;
    if (isUnsigned || !value.form) {
      value = value.copy();
      if (isUnsigned) value.low = 0;
      value.form ??= { symbol: new Cell("outside", cell.name), scale: 1, shift: 0 };
      analysis.state.set(cell, value);
    }
  }
  analysis.loadedCell = cell;
  analysis.loadedValue = value;
  return value;
}

/** A type that is out of sight may be an array, whose name is no read. */
export function isScalar(frame: Frame, cell: Cell): boolean {
  return (
    (cell.type !== undefined && cell.type.pointers > 0 && cell.type.dimensions === 0) ||
    numberIn(frame, cell) !== undefined
  );
}

function readUnset(frame: Frame, cell: Cell, value: Value, expression: Expression | undefined): Value {
  if (expression && isScalar(frame, cell)) {
    frame.warn(
      "uninitialised",
      value.flags & F.SET ? "possible" : "certain",
      frame.spell(expression),
      [value.trail],
      cell.parent ? "field" : "",
    );
  }
  const set = value.flags & F.SET ? value.withFlags(0, F.UNSET) : unknown(F.RESULT);
  frame.analysis.state.set(cell, set);
  return set;
}

/** The cell that a value was just loaded from, if it was. */
export function sourceOf({ analysis }: Frame, value: Value): Cell | undefined {
  return analysis.loadedValue === value ? analysis.loadedCell : undefined;
}

/** Gives an unknown value a symbol, so that its uses on different paths are known to be of the same value. */
export function named(value: Value, { name }: Cell): Value {
  if (value.form || value.targets || value.low === value.high || value.text !== undefined || !(value.flags & F.SET))
    return value;
  const copy = value.copy();
  copy.form = { symbol: new Cell("outside", name), scale: 1, shift: 0 };
  return copy;
}

/** Gives the value as it is stored. */
export function store(frame: Frame, cell: Cell, given: Value): Value {
  const { analysis } = frame;
  const value = cell.storage === "frame" ? named(given, cell) : given;
  const original = value.flags & F.AGGREGATE ? value.targets?.[0] : undefined;
  if (original === cell) return value;
  analysis.state.clearParts(cell);
  if (original) {
    copyParts(frame, original, cell, 0);
    return value;
  }
  if (cell.parent || cell.storage !== "frame") expose(frame, value);
  if (cell.storage !== "frame" || cell.isCleanedUp) handOn(frame, value);
  else if (frame.depth === 0 && value.targets) for (const target of value.targets) target.isHeld = true;
  const kept =
    cell.storage !== "outside" || !isExactKnowledge(value) || watch(frame, cell) ? value : softened(frame, value);
  // A block's value and its state share one cell.
  const life = cell.parent || cell.storage === "frame" ? 0 : analysis.state.get(cell).flags & F.LIFE;
  analysis.state.set(cell, kept.withFlags(life, F.LIFE));
  analysis.loadedCell = cell;
  analysis.loadedValue = value;
  return value;
}

/** Once a variable's address is stored in something, unseen code may set the variable. */
export function expose(frame: Frame, { targets }: Value): void {
  const { state } = frame.analysis;
  for (const target of targets ?? NO_CELLS) {
    const value = state.get(target);
    if (target.storage === "frame" && !target.size && value.flags & (F.UNSET | F.ZERO)) disturb(frame, target);
  }
}

function copyParts(frame: Frame, from: Cell, to: Cell, depth: number): void {
  const { state } = frame.analysis;
  const value = depth === 0 ? state.get(from) : state.written(from);
  if (value && to.storage !== "frame") handOn(frame, value);
  if (value) state.set(to, value);
  if (!from.children || depth >= DEEPEST_PART) return;
  for (const [key, child] of [...from.children]) copyParts(frame, child, to.child(key), depth + 1);
}

function isExactKnowledge({ flags, low, high, text, danger, targets }: Value): boolean {
  return (
    (flags & F.ZERO) !== 0 ||
    low > -Infinity ||
    high < Infinity ||
    text !== undefined ||
    danger !== 0 ||
    targets !== undefined
  );
}

/** Returns false if the cell cannot be watched, and so must hold no exact knowledge. */
export function watch({ analysis }: Frame, cell: Cell): boolean {
  if (!cell.isWatched && analysis.watched.length < MOST_WATCHED) {
    analysis.watched.push(cell);
    cell.isWatched = true;
  }
  return cell.isWatched;
}

/** What is left of a value after unseen code may have changed it: its origin, and the tests that it passed. */
export function softened({ analysis }: Frame, value: Value): Value {
  const isFreed = targetsOf(value).some((target) => analysis.state.get(target).flags & F.FREED);
  const isVague = value.low === -Infinity && value.high === Infinity && value.text === undefined && !value.targets;
  if (value === NOTHING || (isVague && !isFreed && !(value.flags & (F.UNSET | F.ZERO | F.UNTERMINATED)))) return value;
  const soft = derived(value);
  soft.type = value.type;
  if (value.flags & (F.CONSTANT | F.UNSET | F.ZERO)) soft.flags = (soft.flags & ~F.CONSTANT) | F.RESULT;
  else soft.flags &= ~F.UNTESTED | value.flags;
  soft.flags |= value.flags & F.LIFE;
  if (value.flags & F.LIFE) soft.trail = value.trail;
  if (!isFreed && !(value.flags & F.ZERO)) soft.form = value.form;
  if (!isFreed && pointsToObjects(value)) [soft.targets, soft.low, soft.high] = [value.targets, value.low, value.high];
  return soft;
}

/** Objects keep their identity, so that what they hold is still found. A buffer may have been swapped for another. */
function pointsToObjects({ targets }: Value): boolean {
  return targets?.every(({ size }) => !size) ?? false;
}

/** Unseen code may have written to a cell and its parts. */
export function disturb(frame: Frame, cell: Cell, depth: number = 0): void {
  const { state } = frame.analysis;
  const value = depth === 0 ? state.get(cell) : state.written(cell);
  const soft = value && softened(frame, value);
  if (soft !== value) state.set(cell, soft);
  if (cell.children && depth < DEEPEST_PART)
    for (const child of cell.children.values()) disturb(frame, child, depth + 1);
}

export function disturbWatched(frame: Frame): void {
  const { state, watched } = frame.analysis;
  for (const cell of watched) {
    const value = state.written(cell);
    const soft = value && softened(frame, value);
    if (soft !== value) state.set(cell, soft);
  }
}

/** The cells that a pointer is known to reach, without making any up. */
export function targetsOf({ targets, form }: Value): readonly Cell[] {
  return targets ?? (form?.symbol.pointee ? [form.symbol.pointee] : NO_CELLS);
}

/** What a pointer points to. An unknown pointer gets a cell of its own, as untrusted as the pointer. */
export function pointeeOf(value: Value): Cell {
  const known = value.targets?.[0] ?? value.form?.symbol.pointee;
  if (known) return known;
  const cell = new Cell("outside", value.form?.symbol.name ?? "");
  cell.initial = derived(value);
  cell.initial.flags |= F.LIVE;
  if (value.form) value.form.symbol.pointee = cell;
  return cell;
}

/** A value with the origins and dangers of all that it points to. */
export function taintOf({ analysis }: Frame, value: Value): Value {
  let whole = value;
  for (const target of targetsOf(value)) whole = tainted(whole, analysis.state.get(target));
  return whole;
}

/** Adds a value's origins and dangers to what a cell holds. */
export function pollute(frame: Frame, cell: Cell, by: Value): void {
  const { state } = frame.analysis;
  const old = state.get(cell);
  const mixed = tainted(old === NOTHING ? unknown(0) : old, by);
  if (mixed !== old) state.set(cell, mixed);
}
