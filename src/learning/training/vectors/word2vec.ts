import { Random } from "../../../base/random.js";
import { join } from "../../features/terms.js";
import { Engine, logistic } from "../../tensor/index.js";
import { type VectorSetup, type VectorTrainer, WINDOW } from "./trainer.js";

const NEGATIVES = 5;
const FIRST_RATE = 0.025;
/** Words more frequent than this are thinned out. */
const COMMON_SHARE = 1e-3;
/** Updates are made this many at a time: enough to use the kernels, and too few for stale vectors to matter. */
const QUEUE = 64;
/** A product past this is left alone. Otherwise the updates for a run of one word, made together, overshoot without end. */
const SATURATED = 6;
const NOISE_TABLE_SIZE = 2 ** 17;

/** Skip-gram with negative sampling, from "Distributed Representations of Words and Phrases and their Compositionality". */
export function word2vec({ texts, counts, width, epochs, seed }: VectorSetup): VectorTrainer {
  const table = new SkipGramTable(counts.length, width, new Random(seed));
  const total = counts.reduce((sum, count) => sum + count, 0);
  const keptShares = counts.map((count) => Math.sqrt((COMMON_SHARE * total) / count) + (COMMON_SHARE * total) / count);
  const noise = noiseTable(counts);

  function learn(word: number, context: number, rate: number, random: Random): void {
    table.queue(word, context, 1, rate);
    for (let draw = 0; draw < NEGATIVES; draw++) {
      const other = noise[random.below(noise.length)];
      if (other !== context) table.queue(word, other, 0, rate);
    }
  }

  return {
    state: table.values,
    runEpoch(epoch) {
      const random = new Random(join(seed, epoch));
      let read = epoch * total;
      for (const text of texts()) {
        const rate = FIRST_RATE * Math.max(1 - read / (epochs * total), 1e-4);
        read += text.length;
        const words = text.filter((word) => random.next() < keptShares[word]);
        for (let at = 0; at < words.length; at++) {
          const reach = 1 + random.below(WINDOW);
          const last = Math.min(at + reach, words.length - 1);
          for (let other = Math.max(at - reach, 0); other <= last; other++) {
            if (other !== at) learn(words[at], words[other], rate, random);
          }
        }
        table.flush(rate);
      }
    },
    vectors: () => table.values.slice(0, counts.length * width),
  };
}

/** The words' vectors, then their vectors as contexts, with logistic regression on their products. */
class SkipGramTable {
  readonly values: Float32Array;
  private readonly engine: Engine = new Engine();
  private readonly words: Uint32Array;
  private readonly contexts: Uint32Array;
  private readonly steps: Float32Array;
  private readonly labels: Uint8Array = new Uint8Array(QUEUE);
  private queued: number = 0;

  constructor(
    private readonly ids: number,
    private readonly width: number,
    random: Random,
  ) {
    const { arena } = this.engine;
    this.values = this.engine.zeros(2 * ids, width).view();
    for (let at = 0; at < ids * width; at++) this.values[at] = (random.next() - 0.5) / width;
    this.words = arena.indices(arena.allocate(QUEUE).address, QUEUE);
    this.contexts = arena.indices(arena.allocate(QUEUE).address, QUEUE);
    this.steps = this.engine.zeros(1, QUEUE).view();
  }

  queue(word: number, context: number, label: 0 | 1, rate: number): void {
    this.words[this.queued] = word;
    this.contexts[this.queued] = this.ids + context;
    this.labels[this.queued] = label;
    if (++this.queued === QUEUE) this.flush(rate);
  }

  flush(rate: number): void {
    const { steps, labels, width, queued } = this;
    const { kernels } = this.engine;
    const [table, words, contexts] = [this.values.byteOffset, this.words.byteOffset, this.contexts.byteOffset];
    steps.fill(0);
    kernels.linkDots(steps.byteOffset, table, table, width, words, contexts, 0, queued);
    for (let at = 0; at < queued; at++) {
      steps[at] = Math.abs(steps[at]) < SATURATED ? rate * (labels[at] - logistic(steps[at])) : 0;
    }
    kernels.gatherScatter(table, table, width, words, contexts, steps.byteOffset, queued);
    kernels.gatherScatter(table, table, width, contexts, words, steps.byteOffset, queued);
    this.queued = 0;
  }
}

/** Ids in proportion to their counts to the power 3/4. */
function noiseTable(counts: Float64Array): Int32Array {
  const weights = counts.map((count) => count ** 0.75);
  const total = weights.reduce((sum, weight) => sum + weight, 0);
  const table = new Int32Array(NOISE_TABLE_SIZE);
  let sum = 0;
  for (const [id, weight] of weights.entries()) {
    const first = Math.floor((sum / total) * table.length);
    sum += weight;
    table.fill(id, first, Math.floor((sum / total) * table.length));
  }
  return table;
}
