import type { Batch } from "../features/batch.js";
import { dependenceGraph, type Sliced, sliceGraphs } from "../features/dependence-graphs.js";
import type { Vocabulary } from "../features/vocabulary.js";
import {
  AttentionPool,
  add,
  dropout,
  Gcn,
  type GraphStates,
  gcnLinks,
  Linear,
  Lstm,
  type ParameterStore,
  runSequences,
  segmentMax,
  type Tensor,
  TopKPool,
} from "../tensor/index.js";
import type { Detector, Network, Output } from "./detector.js";
import { addOffset, marginOf, outputsOf } from "./parts/margin.js";
import { Perceptron } from "./parts/perceptron.js";
import {
  ACTIVATIONS,
  dropoutSetting,
  hiddenSetting,
  type PublishedSettings,
  publishedSettings,
  scaled,
} from "./parts/settings.js";
import { Words } from "./parts/words.js";
import { flag, real, whole } from "./settings.js";

export type DeepwukongSettings = PublishedSettings & {
  readonly hidden: number;
  readonly dropout: number;
  readonly blocks: number;
  readonly poolRatio: number;
  readonly slices: boolean;
};

export interface SlicedOutput extends Output {
  /** One row for each slice of each function. A function's logit is the largest of its slices'. */
  readonly sliceLogits: Tensor;
}

/** A Bi-LSTM over each statement, blocks of convolution and top-k pooling, and the sum of their attention readouts. */
export const deepwukong: Detector<DeepwukongSettings, Sliced> = {
  name: "deepwukong",
  settings: {
    hidden: hiddenSetting(400),
    dropout: dropoutSetting(0.3),
    blocks: whole(3, 1, 32, "blocks of convolution and pooling"),
    poolRatio: real(0.8, 0.01, 1, "the share of nodes that each block keeps"),
    slices: flag(false, "score a function's slices, and not its whole graph"),
    ...publishedSettings({ batch: 64, rate: 2e-3, epochs: 50, rateDecay: 0.95, clipNorm: 5 }),
  },
  twin: ({ batch, width, hidden }) => ({
    batch: scaled(batch, 64, 32),
    width: scaled(width, 200, 256),
    hidden: Math.max(2, scaled(hidden, 400, 256)),
    dropout: 0.5,
    classifier: "sigmoid",
  }),
  encoder: ({ slices }) => (slices ? sliceGraphs : dependenceGraph),
  encoders: [dependenceGraph, sliceGraphs],
  build: (store, settings, vocabulary) => new DeepwukongNetwork(store, settings, vocabulary),
};

class DeepwukongNetwork implements Network<Sliced> {
  private readonly words: Words;
  private readonly forwards: Lstm;
  private readonly backwards: Lstm;
  private readonly blocks: readonly { readonly convolution: Gcn; readonly pool: TopKPool }[];
  private readonly readout: AttentionPool;
  private readonly layers: Perceptron;
  private readonly head: Linear;
  private readonly offset: Tensor;

  constructor(
    store: ParameterStore,
    private readonly settings: DeepwukongSettings,
    vocabulary: Vocabulary,
  ) {
    const { width, embedding, hidden } = settings;
    this.words = new Words(store, vocabulary, embedding);
    this.forwards = new Lstm(store, "forwards", embedding, width);
    this.backwards = new Lstm(store, "backwards", embedding, width);
    this.blocks = Array.from({ length: settings.blocks }, (_, block) => ({
      convolution: new Gcn(store, `convolution${block}`, width, width, { rectified: true }),
      pool: new TopKPool(store, `pool${block}`, width, settings.poolRatio),
    }));
    this.readout = new AttentionPool(store, "readout", width);
    this.layers = new Perceptron(store, "layer", [width, hidden, hidden], settings);
    this.head = new Linear(store, "head", hidden, outputsOf(settings));
    this.offset = addOffset(store);
  }

  embed({ functions }: Batch<Sliced>): Tensor {
    const { words } = this;
    const statements = functions.flatMap(({ terms, termOffsets, statementOf }) =>
      Array.from(statementOf, (_, node) => words.idsOf(terms, termOffsets[node], termOffsets[node + 1])),
    );
    return words.encodeEach(statements, (distinct) => {
      const { vectors, offsets } = words.sentences(distinct);
      const ahead = runSequences(this.forwards, vectors, offsets);
      return add(ahead.final, runSequences(this.backwards, vectors, offsets, { reverse: true }).final);
    });
  }

  /** `states` come from the first block's convolution, which is the only one that sees every node. */
  forward(batch: Batch<Sliced>, features: Tensor, mask?: Tensor): SlicedOutput {
    const activate = ACTIVATIONS[this.settings.activation];
    const { offsets, firstSlices } = slicesOf(batch);
    const edges = { from: batch.from, to: batch.to };
    let graph: GraphStates = { values: dropout(features, this.settings.dropout), offsets, edges, mask };
    const [states, readouts]: Tensor[][] = [[], []];
    for (const { convolution, pool } of this.blocks) {
      const links = gcnLinks(features.engine, graph.values.rows, graph.edges);
      const values = activate(convolution.apply(graph.values, links, graph.mask));
      graph = pool.apply({ ...graph, values });
      states.push(values);
      readouts.push(this.readout.apply(graph.values, graph.offsets));
    }
    const hidden = this.layers.apply(readouts.reduce((sum, readout) => add(sum, readout)));
    const sliceLogits = marginOf(this.head.apply(hidden), this.offset);
    const logits = offsets.length > firstSlices.length ? segmentMax(sliceLogits, firstSlices) : sliceLogits;
    return { logits, states: states[0], sliceLogits };
  }
}

/** Divides the batch's nodes into slices, and its slices into functions. */
function slicesOf(batch: Batch<Sliced>): { offsets: number[]; firstSlices: number[] } {
  const [offsets, firstSlices] = [[0], [0]];
  for (const [index, { sliceOffsets }] of batch.functions.entries()) {
    for (const end of sliceOffsets.subarray(1)) offsets.push(batch.offsets[index] + end);
    firstSlices.push(offsets.length - 1);
  }
  return { offsets, firstSlices };
}
