import type { NetworkModel } from "../detectors/model.js";
import { type Encoded, NO_STATEMENT } from "../features/encoded.js";
import type { FunctionGraph } from "../graph/types.js";

/** A function to explain, as its graph and as the model reads it. */
export interface Subject {
  readonly graph: FunctionGraph;
  readonly encoded: Encoded;
}

export interface Explanation {
  /**
   * Each statement's score, by its id in the graph. Higher means more responsible for "vulnerable". Absent when the
   * method tells no statement from another, which is no explanation.
   */
  readonly scores?: Float32Array;
  /** What a reader should know about this result, such as that a budget ran out. */
  readonly note?: string;
}

export interface Explainer {
  readonly name: string;
  /** The same model and function always give the same result. */
  explain(model: NetworkModel, subject: Subject): Explanation;
}

/** Adds up the scores of each statement's nodes. `size` is the number of nodes in the function's graph. */
export function sumByStatement({ statementOf }: Encoded, nodeScores: ArrayLike<number>, size: number): Float32Array {
  const scores = new Float32Array(size);
  for (let node = 0; node < statementOf.length; node++) {
    if (statementOf[node] !== NO_STATEMENT) scores[statementOf[node]] += nodeScores[node];
  }
  return scores;
}

/** `scores` are by graph node, so the first and last are the entry's and the exit's. */
export function explanationOf(scores: Float32Array, note?: string): Explanation {
  const statements = scores.subarray(1, -1);
  const isFlat = statements.length !== 1 && statements.every((score) => score === statements[0]);
  return { scores: isFlat ? undefined : scores, note };
}
