import { add, subtract } from "../ops/blocks.js";
import { linear, repeatColumn, sumColumns } from "../ops/linear.js";
import { gatherRows, repeatRow } from "../ops/links.js";
import { inverseRoot } from "../ops/pointwise.js";
import { gate, multiply, scaleRows } from "../ops/products.js";
import { type Bags, embeddingBag } from "../ops/segments.js";
import { constant, normal, type Parameter, type ParameterStore, uniform } from "../parameters.js";
import type { Tensor } from "../tensor.js";

export interface LinearOptions {
  /** True by default. */
  bias?: boolean;
  /** Starts with He's larger weights and a zero bias, so that a signal does not fade through a stack of ReLU layers. */
  rectified?: boolean;
}

export class Linear {
  readonly weight: Parameter;
  readonly bias: Parameter | undefined;

  constructor(
    store: ParameterStore,
    name: string,
    inputs: number,
    outputs: number,
    { bias = true, rectified = false }: LinearOptions = {},
  ) {
    const initialiser = uniform((rectified ? Math.sqrt(6) : 1) / Math.sqrt(inputs));
    this.weight = store.add(`${name}.weight`, inputs, outputs, initialiser);
    this.bias = bias ? store.add(`${name}.bias`, 1, outputs, rectified ? constant(0) : initialiser) : undefined;
  }

  apply(x: Tensor): Tensor {
    return linear(x, this.weight, this.bias);
  }
}

export class Embedding {
  readonly table: Parameter;

  constructor(store: ParameterStore, name: string, entries: number, width: number, deviation: number = 0.1) {
    this.table = store.add(`${name}.table`, entries, width, normal(deviation));
  }

  /** One row per id. */
  lookUp(ids: ArrayLike<number>): Tensor {
    return gatherRows(this.table, ids);
  }

  /** One row per bag of ids. */
  bag(bags: Bags): Tensor {
    return embeddingBag(this.table, bags);
  }
}

/** Normalises each row. LRP treats the deviation as a constant. */
export class LayerNorm {
  readonly gain: Parameter;
  readonly bias: Parameter;

  constructor(store: ParameterStore, name: string, width: number) {
    this.gain = store.add(`${name}.gain`, 1, width, constant(1));
    this.bias = store.add(`${name}.bias`, 1, width, constant(0));
  }

  apply(x: Tensor): Tensor {
    return x.engine.tidy(() => {
      const centred = subtract(x, repeatColumn(sumColumns(x, 1 / x.columns), x.columns));
      const variance = sumColumns(multiply(centred, centred), 1 / x.columns);
      const normalised = scaleRows(centred, inverseRoot(variance, 1e-5));
      return add(gate(normalised, repeatRow(this.gain, x.rows)), repeatRow(this.bias, x.rows));
    });
  }
}
