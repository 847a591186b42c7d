import { Random } from "../../../base/random.js";
import { join } from "../../features/terms.js";
import { type Texts, type VectorSetup, type VectorTrainer, WINDOW } from "./trainer.js";

const RATE = 0.05;
/** Pairs that occur together this often have the full weight. */
const FULL_COUNT = 100;

/** The cells of a sparse matrix. */
interface Cooccurrences {
  readonly words: Int32Array;
  readonly contexts: Int32Array;
  readonly counts: Float32Array;
}

/** The weighted least squares of "GloVe: Global Vectors for Word Representation", by AdaGrad. */
export function glove({ texts, counts: { length: ids }, width, seed }: VectorSetup): VectorTrainer {
  // A row is a vector and its bias. Words' rows come first, then contexts' rows, then the squared gradients of both.
  const stride = width + 1;
  const squares = 2 * ids * stride;
  const state = new Float32Array(2 * squares).fill(1);
  const start = new Random(seed);
  for (let at = 0; at < squares; at++) state[at] = (start.next() - 0.5) / width;
  let cells: Cooccurrences | undefined;

  function descend(at: number, gradient: number): void {
    state[at] -= (RATE * gradient) / Math.sqrt(state[squares + at]);
    state[squares + at] += gradient * gradient;
  }

  return {
    state,
    runEpoch(epoch) {
      cells ??= cooccurrencesOf(texts, ids);
      const { words, contexts, counts } = cells;
      for (const cell of new Random(join(seed, epoch)).shuffle([...counts.keys()])) {
        const [word, context] = [words[cell] * stride, (ids + contexts[cell]) * stride];
        let error = state[word + width] + state[context + width] - Math.log(counts[cell]);
        for (let at = 0; at < width; at++) error += state[word + at] * state[context + at];
        error *= Math.min(1, (counts[cell] / FULL_COUNT) ** 0.75);
        for (let at = 0; at < width; at++) {
          const before = state[word + at];
          descend(word + at, error * state[context + at]);
          descend(context + at, error * before);
        }
        descend(word + width, error);
        descend(context + width, error);
      }
    },
    vectors: () =>
      new Float32Array(ids * width).map((_, at) => {
        const word = Math.floor(at / width) * stride + (at % width);
        return state[word] + state[ids * stride + word];
      }),
  };
}

/** Two words that stand d apart add 1/d to their count. */
function cooccurrencesOf(texts: Texts, ids: number): Cooccurrences {
  // The matrix is symmetric, so only the half with the smaller id first is counted.
  const rows = Array.from({ length: ids }, () => new Map<number, number>());
  for (const text of texts()) {
    for (let at = 1; at < text.length; at++) {
      for (let distance = Math.min(WINDOW, at); distance > 0; distance--) {
        const row = rows[Math.min(text[at], text[at - distance])];
        const column = Math.max(text[at], text[at - distance]);
        row.set(column, (row.get(column) ?? 0) + 1 / distance);
      }
    }
  }
  const size = 2 * rows.reduce((sum, row) => sum + row.size, 0);
  const cells = { words: new Int32Array(size), contexts: new Int32Array(size), counts: new Float32Array(size) };
  let cell = 0;
  for (const [smaller, row] of rows.entries()) {
    for (const [larger, count] of row) {
      cells.words[cell] = cells.contexts[cell + 1] = smaller;
      cells.words[cell + 1] = cells.contexts[cell] = larger;
      cells.counts[cell] = cells.counts[cell + 1] = smaller === larger ? 2 * count : count;
      cell += 2;
    }
  }
  return cells;
}
