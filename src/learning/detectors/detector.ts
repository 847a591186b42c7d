import type { Batch } from "../features/batch.js";
import type { Encoded, Encoder } from "../features/encoded.js";
import type { Vocabulary } from "../features/vocabulary.js";
import type { ParameterStore, Tensor } from "../tensor/index.js";
import type { SettingTable, TrainingSettings } from "./settings.js";

export interface Output {
  /** One row for each function: the margin of vulnerable over safe. */
  readonly logits: Tensor;
  /** One row for each node: the output of the last hidden graph layer that has every node. */
  readonly states: Tensor;
  /** One row for each node, from a network that scores statements and pools them. */
  readonly nodeLogits?: Tensor;
  /** The head also reads each node's features directly. That goes without saying where there are `nodeLogits`. */
  readonly readsFeatures?: boolean;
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
  /** The part that is trained first, in a network that is trained in two stages. */
  readonly firstStage?: Network<Form>;
}

/** What an explainer may need of a network besides its scores: our own `operations`, `gradients`, or node `states`. */
export type Insight = "operations" | "gradients" | "states";

/** An architecture. */
export interface Detector<Values extends TrainingSettings = TrainingSettings, Form extends Encoded = Encoded> {
  readonly name: string;
  readonly settings: SettingTable<Values>;
  /** Only a detector that runs in another program lacks any. */
  readonly lacks?: readonly Insight[];
  /** The settings in which its twin, the similar model that explanations' stability is measured on, differs. */
  twin?(settings: Values): Partial<Values>;
  /** The encoder of a new model. */
  encoder(settings: Values): Encoder<Form>;
  /** Every encoder that a stored model may name, where there is more than one. */
  readonly encoders?: readonly Encoder<Form>[];
  /** Adds the network's parameters to the store. */
  build(store: ParameterStore, settings: Values, vocabulary: Vocabulary): Network<Form>;
}
