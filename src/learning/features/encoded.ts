import type { FunctionGraph } from "../../code/graph/types.js";

/**
 * A function as one detector reads it. Its nodes need not be statements. It is plain arrays and holds no vocabulary's
 * ids, so it can be cached before training begins. An encoder may add arrays of its own.
 */
export interface Encoded {
  /** For each node, the id of the graph node that it counts toward, or `NO_STATEMENT`. */
  readonly statementOf: Int32Array;
  /** All the terms that it uses. */
  readonly terms: Int32Array;
  /** Node n has the terms from `termOffsets[n]` up to `termOffsets[n + 1]`. */
  readonly termOffsets: Int32Array;
  readonly from: Int32Array;
  readonly to: Int32Array;
  readonly types: Int32Array;
  /** The terms from this place on enter the vocabulary however few groups use them. */
  readonly keptFrom?: number;
  /** The score of its surest hazard, from an encoder that reads them. */
  readonly traced?: number;
}

/** Marks the nodes that are never ranked, such as the entry. */
export const NO_STATEMENT: number = -1;

export interface Encoder<Form extends Encoded = Encoded> {
  /** A model names the features that it reads. Whatever changes an encoder's output changes its name. */
  readonly name: string;
  /** It uses the analyses' hazards, which are better for knowing the rest of the project. */
  readonly readsFacts?: boolean;
  encode(graph: FunctionGraph): Form;
  /** What is left of an example that teaches only hazards. */
  hazardsAlone?(encoded: Form): Form;
}
