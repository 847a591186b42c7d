import { dropout, Linear, type ParameterStore, type Tensor } from "../../tensor/index.js";
import { ACTIVATIONS, type PublishedSettings } from "./settings.js";

/** Linear layers, each followed by the activation and dropout. */
export class Perceptron {
  private readonly layers: readonly Linear[];

  /** `widths` begins with the input's. */
  constructor(
    store: ParameterStore,
    name: string,
    widths: readonly number[],
    private readonly settings: PublishedSettings & { readonly dropout: number },
  ) {
    this.layers = widths
      .slice(1)
      .map((outputs, at) => new Linear(store, `${name}${at}`, widths[at], outputs, { rectified: true }));
  }

  apply(x: Tensor): Tensor {
    const activate = ACTIVATIONS[this.settings.activation];
    return this.layers.reduce((values, layer) => dropout(activate(layer.apply(values)), this.settings.dropout), x);
  }
}
