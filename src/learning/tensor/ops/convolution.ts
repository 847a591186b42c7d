// Sliding windows along each segment's rows. None crosses into another segment, and a segment shorter than the
// window still gives one row, so the result is the same in any batch.
import type { Tensor } from "../tensor.js";
import { linear } from "./linear.js";
import { Links, propagate } from "./links.js";
import { windowMax } from "./maximum.js";
import { type Offsets, segmentCount } from "./segments.js";

/** Rows, and how they divide into segments. */
export interface Segmented {
  values: Tensor;
  offsets: Offsets;
}

function slide(
  { values, offsets }: Segmented,
  size: number,
  stride: number,
): { starts: number[]; ends: number[]; offsets: number[] } {
  if (![size, stride].every((count) => Number.isInteger(count) && count > 0)) {
    throw new RangeError(`A window's size and stride must be positive integers, not ${size} and ${stride}`);
  }
  const windows = { starts: [] as number[], ends: [] as number[], offsets: [0] };
  const count = segmentCount(offsets, values.rows);
  for (let segment = 0; segment < count; segment++) {
    const [first, end] = [offsets[segment], offsets[segment + 1]];
    for (let start = first; start === first || start + size <= end; start += stride) {
      windows.starts.push(start);
      windows.ends.push(Math.min(start + size, end));
    }
    windows.offsets.push(windows.starts.length);
  }
  return windows;
}

/** `weight` stacks one channels x outputs matrix for each place in the window. Short segments are padded with zeros. */
export function convolve(input: Segmented, weight: Tensor, bias?: Tensor): Segmented {
  const x = input.values;
  const size = weight.rows / x.columns;
  const { starts, ends, offsets } = slide(input, size, 1);
  const list = { sources: [] as number[], targets: [] as number[], slots: [] as number[] };
  for (const [window, start] of starts.entries()) {
    for (let row = start; row < ends[window]; row++) {
      list.sources.push(row);
      list.targets.push(window);
      list.slots.push(row - start);
    }
  }
  const links = new Links(x.engine, { ...list, inputRows: x.rows, outputRows: starts.length, slotCount: size });
  return { values: linear(propagate(x, links), weight, bias), offsets };
}

export function maxPool(input: Segmented, size: number, stride: number): Segmented {
  const windows = slide(input, size, stride);
  return { values: windowMax(input.values, windows), offsets: windows.offsets };
}
