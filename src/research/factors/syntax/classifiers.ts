import { Random } from "../../../base/random.js";
import {
  add,
  concatColumns,
  convolve,
  dropout,
  Embedding,
  Engine,
  LayerNorm,
  Linear,
  ParameterStore,
  segmentMax,
  softmaxCrossEntropy,
  type Tensor,
  TransformerLayer,
} from "../../../learning/tensor/index.js";
import { centred, classScores } from "../classes.js";
import type { PartRun } from "../part.js";
import type { SyntaxSettings } from "../settings.js";
import type { Corpus, Example } from "./corpus.js";
import { descend, loadWeights, packWeights } from "./fit.js";

/** Gives a function's word vectors, row by row. They are not trained further. */
export interface Vectors {
  readonly width: number;
  of(example: Example): Float32Array;
}

/** Adds its parameters to the store, and gives what turns each function's rows into one row of `width`. */
type Architecture = (
  store: ParameterStore,
  inputs: number,
  settings: SyntaxSettings,
) => { readonly width: number; pool(values: Tensor, offsets: number[]): Tensor };

export interface Recipe {
  readonly architecture: Architecture;
  readonly epochs: number;
}

export const textCnn: Architecture = (store, inputs, { filters }) => {
  const layers = [3, 4, 5].map((size) => new Linear(store, `filters${size}`, size * inputs, filters));
  return {
    width: layers.length * filters,
    pool(values, offsets) {
      const maps = layers.map(({ weight, bias }) => convolve({ values, offsets }, weight, bias));
      return dropout(concatColumns(maps.map((map) => segmentMax(map.values, map.offsets))), 0.5);
    },
  };
};

export const transformer: Architecture = (store, inputs, { filters: width, words }) => {
  const project = new Linear(store, "project", inputs, width);
  const positions = new Embedding(store, "positions", words, width);
  const layer = new TransformerLayer(store, "layer", { width, heads: 2, dropout: 0.1 });
  const norm = new LayerNorm(store, "norm", width);
  return {
    width,
    pool(values, offsets) {
      const places = offsets.slice(1).flatMap((end, at) => Array.from({ length: end - offsets[at] }, (_, row) => row));
      const states = layer.apply(add(project.apply(values), positions.lookUp(places)), offsets);
      return norm.apply(segmentMax(states, offsets));
    },
  };
};

export interface Classifier {
  /** One logit for each class, centred on zero. */
  logits(vectors: Float32Array): number[];
  guess(vectors: Float32Array): number;
}

/** Trains a network, or takes it from the journal. The epoch with the best weighted F1 on validation is kept. */
export async function trainedClassifier(
  name: string,
  { architecture, epochs }: Recipe,
  vectors: Vectors,
  { corpus, settings, run }: { corpus: Corpus; settings: SyntaxSettings; run: PartRun },
): Promise<Classifier> {
  const engine = new Engine();
  const store = new ParameterStore(engine, { seed: run.seed });
  const body = architecture(store, vectors.width, settings);
  const head = new Linear(store, "head", body.width, corpus.classes);
  const forward = (inputs: readonly Float32Array[]): Tensor => {
    const offsets = [0];
    for (const [at, { length }] of inputs.entries()) offsets.push(offsets[at] + length / vectors.width);
    const values = engine.empty(offsets[inputs.length], vectors.width);
    for (const [at, input] of inputs.entries()) values.view().set(input, offsets[at] * vectors.width);
    return head.apply(body.pool(values, offsets));
  };
  const logits = (input: Float32Array): number[] => engine.scope(() => centred(forward([input]).view()));
  const guess = (input: Float32Array): number => {
    const all = logits(input);
    return all.indexOf(Math.max(...all));
  };

  const weights = await run.step(name, () => {
    let best = { f1: -1, weights: "" };
    descend(store, {
      items: corpus.train,
      epochs,
      rate: 0.005,
      random: new Random(run.seed),
      loss: (batch) =>
        softmaxCrossEntropy(
          forward(batch.map(vectors.of)),
          batch.map(({ target }) => target),
        ),
      afterEpoch(done) {
        const { f1 } = classScores(
          corpus.valid.map(({ target }) => target),
          corpus.valid.map(vectors.of).map(guess),
        );
        if (f1 >= best.f1) best = { f1, weights: packWeights(store) };
        run.progress(`training ${name}`, done, epochs);
      },
    });
    return best.weights;
  });
  loadWeights(store, weights);
  return { logits, guess };
}
