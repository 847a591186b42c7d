import type { Random } from "../../../base/random.js";
import { Adam, type ParameterStore, type Tensor } from "../../../learning/tensor/index.js";

const BATCH = 32;

function batchesOf<Item>(items: readonly Item[]): Item[][] {
  return Array.from({ length: Math.ceil(items.length / BATCH) }, (_, at) => items.slice(at * BATCH, (at + 1) * BATCH));
}

export interface Fitting<Item> {
  readonly items: readonly Item[];
  readonly epochs: number;
  /** It falls in even steps to a tenth of this. */
  readonly rate: number;
  readonly random: Random;
  loss(batch: readonly Item[]): Tensor;
  afterEpoch(done: number): void;
}

export function descend<Item>(
  store: ParameterStore,
  { items, epochs, rate, random, loss, afterEpoch }: Fitting<Item>,
): void {
  // The optimiser's memory is freed afterwards, and the gradients' must outlast it.
  store.reserveGradients();
  store.engine.scope(() => {
    const adam = new Adam(store, { rate, weightDecay: 1e-5 });
    for (let epoch = 0; epoch < epochs; epoch++) {
      adam.rate = rate * (1 - (0.9 * epoch) / Math.max(1, epochs - 1));
      for (const batch of batchesOf(random.shuffle([...items]))) {
        store.engine.record({ train: store, random }, (tape) => tape.backward(loss(batch)));
        adam.step(1 / batch.length);
      }
      afterEpoch(epoch + 1);
    }
  });
}

/** A store's weights as text for the journal. */
export function packWeights({ values }: ParameterStore): string {
  return Buffer.from(values.slice().buffer).toString("base64");
}

export function loadWeights({ values }: ParameterStore, packed: string): void {
  values.set(new Float32Array(new Uint8Array(Buffer.from(packed, "base64")).buffer));
}
