import { batchOf, runsOf } from "../features/batch.js";
import { type Encoded, NO_STATEMENT } from "../features/encoded.js";
import { type Engine, logistic } from "../tensor/index.js";
import type { Network } from "./detector.js";

export interface Assessment {
  /** From 0 to 1. It ranks functions, and is not a probability. */
  readonly score: number;
  /** Each statement's share of the score, by its id in the graph. They sum to 1. Absent if the network gives none. */
  readonly weights?: Float32Array;
  /** The logits that the weights come from, by encoded node. */
  readonly nodeLogits?: Float32Array;
}

/** Enough to keep the kernels busy, and few enough to stay in the processor's cache. */
const NODES_PER_BATCH = 1024;

export function assessEncoded(engine: Engine, network: Network, functions: readonly Encoded[]): Assessment[] {
  const most = engine.nodesPerPass(NODES_PER_BATCH);
  return runsOf(functions, ({ statementOf }) => statementOf.length, most).flatMap((run) =>
    engine.scope(() => {
      const batch = batchOf(run);
      const output = network.forward(batch, network.embed(batch));
      const [logits, nodeLogits] = [output.logits.peek(), output.nodeLogits?.peek()];
      return run.map((encoded, index) => {
        const own = nodeLogits?.slice(batch.offsets[index], batch.offsets[index + 1]);
        return { score: logistic(logits[index]), weights: own && sharesOf(encoded, own), nodeLogits: own };
      });
    }),
  );
}

/** The softmax of the statements' logits, which is each one's share of their soft maximum. */
export function sharesOf({ statementOf }: Encoded, logits: Float32Array): Float32Array {
  let largest = Number.NEGATIVE_INFINITY;
  for (let node = 0; node < logits.length; node++) {
    if (statementOf[node] !== NO_STATEMENT) largest = Math.max(largest, logits[node]);
  }
  const shares = new Float32Array(logits.length);
  let total = 0;
  for (let node = 0; node < logits.length; node++) {
    if (statementOf[node] === NO_STATEMENT) continue;
    const share = Math.exp(logits[node] - largest);
    shares[statementOf[node]] += share;
    total += share;
  }
  if (total !== 0) for (let node = 0; node < shares.length; node++) shares[node] /= total;
  return shares;
}
