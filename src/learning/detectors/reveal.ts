import type { Batch } from "../features/batch.js";
import { type PropertyGraph, propertyGraph } from "../features/property-graphs.js";
import type { Vocabulary } from "../features/vocabulary.js";
import { Linear, type ParameterStore, scale, segmentSum, type Tensor } from "../tensor/index.js";
import type { Detector, Network, Output } from "./detector.js";
import { GatedBody, type GatedSettings } from "./parts/gated-body.js";
import { addOffset, marginOf, outputsOf } from "./parts/margin.js";
import { Perceptron } from "./parts/perceptron.js";
import { dropoutSetting, hiddenSetting, publishedSettings, scaled, stepsSetting } from "./parts/settings.js";
import { real, whole } from "./settings.js";

export type RevealSettings = GatedSettings & {
  readonly hidden: number;
  readonly dropout: number;
  readonly tripletLoss: number;
  readonly tripletMargin: number;
  readonly normLoss: number;
  readonly smoteNeighbours: number;
  readonly classifierBatch: number;
  readonly classifierRate: number;
};

/** Begins the name of each parameter of the second stage. */
export const SECOND_STAGE: string = "classifier.";

/** Keeps the sum over a typical function near 1, where the next layer's first weights expect it. */
const SUM_SCALE = 1 / 16;

/** Gated layers on the property graph, summed; then a classifier that is trained apart, with a triplet loss. */
export const reveal: Detector<RevealSettings, PropertyGraph> = {
  name: "reveal",
  settings: {
    steps: stepsSetting(6),
    hidden: hiddenSetting(256),
    dropout: dropoutSetting(0.5),
    tripletLoss: real(0.5, 0, 100, "the weight of the triplet loss"),
    tripletMargin: real(0.5, 0, 2, "how much farther the other class should be, in cosine distance"),
    normLoss: real(0.001, 0, 100, "the weight of the loss on the representations' lengths"),
    smoteNeighbours: whole(5, 0, 100, "the nearest neighbours that SMOTE draws from, or 0 for no SMOTE"),
    classifierBatch: whole(128, 1, 100_000, "examples in each step of the second stage"),
    classifierRate: real(1e-3, 1e-9, 10, "the learning rate of the second stage"),
    ...publishedSettings({ batch: 16, rate: 1e-3 }),
  },
  twin: ({ batch, width, steps }) => ({
    batch: scaled(batch, 16, 32),
    width: scaled(width, 200, 256),
    steps: scaled(steps, 6, 4),
    dropout: 0.2,
  }),
  encoder: () => propertyGraph,
  build: (store, settings, vocabulary) => new RevealNetwork(store, settings, vocabulary),
};

export class RevealNetwork implements Network<PropertyGraph> {
  /** The gated layers under the linear head that the first stage trains them with. */
  readonly firstStage: Network<PropertyGraph>;
  private readonly body: GatedBody;
  private readonly layers: Perceptron;
  private readonly head: Linear;
  private readonly offset: Tensor;

  constructor(store: ParameterStore, settings: RevealSettings, vocabulary: Vocabulary) {
    const { width, hidden } = settings;
    this.body = new GatedBody(store, settings, vocabulary, propertyGraph);
    const firstHead = new Linear(store, "firstHead", width, 1);
    this.layers = new Perceptron(store, `${SECOND_STAGE}layer`, [width, hidden, hidden >> 1, hidden], settings);
    this.head = new Linear(store, `${SECOND_STAGE}head`, hidden, outputsOf(settings));
    this.offset = addOffset(store);
    this.firstStage = {
      embed: (batch) => this.embed(batch),
      forward: (batch, features, mask) => {
        const { sums, states } = this.summarise(batch, features, mask);
        return { logits: firstHead.apply(sums), states };
      },
    };
  }

  embed(batch: Batch<PropertyGraph>): Tensor {
    return this.body.embed(batch);
  }

  forward(batch: Batch<PropertyGraph>, features: Tensor, mask?: Tensor): Output {
    const { sums, states } = this.summarise(batch, features, mask);
    return { logits: this.classify(sums).logits, states };
  }

  /** `sums` has one row for each function, and is all that the second stage sees of it. */
  summarise(batch: Batch, features: Tensor, mask?: Tensor): { sums: Tensor; states: Tensor } {
    const states = this.body.statesOf(batch, this.body.inputsOf(features), mask);
    return { sums: scale(segmentSum(states, batch.offsets), SUM_SCALE), states };
  }

  classify(sums: Tensor): { representations: Tensor; logits: Tensor } {
    const representations = this.layers.apply(sums);
    return { representations, logits: marginOf(this.head.apply(representations), this.offset) };
  }
}
