import { recorded } from "../tape.js";
import type { Tensor } from "../tensor.js";
import { subtract } from "./blocks.js";
import { gatherRows, Links, propagate, range } from "./links.js";
import { windowMax, windowsOf } from "./maximum.js";
import { exp } from "./pointwise.js";

/** Splits rows into runs, such as a batch's graphs: segment s is rows offsets[s] up to offsets[s + 1]. */
export type Offsets = ArrayLike<number>;

/** The number of segments, once they are known to cover exactly `rows` rows in order. */
export function segmentCount(offsets: Offsets, rows: number): number {
  const count = offsets.length - 1;
  let valid = offsets[0] === 0 && offsets[count] === rows;
  for (let at = 1; valid && at <= count; at++) valid = Number.isInteger(offsets[at]) && offsets[at] >= offsets[at - 1];
  if (!valid) throw new RangeError(`Segment offsets must rise from 0 to the number of rows, ${rows}`);
  return count;
}

/** Each row's segment. */
export function segmentIds(offsets: Offsets, rows: number = offsets[offsets.length - 1]): Int32Array {
  const count = segmentCount(offsets, rows);
  const ids = new Int32Array(rows);
  for (let segment = 0; segment < count; segment++) {
    for (let row = offsets[segment]; row < offsets[segment + 1]; row++) ids[row] = segment;
  }
  return ids;
}

export interface Bags {
  /** Bag b holds ids[offsets[b]] up to ids[offsets[b + 1]]. */
  ids: ArrayLike<number>;
  offsets: Offsets;
  weights?: ArrayLike<number>;
}

/** One row per bag: the sum of its rows of `table`, each times its weight if there are weights. */
export function embeddingBag(table: Tensor, { ids, offsets, weights }: Bags): Tensor {
  const targets = segmentIds(offsets, ids.length);
  const list = { inputRows: table.rows, outputRows: offsets.length - 1, sources: ids, targets, weights };
  return propagate(table, new Links(table.engine, list));
}

export function segmentSum(x: Tensor, offsets: Offsets): Tensor {
  return embeddingBag(x, { ids: range(x.rows), offsets });
}

/** An empty segment gives zeros, here and in the other reductions. */
export function segmentMean(x: Tensor, offsets: Offsets): Tensor {
  const weights = new Float32Array(x.rows);
  for (let id = segmentCount(offsets, x.rows); id > 0; id--) {
    weights.fill(1 / (offsets[id] - offsets[id - 1]), offsets[id - 1], offsets[id]);
  }
  return embeddingBag(x, { ids: range(x.rows), offsets, weights });
}

export function segmentMax(x: Tensor, offsets: Offsets): Tensor {
  segmentCount(offsets, x.rows);
  return windowMax(x, windowsOf(offsets));
}

/** The logarithm of exp's mean slope between two points. */
function logChord(a: number, b: number): number {
  const gap = Math.abs(a - b);
  return gap === 0 ? a : Math.max(a, b) + Math.log(-Math.expm1(-gap) / gap);
}

/**
 * log(sum(exp(x))) down each column of each segment.
 *
 * It equals the softmax-weighted sum of x plus the weights' entropy. LRP freezes the weights, as in attention, so the
 * entropy absorbs relevance as a bias does. DeepLIFT chains the chords of exp and log.
 */
export function segmentLogSumExp(x: Tensor, offsets: Offsets): Tensor {
  const width = x.columns;
  const y = x.engine.zeros(segmentCount(offsets, x.rows), width);
  const [inputs, outputs] = [x.peek(), y.view()];
  const firstOf = (out: number): number => offsets[Math.floor(out / width)] * width + (out % width);
  const endOf = (out: number): number => offsets[Math.floor(out / width) + 1] * width;
  for (let out = 0; out < y.size; out++) {
    const [first, end] = [firstOf(out), endOf(out)];
    if (first >= end) continue;
    let largest = Number.NEGATIVE_INFINITY;
    let sum = 0;
    for (let at = first; at < end; at += width) largest = Math.max(largest, inputs[at]);
    for (let at = first; at < end; at += width) sum += Math.exp(inputs[at] - largest);
    outputs[out] = largest + Math.log(sum);
  }
  x.engine.tape?.describe(y, {
    inputs: [x],
    linksFrom: () => ({ inputRows: x.rows, outputRows: y.rows, sources: range(x.rows), targets: segmentIds(offsets) }),
    reduce: segmentLogSumExp,
  });

  return recorded(y, [x], (dy, tape) => {
    const [dx, upstream] = [tape.sink(x).view(), dy.peek()];
    const baseInputs = tape.rule === "deeplift" ? tape.referenceOf(x).peek() : inputs;
    const baseOutputs = tape.rule === "deeplift" ? tape.referenceOf(y).peek() : outputs;
    for (let out = 0; out < y.size; out++) {
      const total = logChord(outputs[out], baseOutputs[out]);
      for (let at = firstOf(out), end = endOf(out); at < end; at += width) {
        dx[at] += upstream[out] * Math.exp(logChord(inputs[at], baseInputs[at]) - total);
      }
    }
  });
}

/** Softmax down each column of each segment. Use it as a gate: LRP has no useful rule for it as a signal. */
export function segmentSoftmax(x: Tensor, offsets: Offsets): Tensor {
  return exp(subtract(x, gatherRows(segmentLogSumExp(x, offsets), segmentIds(offsets))));
}
