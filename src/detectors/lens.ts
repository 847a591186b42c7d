import type { Batch } from "../features/batch.js";
import { NO_STATEMENT } from "../features/encoded.js";
import { EDGE_TYPES, statementGraph } from "../features/statement-graph.js";
import { UNKNOWN, type Vocabulary } from "../features/vocabulary.js";
import {
  add,
  type Bags,
  concatColumns,
  concatRows,
  dropout,
  type Edges,
  Embedding,
  GatedGraph,
  gatherRows,
  Linear,
  meanWeights,
  messageLinks,
  type ParameterStore,
  relu,
  segmentLogSumExp,
  type Tensor,
} from "../tensor/index.js";
import type { Detector, Network, Output } from "./detector.js";
import { real, type TrainingSettings, trainingSettings, whole } from "./settings.js";

export type LensSettings = TrainingSettings & {
  readonly width: number;
  readonly steps: number;
  readonly dropout: number;
  readonly termDropout: number;
  readonly patchLoss: number;
  readonly pairLoss: number;
};

const KINDS = Object.keys(EDGE_TYPES).length;

/** A gated graph network that scores each statement, and a function by the soft maximum of its statements. */
export const lens: Detector<LensSettings> = {
  name: "lens",
  settings: {
    width: whole(32, 1, 1024, "the width of a node's state"),
    steps: whole(3, 0, 32, "rounds of message passing"),
    dropout: real(0.2, 0, 0.95, "the share of units dropped in training"),
    termDropout: real(0.2, 0, 0.95, "the share of terms dropped in training"),
    patchLoss: real(0.5, 0, 100, "the weight of the loss on patch statements"),
    pairLoss: real(0.5, 0, 100, "the weight of the loss that ranks a function above its fix"),
    ...trainingSettings({
      epochs: 12,
      patience: 4,
      batch: 32,
      rate: 3e-3,
      rateDecay: 0.85,
      weightDecay: 0.1,
      clipNorm: 5,
      maxNodes: 600,
      minCount: 12,
    }),
  },
  twin: ({ seed, width, steps }) => ({ seed: seed + 1, width: Math.round(width * 1.28), steps: steps + 1 }),
  encoder: () => statementGraph,
  build: (store, settings, vocabulary) => new LensNetwork(store, settings, vocabulary),
};

class LensNetwork implements Network {
  private readonly embedding: Embedding;
  private readonly gated: GatedGraph;
  private readonly hidden: Linear;
  private readonly head: Linear;

  constructor(
    store: ParameterStore,
    private readonly settings: LensSettings,
    private readonly vocabulary: Vocabulary,
  ) {
    const { width, steps } = settings;
    this.embedding = new Embedding(store, "terms", vocabulary.size, width, 0.03);
    this.gated = new GatedGraph(store, "gated", { width, steps, edgeTypes: 2 * KINDS });
    this.hidden = new Linear(store, "hidden", 2 * width, width);
    this.head = new Linear(store, "head", width, 1);
  }

  embed(batch: Batch): Tensor {
    return this.embedding.bag(this.bagsOf(batch));
  }

  forward(batch: Batch, features: Tensor, mask?: Tensor): Output {
    const { engine } = features;
    const edges = bothWays(batch);
    const links = messageLinks(engine, batch.nodes, { ...edges, weights: meanWeights(batch.nodes, edges) });
    const own = dropout(features, this.settings.dropout);
    const states = this.gated.apply(own, links, mask && concatRows([mask, mask]));
    const hidden = relu(this.hidden.apply(dropout(concatColumns([states, own]), this.settings.dropout)));
    const nodeLogits = this.head.apply(hidden);

    const { rows, offsets } = pooledNodes(batch);
    // Less the log of their number, so that a function gains nothing from length alone.
    const counts = batch.functions.map((_, index) => -Math.log(offsets[index + 1] - offsets[index]));
    const logits = add(
      segmentLogSumExp(gatherRows(nodeLogits, rows), offsets),
      engine.tensor(counts.length, 1, counts),
    );
    return { logits, states, nodeLogits };
  }

  /** Each node's known terms, scaled so that a long statement is no louder than a short one. */
  private bagsOf(batch: Batch): Bags {
    const random = this.embedding.table.engine.tape?.options.random;
    const ids = new Int32Array(batch.functions.reduce((sum, { terms }) => sum + terms.length, 0));
    const weights = new Float32Array(ids.length);
    const offsets = new Int32Array(batch.nodes + 1);
    const kept = random ? 1 - this.settings.termDropout : 1;
    let count = 0;
    let node = 0;
    for (const { terms, termOffsets } of batch.functions) {
      for (let own = 1; own < termOffsets.length; own++) {
        let known = 0;
        for (let at = termOffsets[own - 1]; at < termOffsets[own]; at++) {
          const id = this.vocabulary.idOf(terms[at]);
          if (id === UNKNOWN) continue;
          known++;
          if (!random || random.next() < kept) ids[count++] = id;
        }
        const weight = 1 / (kept * Math.sqrt(known));
        for (let at = offsets[node]; at < count; at++) weights[at] = weight;
        offsets[++node] = count;
      }
    }
    return { ids: ids.subarray(0, count), weights: weights.subarray(0, count), offsets };
  }
}

/** Every edge, then every edge reversed and given a type of its own. */
function bothWays({ from, to, types }: Batch): Edges {
  const twice = (first: Int32Array, second: Int32Array): Int32Array => {
    const joined = new Int32Array(2 * first.length);
    joined.set(first);
    joined.set(second, first.length);
    return joined;
  };
  const reversed = types.map((type) => type + KINDS);
  return { from: twice(from, to), to: twice(to, from), types: twice(types, reversed), typeCount: 2 * KINDS };
}

/** Each function's statements. An empty function has only its entry to be scored by. */
function pooledNodes(batch: Batch): { rows: number[]; offsets: number[] } {
  const rows: number[] = [];
  const offsets = [0];
  for (const [index, { statementOf }] of batch.functions.entries()) {
    const first = batch.offsets[index];
    for (let node = 0; node < statementOf.length; node++) {
      if (statementOf[node] !== NO_STATEMENT) rows.push(first + node);
    }
    if (rows.length === offsets[index]) rows.push(first);
    offsets.push(rows.length);
  }
  return { rows, offsets };
}
