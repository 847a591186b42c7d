import { LONG, type Operand, type Scalar } from "../ir/instructions.js";
import { bound } from "./assume.js";
import { ANY, intervalOf } from "./ranges.js";
import type { Run } from "./run.js";
import { rangeWith, resourceWith, type State } from "./state.js";
import { atomsOf, isReduced, rootOf, type Term } from "./terms.js";

export interface Counter {
  readonly step: number;
  readonly type: Scalar;
  /** It is only added to, as a total is and a parsed number is not. */
  readonly isTotal?: boolean;
  /** Each update adds a positive constant. */
  readonly isRising?: boolean;
}

/** A total of numbers this small stays near the size of their input, which is taken to be at most this. */
const SMALL_TERM = 2 ** 16;
const LARGEST_TOTAL = 2 ** 25;

function isAddedTo(register: number, value: Operand): boolean {
  if (value.op === "convert") return isAddedTo(register, value.operand);
  return value.op === "+" ? isAddedTo(register, value.left) : value.op === "register" && value.register === register;
}

/** A pointer's step counts elements, and its term counts bytes. */
export function strideOf(value: Operand): number {
  return value.op === "element" ? (value.stride ?? 1) : 1;
}

/** By slot: the registers that a loop updates from themselves. */
export function countersOf({ flow, procedure }: Run, head: number, end: number): Map<number, Counter> {
  const counters = new Map<number, Counter>();
  for (let place = head; place <= end; place++) {
    for (const instruction of procedure.blocks[flow.order[place]].instructions) {
      if (instruction.op !== "set" || instruction.step === undefined) continue;
      const slot = flow.slots[instruction.to];
      const other = counters.get(slot)?.step;
      // Several updates may move it by any amount.
      const step = other === undefined ? instruction.step * strideOf(instruction.value) : Number.NaN;
      const isTotal = isAddedTo(instruction.to, instruction.value) && counters.get(slot)?.isTotal !== false;
      const isRising = instruction.step > 0 && counters.get(slot)?.isRising !== false;
      counters.set(slot, { step, type: procedure.registers[instruction.to].type, isTotal, isRising });
    }
  }
  return counters;
}

/** Makes a path that has been round a loop stand for any number of further turns. */
export function widen(
  run: Run,
  state: State,
  counters: ReadonlyMap<number, Counter>,
  stepped: ReadonlyMap<Term, number>,
): void {
  for (const [slot, counter] of counters) {
    const value = state.registers[slot];
    if (value) state.registers[slot] = widened(run, state, `slot ${slot}`, value, counter);
  }
  for (const [address, step] of stepped) {
    const value = state.cells.get(address);
    if (value) state.cells.set(address, widened(run, state, `cell ${address.id}`, value, { step, type: value.type }));
  }
  // Unlinking a list's head changes it through other pointers, which are not known to be the same.
  const held = new Set(state.registers.map((value) => value && rootOf(value)));
  for (const [term, resource] of state.resources) {
    if (
      resource.status === "released" &&
      term.kind === "load" &&
      !held.has(term) &&
      resource.kind !== "lock" &&
      state.resources.get(rootOf(term.left as Term))?.status !== "released"
    ) {
      state.resources.set(term, resourceWith(resource, { status: "escaped", isDropped: true }));
    }
  }
}

function widened(run: Run, state: State, key: string, value: Term, { step, type, isTotal, isRising }: Counter): Term {
  const { terms } = run;
  if (value.kind === "undefined" || type.kind === "float") return value;
  if (!Number.isNaN(step) && step !== 0) {
    const turns = run.symbol(key, LONG);
    turns.least = 0;
    turns.step = 1;
    const moved = terms.times(turns, step);
    return type.kind === "pointer" || value.isPointer ? terms.moved(value, moved) : terms.add(value, moved);
  }
  if (type.kind === "pointer" || value.isPointer) {
    return value.base ? terms.moved(value.base, run.symbol(key, LONG)) : value;
  }
  // The second turn shows what is done with a length that was more than was written.
  if (atomsOf(value).some(({ origin }) => origin?.failure === "excess")) return value;
  const isOutside = value.taint !== undefined || value.isOpen;
  const any = run.symbol(key, type, isOutside && value.kind === "operation" ? value : undefined);
  // What a loop adds up from outside data may grow, but is not known to turn negative.
  if (any.taint) state.ranges.set(any, rangeWith(ANY, { isFloored: true }));
  if (any.taint && isTotal && intervalOf(state, value).most <= SMALL_TERM)
    bound(terms, state, any, -Infinity, LARGEST_TOTAL);
  if (isRising && type.bits >= 32) bound(terms, state, any, intervalOf(state, value).least, Infinity);
  // What each turn ends by masking stays within the mask.
  if (isReduced(value) && value.right?.kind === "number")
    bound(terms, state, any, -Infinity, intervalOf(state, value).most);
  // The test at the foot of a `do` loop holds at the start of every later turn.
  if (state.ranges.get(value.core)?.mostTest?.isLoop)
    bound(terms, state, any, -Infinity, intervalOf(state, value).most);
  return any;
}
