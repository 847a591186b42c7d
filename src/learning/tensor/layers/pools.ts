import { reshape } from "../ops/blocks.js";
import { linear } from "../ops/linear.js";
import { gatherRows, range, repeatRow } from "../ops/links.js";
import type { Edges } from "../ops/messages.js";
import { inverseRoot, tanh } from "../ops/pointwise.js";
import { gate, scaleRows } from "../ops/products.js";
import { type Offsets, segmentCount, segmentSoftmax, segmentSum } from "../ops/segments.js";
import { type Parameter, type ParameterStore, uniform } from "../parameters.js";
import type { Tensor } from "../tensor.js";
import { Linear } from "./basic.js";

/** One row per graph: its nodes' states, weighted by a softmax over a learned score. */
export class AttentionPool {
  readonly score: Linear;

  constructor(store: ParameterStore, name: string, width: number) {
    // Softmax would cancel a bias.
    this.score = new Linear(store, name, width, 1, { bias: false });
  }

  apply(x: Tensor, offsets: Offsets): Tensor {
    return x.engine.tidy(() => segmentSum(scaleRows(x, segmentSoftmax(this.score.apply(x), offsets)), offsets));
  }
}

/** A batch of graphs with a state for each node. */
export interface GraphStates {
  values: Tensor;
  offsets: Offsets;
  edges: Edges;
  mask?: Tensor;
}

/** The pooling of "Graph U-Nets": keeps each graph's best-scoring nodes, in their order, gated by their scores. */
export class TopKPool {
  readonly direction: Parameter;

  constructor(
    store: ParameterStore,
    name: string,
    width: number,
    readonly ratio: number,
  ) {
    if (!(ratio > 0 && ratio <= 1)) throw new RangeError(`A top-k ratio must be above 0 and at most 1, not ${ratio}`);
    this.direction = store.add(`${name}.direction`, width, 1, uniform(1 / Math.sqrt(width)));
  }

  /** The induced subgraphs, and in `kept` the input row of each output row. */
  apply({ values, offsets, edges, mask }: GraphStates): GraphStates & { kept: number[] } {
    const projections = linear(values, this.direction);
    const decide = (): { kept: number[]; offsets: number[] } => bestRows(projections.peek(), offsets, this.ratio);
    const chosen = values.engine.tape?.choose(decide) ?? decide();
    const { kept } = chosen;
    values.engine.tape?.options.tracer?.keep(kept);
    const squaredLength = linear(reshape(this.direction, 1, this.direction.rows), this.direction);
    const scores = tanh(gate(gatherRows(projections, kept), repeatRow(inverseRoot(squaredLength, 1e-12), kept.length)));

    const newRow = new Int32Array(values.rows).fill(-1);
    for (const [at, row] of kept.entries()) newRow[row] = at;
    const induced = range(edges.from.length).filter(
      (edge) => newRow[edges.from[edge]] >= 0 && newRow[edges.to[edge]] >= 0,
    );
    const pick = (all: ArrayLike<number>): number[] => Array.from(induced, (edge) => all[edge]);
    return {
      ...chosen,
      values: scaleRows(gatherRows(values, kept), scores),
      edges: {
        from: pick(edges.from).map((row) => newRow[row]),
        to: pick(edges.to).map((row) => newRow[row]),
        types: edges.types && pick(edges.types),
        typeCount: edges.typeCount,
        weights: edges.weights && pick(edges.weights),
      },
      mask: mask && gatherRows(mask, induced),
    };
  }
}

/** The best ceil(ratio n) rows of each segment. The earlier row wins a tie. */
function bestRows(scores: ArrayLike<number>, offsets: Offsets, ratio: number): { kept: number[]; offsets: number[] } {
  const chosen = { kept: [] as number[], offsets: [0] };
  const count = segmentCount(offsets, scores.length);
  const rows = range(scores.length);
  for (let segment = 0; segment < count; segment++) {
    const ranked = rows.subarray(offsets[segment], offsets[segment + 1]).sort((a, b) => scores[b] - scores[a] || a - b);
    // The allowance keeps a product such as 0.28 * 25 from rounding up past 7.
    for (const row of ranked.subarray(0, Math.ceil(ratio * ranked.length - 1e-9)).sort()) chosen.kept.push(row);
    chosen.offsets.push(chosen.kept.length);
  }
  return chosen;
}
