import type { Tensor } from "./tensor.js";

export interface LinkList {
  inputRows: number;
  outputRows: number;
  /** Link i adds weights[i] (1 by default) times input row sources[i] to output row targets[i]. */
  sources: ArrayLike<number>;
  targets: ArrayLike<number>;
  weights?: ArrayLike<number>;
  /** An output row may be several input rows wide, and then link i adds to part number slots[i] of it. */
  slotCount?: number;
  slots?: ArrayLike<number>;
}

/** Each row of the result comes from the same row of each input, so `apply` works on any choice of rows. */
export interface RowMap {
  readonly inputs: readonly Tensor[];
  apply(...inputs: Tensor[]): Tensor;
}

/** Each row of the result is the sum of the rows that are linked to it, or `reduce` of them as one segment. */
export interface RowMix {
  readonly inputs: readonly Tensor[];
  linksFrom(input: number): LinkList;
  reduce?(rows: Tensor, offsets: Int32Array): Tensor;
}

/** Which rows of its inputs an operation reads, so that some of its rows can be made again without the others. */
export type RowForm = RowMap | RowMix;
