import type { Cell } from "./cell.js";
import {
  ALL_DANGERS,
  CONSTANT,
  FRACTIONAL,
  FREED,
  MAY_FAIL,
  NONZERO,
  ORIGINS,
  REMOTE,
  SET,
  UNSET,
  UNTESTED,
  ZERO,
} from "./flags.js";
import type { Trail } from "./trail.js";

/** `scale` times an unknown number, plus `shift`. Two of these compare when they share their symbol. */
export interface Linear {
  readonly symbol: Cell;
  readonly scale: number;
  readonly shift: number;
}

/** More targets than this say too little to be worth their cost. */
const MOST_TARGETS = 4;

/** What is known about a value. It is changed only between `copy` and its first use. */
export class Value {
  flags = 0;
  /** The harms that it can do, as bits in the order of `DANGERS`. */
  danger = 0;
  /** A number's range; a pointer's offset into its targets; or the length of the string in a buffer. */
  low: number = -Infinity;
  high: number = Infinity;
  /** For a buffer, how far from its start anything has been written. */
  filled = 0;
  /** A string's or a function's constant text. */
  text: string | undefined = undefined;
  /** The class of an object, where it is known better than its variable's. */
  type: string | undefined = undefined;
  /** The range counts in the size of this type, which is unknown. */
  unit: string | undefined = undefined;
  /** What it equals. */
  form: Linear | undefined = undefined;
  /** What a test has shown it not to exceed. */
  limit: Linear | undefined = undefined;
  targets: readonly Cell[] | undefined = undefined;
  trail: Trail | undefined = undefined;

  get isExact(): boolean {
    return this.low === this.high && !this.targets;
  }

  copy(): Value {
    const copy = new Value();
    copy.flags = this.flags;
    copy.danger = this.danger;
    copy.low = this.low;
    copy.high = this.high;
    copy.filled = this.filled;
    copy.text = this.text;
    copy.type = this.type;
    copy.unit = this.unit;
    copy.form = this.form;
    copy.limit = this.limit;
    copy.targets = this.targets;
    copy.trail = this.trail;
    return copy;
  }

  withFlags(added: number, removed: number = 0): Value {
    const flags = (this.flags & ~removed) | added;
    if (flags === this.flags) return this;
    const copy = this.copy();
    copy.flags = flags;
    return copy;
  }

  withTrail(trail: Trail | undefined): Value {
    const copy = this.copy();
    copy.trail = trail;
    return copy;
  }
}

/** What a place holds on a path where it does not exist. */
export const NOTHING: Value = new Value();

export function unknown(origin: number): Value {
  const value = new Value();
  value.flags = origin | UNTESTED | NONZERO | SET;
  return value;
}

/** A number that is known to lie in a range. */
export function between(low: number, high: number, origin: number = CONSTANT): Value {
  const value = new Value();
  value.flags = origin | SET | (low === 0 && high === 0 ? ZERO : NONZERO) | (low % 1 ? FRACTIONAL : 0);
  value.low = low;
  value.high = high;
  return value;
}

export function exactly(number: number): Value {
  return between(number, number);
}

export function textOf(text: string): Value {
  const value = new Value();
  value.flags = CONSTANT | NONZERO | SET;
  value.text = text;
  return value;
}

export function pointerTo(cell: Cell, flags: number = 0): Value {
  const value = new Value();
  value.flags = flags | NONZERO | SET;
  value.low = value.high = 0;
  value.targets = [cell];
  return value;
}

/** An unknown value made from another, with its origins and dangers. */
export function derived(from: Value, dangers: number = from.danger): Value {
  const value = unknown(from.flags & ORIGINS);
  value.danger = from.danger & dangers;
  if (value.danger) value.trail = from.trail;
  return value;
}

/** Adds another value's origins and dangers to a value. */
export function tainted(value: Value, by: Value): Value {
  const origins = by.flags & ORIGINS;
  if ((by.danger & ~value.danger) === 0 && (origins & ~value.flags) === 0) return value;
  const copy = value.copy();
  copy.flags |= origins;
  copy.danger |= by.danger;
  if (by.danger && alarmOf(by) > alarmOf(value)) copy.trail = by.trail;
  return copy;
}

/** Of two histories, the one that explains a flaw is kept. */
function alarmOf({ danger, flags }: Value): number {
  if (danger) return 2 + (danger === ALL_DANGERS ? 2 : 0) + (flags & REMOTE ? 1 : 0);
  return flags & (FREED | ZERO | UNSET | MAY_FAIL) ? 1 : 0;
}

function sameLinear(a: Linear | undefined, b: Linear | undefined): boolean {
  return a === b || (a?.symbol === b?.symbol && a?.scale === b?.scale && a?.shift === b?.shift);
}

function unite(a: readonly Cell[] | undefined, b: readonly Cell[] | undefined): readonly Cell[] | undefined {
  if (!a || !b || a === b) return a ?? b;
  const added = b.filter((cell) => !a.includes(cell));
  return added.length === 0 ? a : [...a, ...added].slice(0, MOST_TARGETS);
}

function isBlank({ flags }: Value): boolean {
  return (flags & NONZERO) === 0;
}

/** What is known where two paths meet. */
export function either(a: Value, b: Value): Value {
  if (a === b || b === NOTHING) return a;
  if (a === NOTHING) return b;
  const value = new Value();
  value.flags = a.flags | b.flags;
  value.danger = a.danger | b.danger;
  value.filled = Math.max(a.filled, b.filled);
  value.targets = unite(a.targets, b.targets);
  value.trail = alarmOf(b) > alarmOf(a) ? b.trail : (a.trail ?? b.trail);
  // A variable that is not yet set has no range to add, and null has no text or class.
  const first = a.flags & SET ? a : b;
  const second = b.flags & SET ? b : a;
  if (first.unit === second.unit) {
    value.low = Math.min(first.low, second.low);
    value.high = Math.max(first.high, second.high);
    value.unit = first.unit;
  }
  if (sameLinear(first.form, second.form)) value.form = first.form;
  if (sameLinear(first.limit, second.limit)) value.limit = first.limit;
  const one = isBlank(a) ? b : a;
  const other = isBlank(b) ? a : b;
  if (one.text === other.text) value.text = one.text;
  if (one.type === other.type) value.type = one.type;
  return value;
}
