import type { NetworkModel } from "../detectors/model.js";
import { type Batch, batchOf } from "../features/batch.js";
import type { Encoded } from "../features/encoded.js";
import type { Engine, Tensor } from "../tensor/index.js";

/** Enough to keep the kernels busy, and few enough to stay in the processor's cache. */
const NODES_PER_PASS = 512;

export function nodesPerPass({ engine }: NetworkModel): number {
  return engine.nodesPerPass(NODES_PER_PASS);
}

/** A batch with its node features, which many passes can then share. */
export interface Embedded {
  readonly batch: Batch;
  readonly columns: number;
  readonly values: Float32Array;
}

export function embed({ engine, network }: NetworkModel, functions: readonly Encoded[]): Embedded {
  const batch = batchOf(functions);
  return engine.scope(() => {
    const features = network.embed(batch);
    return { batch, columns: features.columns, values: features.read() };
  });
}

export function featuresOf(engine: Engine, { batch, columns, values }: Embedded): Tensor {
  return engine.tensor(batch.nodes, columns, values);
}

export function sumRows(values: Float32Array, columns: number): Float32Array {
  const sums = new Float32Array(values.length / columns);
  for (let row = 0; row < sums.length; row++) {
    let sum = 0;
    for (let at = row * columns; at < (row + 1) * columns; at++) sum += values[at];
    sums[row] = sum;
  }
  return sums;
}

/** Cuts values that follow a batch's edges into one view for each function. */
export function splitByEdges(values: Float32Array, { functions }: Batch): Float32Array[] {
  let end = 0;
  return functions.map(({ from }) => {
    end += from.length;
    return values.subarray(end - from.length, end);
  });
}
