import type { Batch } from "../features/batch.js";
import { DEPENDENCE_EDGES } from "../features/dependence-graphs.js";
import { type StatementViews, statementViews } from "../features/statement-views.js";
import type { Vocabulary } from "../features/vocabulary.js";
import {
  concatColumns,
  dropout,
  Gcn,
  Gru,
  gatherRows,
  gcnLinks,
  Linear,
  messageRound,
  type ParameterStore,
  reshape,
  runSequences,
  scale,
  scaleRows,
  segmentMax,
  segmentSoftmax,
  splitColumns,
  type Tensor,
  TreeLstm,
} from "../tensor/index.js";
import type { Detector, Network, Output } from "./detector.js";
import { addOffset, marginOf, outputsOf } from "./parts/margin.js";
import { ACTIVATIONS, dropoutSetting, type PublishedSettings, publishedSettings, scaled } from "./parts/settings.js";
import { Words } from "./parts/words.js";

export type IvdetectSettings = PublishedSettings & { readonly dropout: number };

const OWN_VIEWS = 3;
const VIEWS = 5;
/** The most statements in one context. */
const MOST_CONTEXT = 8;

/** Five views of each statement, joined by an attention Bi-GRU, then convolutions on the dependence graph. */
export const ivdetect: Detector<IvdetectSettings, StatementViews> = {
  name: "ivdetect",
  settings: {
    dropout: dropoutSetting(0.3),
    ...publishedSettings({ batch: 8, rate: 1e-4, embedding: 128, embeddingEpochs: 15 }),
  },
  twin: ({ batch, width }) => ({
    batch: scaled(batch, 8, 32),
    width: scaled(width, 200, 256),
    dropout: 0.5,
    classifier: "sigmoid",
  }),
  encoder: () => statementViews,
  build: (store, settings, vocabulary) => new IvdetectNetwork(store, settings, vocabulary),
};

/**
 * `embed` gives the three views of a statement's own text. The two contexts are made of other statements, so they are
 * built in `forward`, where the edge mask reaches them and where attribution flows back to the statements in them.
 */
class IvdetectNetwork implements Network<StatementViews> {
  private readonly words: Words;
  private readonly subTokens: Gru;
  private readonly variables: Gru;
  private readonly tree: TreeLstm;
  private readonly contexts: readonly { readonly type: number; readonly gru: Gru }[];
  private readonly joiner: AttentionBiGru;
  private readonly convolutions: readonly Gcn[];
  private readonly last: Gcn;
  private readonly offset: Tensor;

  constructor(
    store: ParameterStore,
    private readonly settings: IvdetectSettings,
    vocabulary: Vocabulary,
  ) {
    const { width, embedding } = settings;
    this.words = new Words(store, vocabulary, embedding);
    this.subTokens = new Gru(store, "subTokens", embedding, width);
    this.variables = new Gru(store, "variables", embedding, width);
    this.tree = new TreeLstm(store, "tree", embedding, width);
    this.contexts = Object.entries(DEPENDENCE_EDGES).map(([kind, type]) => ({
      type,
      gru: new Gru(store, `${kind}Context`, width, width),
    }));
    this.joiner = new AttentionBiGru(store, "views", settings);
    this.convolutions = [0, 1].map((layer) => new Gcn(store, `convolution${layer}`, width, width, { rectified: true }));
    this.last = new Gcn(store, "convolution2", width, outputsOf(settings));
    this.offset = addOffset(store);
  }

  embed({ functions }: Batch<StatementViews>): Tensor {
    const { words } = this;
    const [subTokens, variables, trees]: number[][][] = [[], [], []];
    for (const { terms, termOffsets, variableStarts, treeStarts, parents } of functions) {
      for (let node = 0; node < treeStarts.length; node++) {
        const [root, end] = [treeStarts[node], termOffsets[node + 1]];
        subTokens.push(words.idsOf(terms, termOffsets[node], variableStarts[node]));
        variables.push(words.idsOf(terms, variableStarts[node], root));
        const tree = words.idsOf(terms, root, end);
        for (let at = root; at < end; at++) tree.push(parents[at]);
        trees.push(tree);
      }
    }
    const read = (gru: Gru, sequences: readonly number[][]): Tensor =>
      words.encodeEach(sequences, (distinct) => {
        const { vectors, offsets } = words.sentences(distinct);
        return runSequences(gru, vectors, offsets).final;
      });
    return concatColumns([
      read(this.subTokens, subTokens),
      read(this.variables, variables),
      words.encodeEach(trees, (distinct) => this.readTrees(distinct)),
    ]);
  }

