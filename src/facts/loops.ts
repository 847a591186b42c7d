import type { Expression, Variable } from "../code/source/syntax.js";
import type { Cell } from "./cell.js";
import { CONSTANT, FREED, LOOPED, NO_LOWER, NO_UPPER, NONZERO, RESULT, SET, UNSET, ZERO } from "./flags.js";
import type { Frame } from "./frame.js";
import { handOn } from "./lifetimes.js";
import { targetsOf } from "./memory.js";
import type { State } from "./state.js";
import { derived, NOTHING, type Value } from "./value.js";

export function enterLoop(frame: Frame, state: State, assigned: ReadonlySet<Variable>): void {
  for (const variable of assigned) {
    const cell = frame.cells.get(variable);
    const value = cell && state.written(cell);
    if (cell && value) state.set(cell, value.withFlags(LOOPED));
  }
}

/** Turns the state after some turns of a loop into one that stands for any later turn. */
export function widen(frame: Frame, before: State, state: State, assigned: ReadonlySet<Variable>): void {
  const changed = new Set<Cell>(state.differences(before));
  const named = new Set<Cell | undefined>();
  for (const variable of assigned) named.add(frame.cells.get(variable));
  for (const cell of named) if (cell) changed.add(cell);
  for (const cell of changed) {
    const [old, now] = [before.get(cell), state.get(cell)];
    if (old === NOTHING || now === NOTHING) continue;
    if (named.has(cell) || now.low < old.low || now.high > old.high) state.set(cell, widened(old, now));
  }
}

/** A bound is kept only on the side that the value moves away from. */
function widened(old: Value, now: Value): Value {
  const value = now.copy();
  const rises = now.low >= old.low && (now.high > old.high || now.low > old.low || isShifted(old, now, 1));
  const falls = !rises && now.high <= old.high && (now.low < old.low || now.high < old.high || isShifted(old, now, -1));
  if (!rises) value.low = -Infinity;
  if (!falls) value.high = Infinity;
  value.flags |= LOOPED | NONZERO | (falls ? 0 : NO_UPPER) | (rises ? 0 : NO_LOWER);
  value.limit = falls ? now.form : undefined;
  value.form = now.targets || !now.form || now.form.shift === 0 ? now.form : undefined;
  value.text = undefined;
  return value;
}

function isShifted(old: Value, now: Value, direction: number): boolean {
  return !!old.form && old.form.symbol === now.form?.symbol && Math.sign(now.form.shift - old.form.shift) === direction;
}

/** Text that was not understood, or a macro, may have assigned any variable that it names. */
export function forgetNamed(frame: Frame, expressions: readonly Expression[]): void {
  const { state } = frame.analysis;
  for (const expression of expressions) {
    const name = expression.kind === "unary" && expression.operator === "&" ? expression.operand : expression;
    if (name.kind !== "name" || !name.variable) continue;
    const cell = frame.cellOf(name.variable);
    const value = state.get(cell);
    handOn(frame, value);
    // What is already unknown keeps the tests that it has passed.
    const isFreed = targetsOf(value).some((target) => state.get(target).flags & FREED);
    if (!(value.flags & (UNSET | ZERO | CONSTANT)) && !value.targets && value.flags & SET && !isFreed) continue;
    state.set(cell, derived(value).withFlags(RESULT, CONSTANT));
    state.clearParts(cell);
  }
}
