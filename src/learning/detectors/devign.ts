import type { Batch } from "../features/batch.js";
import { jointGraph, type PropertyGraph } from "../features/property-graphs.js";
import type { Vocabulary } from "../features/vocabulary.js";
import {
  Convolution,
  concatColumns,
  Linear,
  maxPool,
  multiply,
  type ParameterStore,
  type Segmented,
  segmentMean,
  type Tensor,
} from "../tensor/index.js";
import type { Detector, Network, Output } from "./detector.js";
import { GatedBody, type GatedSettings } from "./parts/gated-body.js";
import { addOffset, marginOf, outputsOf } from "./parts/margin.js";
import { ACTIVATIONS, publishedSettings, scaled, stepsSetting } from "./parts/settings.js";

export type DevignSettings = GatedSettings;

/** Gated layers on the joint graph, read by two convolution branches along the nodes in source order. */
export const devign: Detector<DevignSettings, PropertyGraph> = {
  name: "devign",
  settings: { steps: stepsSetting(6), ...publishedSettings({ batch: 16, rate: 1e-4, maxNodes: 2000 }) },
  twin: ({ batch, width, steps }) => ({
    batch: scaled(batch, 16, 32),
    width: scaled(width, 200, 256),
    steps: scaled(steps, 6, 4),
    classifier: "sigmoid",
  }),
  encoder: () => jointGraph,
  build: (store, settings, vocabulary) => new DevignNetwork(store, settings, vocabulary),
};

class DevignNetwork implements Network<PropertyGraph> {
  private readonly body: GatedBody;
  private readonly ofStates: ConvolutionBranch;
  private readonly ofBoth: ConvolutionBranch;
  private readonly offset: Tensor;

  constructor(store: ParameterStore, settings: DevignSettings, vocabulary: Vocabulary) {
    this.body = new GatedBody(store, settings, vocabulary, jointGraph);
    this.ofStates = new ConvolutionBranch(store, "y", settings.width, settings);
    this.ofBoth = new ConvolutionBranch(store, "z", settings.width + this.body.inputs, settings);
    this.offset = addOffset(store);
  }

  embed(batch: Batch<PropertyGraph>): Tensor {
    return this.body.embed(batch);
  }

  forward(batch: Batch<PropertyGraph>, features: Tensor, mask?: Tensor): Output {
    const inputs = this.body.inputsOf(features);
    const states = this.body.statesOf(batch, inputs, mask);
    const outputs = features.engine.tidy(() => {
      const y = this.ofStates.apply({ values: states, offsets: batch.offsets });
      const z = this.ofBoth.apply({ values: concatColumns([states, inputs]), offsets: batch.offsets });
      return segmentMean(multiply(y.values, z.values), y.offsets);
    });
    return { logits: marginOf(outputs, this.offset), states };
  }
}

class ConvolutionBranch {
  private readonly wide: Convolution;
  private readonly narrow: Linear;
  private readonly head: Linear;
  private readonly activate: (x: Tensor) => Tensor;

  constructor(store: ParameterStore, name: string, channels: number, settings: DevignSettings) {
    this.wide = new Convolution(store, `${name}.wide`, channels, channels, 3, { rectified: true });
    // A convolution of width 1.
    this.narrow = new Linear(store, `${name}.narrow`, channels, channels, { rectified: true });
    this.head = new Linear(store, `${name}.head`, channels, outputsOf(settings));
    this.activate = ACTIVATIONS[settings.activation];
  }

  apply(input: Segmented): Segmented {
    const wide = this.wide.apply(input);
    const first = maxPool({ ...wide, values: this.activate(wide.values) }, 3, 2);
    const second = maxPool({ ...first, values: this.activate(this.narrow.apply(first.values)) }, 2, 2);
    return { ...second, values: this.head.apply(second.values) };
  }
}
