import { Random } from "../../base/random.js";
import { join } from "../../features/terms.js";
import { logistic } from "../../tensor/index.js";
import { type VectorSetup, type VectorTrainer, WINDOW } from "./trainer.js";

const NEGATIVES = 5;
const FIRST_RATE = 0.025;
/** Words more frequent than this are thinned out. */
const COMMON_SHARE = 1e-3;
const NOISE_TABLE_SIZE = 2 ** 18;

/** Skip-gram with negative sampling, from "Distributed Representations of Words and Phrases and their Compositionality". */
export function word2vec({ texts, counts, width, epochs, seed }: VectorSetup): VectorTrainer {
  const size = counts.length * width;
  // The words' vectors, then their vectors as contexts.
  const state = new Float32Array(2 * size);
  const start = new Random(seed);
  for (let at = 0; at < size; at++) state[at] = (start.next() - 0.5) / width;
  const total = counts.reduce((sum, count) => sum + count, 0);
  const keptShares = counts.map((count) => Math.sqrt((COMMON_SHARE * total) / count) + (COMMON_SHARE * total) / count);
  const noise = noiseTable(counts);
  const change = new Float32Array(width);

  function learn(word: number, context: number, rate: number, random: Random): void {
    const input = word * width;
    change.fill(0);
    for (let draw = 0; draw <= NEGATIVES; draw++) {
      const target = draw === 0 ? context : noise[random.below(noise.length)];
      if (draw > 0 && target === context) continue;
      const output = size + target * width;
      let product = 0;
      for (let at = 0; at < width; at++) product += state[input + at] * state[output + at];
      const step = rate * ((draw === 0 ? 1 : 0) - logistic(product));
      for (let at = 0; at < width; at++) {
        change[at] += step * state[output + at];
        state[output + at] += step * state[input + at];
      }
    }
    for (let at = 0; at < width; at++) state[input + at] += change[at];
  }

  return {
    state,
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
      }
    },
    vectors: () => state.slice(0, size),
  };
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
