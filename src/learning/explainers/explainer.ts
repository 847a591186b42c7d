import type { FunctionGraph } from "../../code/graph/types.js";
import type { NetworkModel } from "../detectors/model.js";
import { type Encoded, NO_STATEMENT } from "../features/encoded.js";

/** A function to explain, as its graph and as the model reads it. */
export interface Subject {
  readonly graph: FunctionGraph;
  readonly encoded: Encoded;
  /** Seeds all that this one explanation draws at random. A study gives each a number of its own. */
  readonly noise?: number;
}

export interface Explanation {
  /**
   * Each statement's score, by its id in the graph. Higher means more responsible for "vulnerable". Absent when the
   * method tells no statement from another, which is no explanation.
   */
  readonly scores?: Float32Array;
  /** The method that ran, if another stood in. */
  readonly by?: string;
  /** What a reader should know about this result, such as that a budget ran out. */
  readonly note?: string;
  /** A search's count of scored subgraphs, and whether its budget ended it. */
  readonly search?: { readonly candidates: number; readonly budgetHit: boolean };
  /** SubgraphX's answer: connected statements, by id. */
  readonly subgraph?: readonly number[];
  /** GNNExplainer's weight, from 0 to 1, for each column of the node features. */
  readonly featureMask?: Float32Array;
  /** GNN-LRP's most relevant walks, the best first. */
  readonly walks?: readonly Walk[];
  /** Edges, by their index in the encoded function, without which it is not flagged, and its score then. */
  readonly counterfactual?: { readonly edges: readonly number[]; readonly score: number };
}

export interface Walk {
  /** The statements that a message passed through, by id, from where it began. */
  readonly statements: readonly number[];
  readonly relevance: number;
}

export interface Explainer {
  readonly name: string;
  /** The same model and subject always give the same result. */
  explain(model: NetworkModel, subject: Subject): Explanation;
  /** The same results as `explain`, from a method that is faster on several functions at once. */
  explainMany?(model: NetworkModel, subjects: readonly Subject[]): Explanation[];
  /** Throws a `UserError` if the method lacks something that it needs for this model. */
  check?(model: NetworkModel): void;
  /** Stands for any weights of its own that it reads for this model. A cache of explanations needs it in its key. */
  stamp?(model: NetworkModel): string;
}

/** Explains several functions in the fastest way that the explainer has. */
export function explainEach(explainer: Explainer, model: NetworkModel, subjects: readonly Subject[]): Explanation[] {
  return explainer.explainMany?.(model, subjects) ?? subjects.map((subject) => explainer.explain(model, subject));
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

/** Gives each statement the largest weight among its edges. Weights are at least 0, and equal ones explain nothing. */
export function explanationOfEdges(
  { graph, encoded }: { graph: FunctionGraph; encoded: Pick<Encoded, "from" | "to" | "statementOf"> },
  weights: Float32Array,
  note?: string,
): Explanation {
  const scores = new Float32Array(graph.nodes.length);
  if (weights.length > 1 && weights.every((weight) => weight === weights[0])) return explanationOf(scores, note);
  for (const ends of [encoded.from, encoded.to]) {
    for (let edge = 0; edge < weights.length; edge++) {
      const statement = encoded.statementOf[ends[edge]];
      if (statement !== NO_STATEMENT) scores[statement] = Math.max(scores[statement], weights[edge]);
    }
  }
  return explanationOf(scores, note);
}
