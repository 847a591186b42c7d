import { batchOf, runsOf } from "../features/batch.js";
import type { Embedded } from "./embedded.js";

/** What each node's features are multiplied by in one copy of a function. */
export type Scaling = (node: number) => number;

/** One function's copies with their features, as many at a time as a pass takes. */
export function* scaledCopies(
  { batch, columns, values }: Embedded,
  scalings: readonly Scaling[],
  nodesPerPass: number,
): Generator<Embedded> {
  for (const run of runsOf(scalings, () => batch.nodes, nodesPerPass)) {
    const scaled = new Float32Array(run.length * values.length);
    for (const [copy, scaleOf] of run.entries()) {
      for (let node = 0, at = 0; node < batch.nodes; node++) {
        for (const scale = scaleOf(node); at < (node + 1) * columns; at++)
          scaled[copy * values.length + at] = scale * values[at];
      }
    }
    yield { batch: batchOf(run.map(() => batch.functions[0])), columns, values: scaled };
  }
}
