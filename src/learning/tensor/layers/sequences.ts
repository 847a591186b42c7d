import { concatRows, sliceRows } from "../ops/blocks.js";
import { gatherRows, range } from "../ops/links.js";
import { type Offsets, segmentCount } from "../ops/segments.js";
import type { Tensor } from "../tensor.js";
import type { Cell } from "./cells.js";

export interface SequenceStates {
  /** One row per sequence: the output after its own last element, or zeros if it has none. */
  final: Tensor;
  /** One row per row of the input: the output just after reading it. */
  outputs: Tensor;
}

/** Runs a cell from a zero state along each segment of x's rows, or with `reverse` from its end. Nothing is padded. */
export function runSequences(
  cell: Cell,
  x: Tensor,
  offsets: Offsets,
  { reverse = false }: { reverse?: boolean } = {},
): SequenceStates {
  const { engine } = x;
  const count = segmentCount(offsets, x.rows);
  const lengthOf = (sequence: number): number => offsets[sequence + 1] - offsets[sequence];
  // Longest first, so that the sequences still running are always the leading rows of the state.
  let running = range(count).sort((a, b) => lengthOf(b) - lengthOf(a) || a - b);
  let state = Array.from({ length: cell.parts }, () => engine.zeros(count, cell.width));

  // Every step's output is stacked under one row of zeros, which is where an empty sequence ends.
  const stack = [engine.zeros(1, cell.width)];
  const finalPlaces = new Int32Array(count);
  const outputPlaces = new Int32Array(x.rows);
  for (let time = 0, place = 1; place <= x.rows; time++) {
    running = running.filter((sequence) => lengthOf(sequence) > time);
    const rows = running.map((sequence) => (reverse ? offsets[sequence + 1] - 1 - time : offsets[sequence] + time));
    const before = state.map((part) => (part.rows === rows.length ? part : sliceRows(part, 0, rows.length)));
    state = advance(cell, x, rows, before);
    stack.push(state[0]);
    for (let at = 0; at < rows.length; at++, place++) {
      outputPlaces[rows[at]] = place;
      finalPlaces[running[at]] = place;
    }
  }
  const stacked = concatRows(stack);
  return { final: gatherRows(stacked, finalPlaces), outputs: gatherRows(stacked, outputPlaces) };
}

function advance(cell: Cell, x: Tensor, rows: Int32Array, state: readonly Tensor[]): Tensor[] {
  const step = (): Tensor[] => cell.step(gatherRows(x, rows), state);
  if (x.engine.tape) return step();
  // With no tape, only the new state need outlive the step.
  const joined = x.engine.tidy(() => concatRows(step()));
  return state.map((_, part) => sliceRows(joined, part * rows.length, (part + 1) * rows.length));
}