  forward(batch: Batch<StatementViews>, features: Tensor, mask?: Tensor): Output {
    const { engine } = features;
    const activate = ACTIVATIONS[this.settings.activation];
    const joined = messageRound(features, (views) => {
      const own = splitColumns(views, OWN_VIEWS);
      const contexts = this.contexts.map(({ type, gru }) =>
        engine.tidy(() => {
          const { neighbours, edges, offsets } = contextsOf(batch, type);
          const rows = gatherRows(own[0], neighbours);
          return runSequences(gru, mask ? scaleRows(rows, gatherRows(mask, edges)) : rows, offsets).final;
        }),
      );
      return this.joiner.apply([...own, ...contexts]);
    });
    const links = gcnLinks(engine, batch.nodes, batch);
    const states = this.convolutions.reduce((x, layer) => activate(layer.apply(x, links, mask)), joined);
    return { logits: marginOf(segmentMax(this.last.apply(states, links, mask), batch.offsets), this.offset), states };
  }

  /** Each tree is its labels' ids, then as many parents. */
  private readTrees(trees: readonly number[][]): Tensor {
    const { vectors, offsets } = this.words.sentences(trees.map((tree) => tree.slice(0, tree.length / 2)));
    const parents: number[] = [];
    for (const [index, tree] of trees.entries()) {
      for (const parent of tree.slice(tree.length / 2)) parents.push(parent < 0 ? parent : offsets[index] + parent);
    }
    return this.tree.apply(vectors, parents);
  }
}

/** For each node, the first nodes that an edge of one type joins it to in either direction, and those edges. */
function contextsOf(
  { nodes, from, to, types }: Batch,
  type: number,
): { neighbours: Int32Array; edges: Int32Array; offsets: Int32Array } {
  const counts = new Int32Array(nodes);
  const found = new Int32Array(nodes * MOST_CONTEXT);
  // Those that it depends on come first, so that they are the last to be left out.
  for (const ends of [to, from]) {
    for (let edge = 0; edge < types.length; edge++) {
      const node = ends[edge];
      if (types[edge] === type && counts[node] < MOST_CONTEXT) found[node * MOST_CONTEXT + counts[node]++] = edge;
    }
  }
  const offsets = new Int32Array(nodes + 1);
  for (let node = 0; node < nodes; node++) offsets[node + 1] = offsets[node] + counts[node];
  const [neighbours, edges] = [new Int32Array(offsets[nodes]), new Int32Array(offsets[nodes])];
  for (let node = 0; node < nodes; node++) {
    for (let at = 0; at < counts[node]; at++) {
      const edge = found[node * MOST_CONTEXT + at];
      edges[offsets[node] + at] = edge;
      neighbours[offsets[node] + at] = from[edge] === node ? to[edge] : from[edge];
    }
  }
  return { neighbours, edges, offsets };
}

/** Reads a statement's views both ways, weights each view's states by attention, and projects them to one vector. */
class AttentionBiGru {
  private readonly forwards: Gru;
  private readonly backwards: Gru;
  private readonly attention: Linear;
  private readonly projection: Linear;

  constructor(
    store: ParameterStore,
    name: string,
    private readonly settings: IvdetectSettings,
  ) {
    const { width } = settings;
    this.forwards = new Gru(store, `${name}.forwards`, width, width);
    this.backwards = new Gru(store, `${name}.backwards`, width, width);
    this.attention = new Linear(store, `${name}.attention`, 2 * width, 1, { bias: false });
    this.projection = new Linear(store, `${name}.projection`, VIEWS * 2 * width, width);
  }

  apply(views: readonly Tensor[]): Tensor {
    const { engine, rows: nodes, columns: width } = views[0];
    const statesOf = (gru: Gru, inputs: readonly Tensor[]): Tensor[] => {
      let state = engine.zeros(nodes, width);
      return inputs.map((input) => {
        state = engine.tidy(() => gru.apply(input, state));
        return state;
      });
    };
    const [ahead, behind] = [statesOf(this.forwards, views), statesOf(this.backwards, views.toReversed()).reverse()];
    const states = reshape(concatColumns(ahead.flatMap((state, at) => [state, behind[at]])), nodes * VIEWS, 2 * width);
    const offsets = new Int32Array(nodes + 1).map((_, node) => node * VIEWS);
    // Scaled so that even attention leaves the states as they are.
    const weights = scale(segmentSoftmax(this.attention.apply(states), offsets), VIEWS);
    const weighted = reshape(scaleRows(states, weights), nodes, VIEWS * 2 * width);
    return this.projection.apply(dropout(weighted, this.settings.dropout));
  }
}
