import type { Tensor } from "../../../learning/tensor/index.js";
import { recorded } from "../../../learning/tensor/tape.js";

/**
 * Multiplies the rows of x from `offsets[g]` up to `offsets[g + 1]` by matrix g of the stack `weights`, and adds row g
 * of `biases`. It has only a gradient, and is for training both.
 */
export function groupedLinear(x: Tensor, offsets: ArrayLike<number>, weights: Tensor, biases: Tensor): Tensor {
  const { kernels } = x.engine;
  const [inputs, outputs] = [x.columns, weights.columns];
  const y = x.engine.empty(x.rows, outputs);
  const at = (tensor: Tensor, row: number): number => tensor.address + row * tensor.columns * 4;
  const eachGroup = (visit: (group: number, first: number, rows: number) => void): void => {
    for (let group = 0; group < biases.rows; group++) {
      if (offsets[group + 1] > offsets[group]) visit(group, offsets[group], offsets[group + 1] - offsets[group]);
    }
  };
  eachGroup((group, first, rows) => {
    const [matrix, bias] = [at(weights, group * inputs), at(biases, group)];
    kernels.gemm(at(y, first), at(x, first), matrix, rows, outputs, inputs, false, false, bias, false);
  });
  return recorded(y, [x, weights, biases], (dy, tape) => {
    const [dx, dWeights, dBiases] = [x, weights, biases].map((tensor) => tape.sink(tensor));
    eachGroup((group, first, rows) => {
      const [upstream, top] = [at(dy, first), group * inputs];
      kernels.gemm(at(dx, first), upstream, at(weights, top), rows, inputs, outputs, false, true, 0, true);
      kernels.gemm(at(dWeights, top), at(x, first), upstream, inputs, outputs, rows, true, false, 0, true);
      kernels.addBlock(at(dBiases, group), 0, upstream, outputs, rows, outputs, 1, true);
    });
  });
}
