import type { Batch } from "../features/batch.js";
import type { Encoded, Encoder } from "../features/encoded.js";
import type { Vocabulary } from "../features/vocabulary.js";
import type { ParameterStore, Tensor } from "../tensor/index.js";
import type { SettingTable, TrainingSettings } from "./settings.js";

export interface Output {
  /** One row for each function: the margin of vulnerable over safe. */
  readonly logits: Tensor;
  /** One row for each node: the last graph layer's output. */
  readonly states: Tensor;
  /** One row for each node, from a network that scores statements and pools them. */
  readonly nodeLogits?: Tensor;
}

/**
 * A detector with its weights. It is built from the tape's operations alone, and split where explainers reach in, so
 * every explainer works on every network. A function's output never depends on the rest of its batch.
 */
export interface Network<Form extends Encoded = Encoded> {
  /** One row of features for each node. Nothing of a node's text reaches `forward` by another way. */
  embed(batch: Batch<Form>): Tensor;
  /** `mask` is a column with one row for each of the batch's edges, and scales the messages along it. */
  forward(batch: Batch<Form>, features: Tensor, mask?: Tensor): Output;
}

/** An architecture. */
export interface Detector<Values extends TrainingSettings = TrainingSettings, Form extends Encoded = Encoded> {
  readonly name: string;
  readonly settings: SettingTable<Values>;
  encoder(settings: Values): Encoder<Form>;
  /** Adds the network's parameters to the store. */
  build(store: ParameterStore, settings: Values, vocabulary: Vocabulary): Network<Form>;
}
