import { Random } from "../../../base/random.js";
import {
  concatColumns,
  constant,
  Embedding,
  Engine,
  gatherRows,
  Links,
  linear,
  multiply,
  type Parameter,
  ParameterStore,
  propagate,
  reshape,
  scaleRows,
  sigmoid,
  sliceColumns,
  softmaxCrossEntropy,
  sumColumns,
  type Tensor,
  uniform,
} from "../../../learning/tensor/index.js";
import { descend } from "./fit.js";
import { groupedLinear } from "./grouped-linear.js";
import { type Lexicon, UNKNOWN_WORD } from "./lexicon.js";
import type { PathGraph, Route } from "./paths.js";

const NEGATIVES = 100;

/** A path graph in a lexicon's numbers. */
export interface Numbered {
  readonly ids: Int32Array;
  readonly from: Int32Array;
  readonly to: Int32Array;
  readonly labels: Int32Array;
}

export function numbered(graph: PathGraph, lexicon: Lexicon, keeps: (route: Route) => boolean = () => true): Numbered {
  const kept = (_: unknown, path: number): boolean => keeps(graph.routes[path]);
  return {
    ids: new Int32Array(graph.words.map((word) => lexicon.wordId(word))),
    from: graph.from.filter(kept),
    to: graph.to.filter(kept),
    labels: new Int32Array(graph.routes.filter(keeps).map((route) => lexicon.labelId(route))),
  };
}

/** What the words of some functions send each other. `links` has one link for each path, in the graphs' order. */
export interface Messages {
  readonly messages: Tensor;
  readonly links: Links;
}

/**
 * One gated graph convolution, with a matrix and a gate for each kind of path. It learns without labels, by picking
 * each word out from its context: the sum of what its neighbours send, over the root of their number.
 */
export class GraphCodeVec {
  readonly engine: Engine = new Engine();
  readonly store: ParameterStore;
  readonly inputs: Embedding;
  private readonly outputs: Embedding;
  /** A matrix's last column, and a bias's, make the gate. */
  private readonly matrices: Parameter;
  private readonly biases: Parameter;

  constructor(
    private readonly lexicon: Lexicon,
    readonly width: number,
    private readonly seed: number,
  ) {
    const { wordCount, labelCount } = lexicon;
    this.store = new ParameterStore(this.engine, { seed });
    this.inputs = new Embedding(this.store, "inputs", wordCount, width, 0.5);
    this.outputs = new Embedding(this.store, "outputs", wordCount, width);
    this.matrices = this.store.add("matrices", labelCount * width, width + 1, uniform(1 / Math.sqrt(width)));
    this.biases = this.store.add("biases", labelCount, width + 1, constant(0));
  }

  /** A message depends only on its sender's word and its path's label, so each distinct one is made once. */
  messagesOf(graphs: readonly Numbered[]): Messages {
    const { wordCount, labelCount } = this.lexicon;
    const paths = graphs.reduce((sum, { from }) => sum + from.length, 0);
    const [keys, targets] = [new Int32Array(paths), new Int32Array(paths)];
    let [path, nodes] = [0, 0];
    for (const { ids, from, to, labels } of graphs) {
      for (let own = 0; own < from.length; own++, path++) {
        keys[path] = labels[own] * wordCount + ids[from[own]];
        targets[path] = nodes + to[own];
      }
      nodes += ids.length;
    }
    const distinct = Int32Array.from(new Set(keys)).sort();
    const rows = new Map<number, number>();
    const offsets = new Int32Array(labelCount + 1);
    for (const key of distinct) {
      rows.set(key, rows.size);
      offsets[Math.floor(key / wordCount) + 1]++;
    }
    for (let label = 0; label < labelCount; label++) offsets[label + 1] += offsets[label];
    const senders = this.inputs.lookUp(distinct.map((key) => key % wordCount));
    const sent = groupedLinear(senders, offsets, this.matrices, this.biases);
    const gates = sigmoid(sliceColumns(sent, this.width, this.width + 1));

    const degrees = new Int32Array(nodes);
    for (const target of targets) degrees[target]++;
    const weights = new Float32Array(paths).map((_, at) => 1 / Math.sqrt(degrees[targets[at]]));
    const sources = keys.map((key) => rows.get(key) as number);
    return {
      messages: scaleRows(sliceColumns(sent, 0, this.width), gates),
      links: new Links(this.engine, { inputRows: distinct.length, outputRows: nodes, sources, targets, weights }),
    };
  }

  /** Each word's own vector beside its context. `mask` has a 0 for each path to leave out, and a 1 for the others. */
  vectors({ ids }: Numbered, { messages, links }: Messages, mask?: Float32Array): Float32Array {
    return this.engine.scope(() => {
      const contexts = propagate(messages, links, mask && this.engine.tensor(mask.length, 1, mask));
      return concatColumns([this.inputs.lookUp(ids), contexts]).read();
    });
  }

  train(graphs: readonly Numbered[], epochs: number, afterEpoch: (done: number) => void): void {
    const random = new Random(this.seed);
    const counts = new Float64Array(this.lexicon.wordCount);
    for (const { ids } of graphs) for (const id of ids) counts[id]++;
    const urn = [...counts.entries()].flatMap(([id, count]) => new Array<number>(Math.round(count ** 0.75)).fill(id));
    const loss = (batch: readonly Numbered[]): Tensor => {
      const ids = batch.flatMap((graph) => [...graph.ids]);
      const { messages, links } = this.messagesOf(batch);
      const contexts = propagate(messages, links);
      const own = sumColumns(multiply(contexts, this.outputs.lookUp(ids)));
      const negatives = this.outputs.lookUp(Array.from({ length: NEGATIVES }, () => random.pick(urn)));
      const scores = concatColumns([own, linear(contexts, transposed(negatives))]);
      const weights = ids.map((id) => (id === UNKNOWN_WORD ? 0 : 1));
      return softmaxCrossEntropy(scores, new Int32Array(ids.length), weights);
    };
    descend(this.store, { items: graphs, epochs, rate: 0.02, random, loss, afterEpoch });
  }
}

function transposed(x: Tensor): Tensor {
  const { rows, columns, size } = x;
  const order = Int32Array.from({ length: size }, (_, at) => (at % rows) * columns + Math.floor(at / rows));
  return reshape(gatherRows(reshape(x, size, 1), order), columns, rows);
}
