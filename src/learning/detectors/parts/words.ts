import { runsOf } from "../../features/batch.js";
import type { Vocabulary } from "../../features/vocabulary.js";
import {
  concatRows,
  Embedding,
  gatherRows,
  type Parameter,
  type ParameterStore,
  type Tensor,
} from "../../tensor/index.js";

/** The parameter that word2vec or GloVe fills. */
export const WORD_VECTORS: string = "words.table";

/** How many terms go through a recurrent encoder at once, which bounds the memory that a huge function takes. */
const TERMS_AT_ONCE = 16_384;

/** Sequences of words, end to end. */
export interface Sentences {
  /** One row for each word. */
  readonly vectors: Tensor;
  readonly offsets: readonly number[];
}

/** A vocabulary with its vectors. Create it before all other parameters. */
export class Words {
  readonly table: Parameter;

  constructor(
    store: ParameterStore,
    readonly vocabulary: Vocabulary,
    width: number,
  ) {
    this.table = new Embedding(store, "words", vocabulary.size, width, 1).table;
  }

  idsOf(terms: Int32Array, start: number, end: number): number[] {
    const ids: number[] = [];
    for (let at = start; at < end; at++) ids.push(this.vocabulary.idOf(terms[at]));
    return ids;
  }

  sentences(all: readonly (readonly number[])[]): Sentences {
    const ids: number[] = [];
    const offsets = [0];
    for (const sentence of all) {
      for (const id of sentence) ids.push(id);
      offsets.push(ids.length);
    }
    return { vectors: gatherRows(this.table, ids), offsets };
  }

  /**
   * One row for each sequence, from `encode`, which is given each distinct sequence only once. A function and its fix
   * share most of their statements, so this about halves the cost of training.
   */
  encodeEach(sequences: readonly number[][], encode: (distinct: readonly number[][]) => Tensor): Tensor {
    const places = new Map<string, number>();
    const distinct: number[][] = [];
    const rows = sequences.map((sequence) => {
      const key = sequence.join();
      if (!places.has(key)) places.set(key, distinct.push(sequence) - 1);
      return places.get(key) as number;
    });
    const { engine } = this.table;
    const runs = runsOf(distinct, ({ length }) => length, TERMS_AT_ONCE);
    return engine.tidy(() => gatherRows(concatRows(runs.map((run) => engine.tidy(() => encode(run)))), rows));
  }
}
