// The networks and graphs that the engine's benchmark runs. bench/engine_peer.py builds the same networks.
import { Random } from "../src/base/random.js";
import type { Output } from "../src/learning/detectors/detector.js";
import {
  availableBackends,
  type Backend,
  binaryCrossEntropy,
  type Edges,
  Embedding,
  Engine,
  GatedGraph,
  Linear,
  messageLinks,
  type Offsets,
  ParameterStore,
  segmentMean,
  type Tensor,
} from "../src/learning/tensor/index.js";
import { deal, type Replica } from "../src/learning/training/replicas.js";

export interface Workload {
  readonly width: number;
  readonly steps: number;
  /** Rows of the embedding table. */
  readonly terms: number;
  readonly termsPerNode: number;
  readonly graphs: number;
  /** Graphs' sizes vary by this much around 60 nodes. */
  readonly spread: number;
}

/** Several graphs as one, in the layout that both sides take. */
export interface Graphs {
  readonly offsets: number[];
  readonly terms: number[];
  readonly termOffsets: number[];
  readonly from: number[];
  readonly to: number[];
  readonly labels: number[];
}

export const WIDE: Workload = { width: 200, steps: 6, terms: 100, termsPerNode: 1, graphs: 32, spread: 20 };

/** Batches take turns, so that shapes change at every step. */
export const BATCHES: number = 8;

/** A graph's generator, and its size, which is the first number drawn. */
function startOf(workload: Workload, batch: number, graph: number): { random: Random; nodes: number } {
  const random = new Random(1 + batch * workload.graphs + graph);
  return { random, nodes: 60 - workload.spread + random.below(2 * workload.spread + 1) };
}

/** Each thread's graphs, dealt by size as training deals them. */
export function handsOf(workload: Workload, batch: number, threads: number): number[][] {
  const graphs = Array.from({ length: workload.graphs }, (_, graph) => graph);
  return deal(graphs, (graph) => startOf(workload, batch, graph).nodes, threads);
}

/** Some of a batch's graphs. A graph is a chain with two more edges a node. */
export function graphsOf(workload: Workload, batch: number, hand: readonly number[]): Graphs {
  const all: Graphs = { offsets: [0], terms: [], termOffsets: [0], from: [], to: [], labels: [] };
  let first = 0;
  for (const graph of hand) {
    const { random, nodes } = startOf(workload, batch, graph);
    for (let node = 0; node < nodes; node++) {
      for (let term = 0; term < workload.termsPerNode; term++) all.terms.push(random.below(workload.terms));
      all.termOffsets.push(all.terms.length);
      for (const source of [Math.max(0, node - 1), random.below(nodes), random.below(nodes)]) {
        all.from.push(first + source);
        all.to.push(first + node);
      }
    }
    first += nodes;
    all.offsets.push(first);
    all.labels.push(graph % 2);
  }
  return all;
}

export interface Setup {
  readonly workload: Workload;
  /** By name, for the threads, which only a processor's back ends have. */
  readonly backend: string;
  readonly threads: number;
}

export interface Task {
  readonly batch: number;
  readonly part: number;
}

/** Bags of terms, a gated graph layer, a mean over each graph and a linear head. */
export class Network implements Replica<Task, Float32Array> {
  readonly store: ParameterStore;
  private readonly embedding: Embedding;
  private readonly gated: GatedGraph;
  private readonly head: Linear;
  private readonly batches: Graphs[][];

  constructor({ workload, backend: name, threads }: Setup, backend?: Backend) {
    const { width, steps, terms } = workload;
    const engine = new Engine({ backend: backend ?? availableBackends().find((one) => one.name === name) });
    this.store = new ParameterStore(engine, { seed: 1 });
    this.embedding = new Embedding(this.store, "terms", terms, width);
    this.gated = new GatedGraph(this.store, "gated", { width, steps, weightsPerStep: true });
    this.head = new Linear(this.store, "head", width, 1);
    this.batches = Array.from({ length: BATCHES }, (_, batch) =>
      handsOf(workload, batch, threads).map((hand) => graphsOf(workload, batch, hand)),
    );
  }

  /** Adds the gradients of the summed loss to the store, and returns the logits. */
  run({ batch, part }: Task): Float32Array {
    const graphs = this.batches[batch][part];
    return this.store.engine.record({ train: this.store }, (tape) => {
      const logits = this.logits(graphs);
      tape.backward(binaryCrossEntropy(logits, graphs.labels));
      return logits.read();
    });
  }

  /** The logits and their gradient with respect to an edge mask, with the weights frozen. */
  explain(batch: number): { logits: Float32Array; mask: Float32Array } {
    const { engine } = this.store;
    const [graphs] = this.batches[batch];
    return engine.record({}, (tape) => {
      const mask = tape.watch(engine.full(graphs.from.length, 1, 0.5));
      const logits = this.logits(graphs, mask);
      tape.backward(logits);
      return { logits: logits.read(), mask: tape.gradient(mask) };
    });
  }

  embed(ids: ArrayLike<number>, offsets: Offsets): Tensor {
    return this.embedding.bag({ ids, offsets });
  }

  forward({ from, to, offsets }: Edges & { offsets: Offsets }, x: Tensor, mask?: Tensor): Output {
    const states = this.gated.apply(x, messageLinks(x.engine, x.rows, { from, to }), mask);
    return { states, logits: this.head.apply(segmentMean(states, offsets)) };
  }

  /** Returns once a GPU has finished its work. */
  settle(): void {
    this.head.weight.peek();
  }

  private logits(graphs: Graphs, mask?: Tensor): Tensor {
    return this.forward(graphs, this.embed(graphs.terms, graphs.termOffsets), mask).logits;
  }
}
