import { constant, linear, type Parameter, type ParameterStore, type Tensor } from "../../tensor/index.js";
import type { PublishedSettings } from "./settings.js";

/** The parameter that is added to every logit. It is set after training, and no gradient step changes it. */
export const OFFSET: string = "offset";

export function outputsOf({ classifier }: PublishedSettings): number {
  return classifier === "softmax" ? 2 : 1;
}

/** A classifier's outputs as one logit. The softmax of [safe, vulnerable] is the sigmoid of their difference. */
export function marginOf(outputs: Tensor, offset?: Tensor): Tensor {
  const signs = outputs.columns === 2 ? [-1, 1] : [1];
  return linear(outputs, outputs.engine.tensor(signs.length, 1, signs), offset);
}

/** Add it after all other parameters. */
export function addOffset(store: ParameterStore): Parameter {
  return store.add(OFFSET, 1, 1, constant(0));
}
