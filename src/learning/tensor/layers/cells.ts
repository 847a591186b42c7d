import { type CellWeights, gruCell, lstmCell } from "../ops/recurrent.js";
import { type ParameterStore, uniform } from "../parameters.js";
import type { Tensor } from "../tensor.js";

/** A recurrent cell. Its state is `parts` tensors of `width` columns, of which the first is its output. */
export interface Cell {
  readonly width: number;
  readonly parts: number;
  step(x: Tensor, state: readonly Tensor[]): Tensor[];
}

function cellWeights(
  store: ParameterStore,
  name: string,
  inputs: number,
  width: number,
  gates: number,
  bias: boolean,
): CellWeights {
  const add = (part: string, rows: number): Tensor =>
    store.add(`${name}.${part}`, rows, gates * width, uniform(1 / Math.sqrt(width)));
  const matrices = { inputWeight: add("inputWeight", inputs), hiddenWeight: add("hiddenWeight", width) };
  return bias ? { ...matrices, inputBias: add("inputBias", 1), hiddenBias: add("hiddenBias", 1) } : matrices;
}

export class Gru implements Cell {
  readonly parts: number = 1;
  readonly weights: CellWeights;

  constructor(
    store: ParameterStore,
    name: string,
    inputs: number,
    readonly width: number,
    { bias = true }: { bias?: boolean } = {},
  ) {
    this.weights = cellWeights(store, name, inputs, width, 3, bias);
  }

  apply(x: Tensor, state: Tensor): Tensor {
    return gruCell(x, state, this.weights);
  }

  step(x: Tensor, [state]: readonly Tensor[]): Tensor[] {
    return [this.apply(x, state)];
  }
}

export class Lstm implements Cell {
  readonly parts: number = 2;
  readonly weights: CellWeights;

  constructor(
    store: ParameterStore,
    name: string,
    inputs: number,
    readonly width: number,
    { bias = true }: { bias?: boolean } = {},
  ) {
    this.weights = cellWeights(store, name, inputs, width, 4, bias);
  }

  step(x: Tensor, state: readonly Tensor[]): Tensor[] {
    return lstmCell(x, state, this.weights);
  }
}
