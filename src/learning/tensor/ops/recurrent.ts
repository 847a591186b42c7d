import { recorded } from "../tape.js";
import { expectShape, type Tensor } from "../tensor.js";
import { add, splitColumns, subtract } from "./blocks.js";
import { linear } from "./linear.js";
import { sigmoid, tanh } from "./pointwise.js";
import { gate } from "./products.js";

/** The gates' matrices side by side, in PyTorch's order. */
export interface CellWeights {
  inputWeight: Tensor;
  hiddenWeight: Tensor;
  inputBias?: Tensor;
  hiddenBias?: Tensor;
}

/** One GRU step. The gates are reset, update and candidate. */
export function gruCell(x: Tensor, state: Tensor, weights: CellWeights): Tensor {
  const { engine, rows, columns: width } = state;
  const input = linear(x, weights.inputWeight, weights.inputBias);
  const hidden = linear(state, weights.hiddenWeight, weights.hiddenBias);
  expectShape("gruCell", input, rows, 3 * width);
  expectShape("gruCell", hidden, rows, 3 * width);
  return (engine.tape && engine.tape.rule !== "gradient" ? unfusedGru : fusedGru)(input, hidden, state);
}

function fusedGru(input: Tensor, hidden: Tensor, state: Tensor): Tensor {
  const { engine, rows, columns: width } = state;
  const y = engine.empty(rows, width);
  engine.kernels.gru(y.address, input.address, hidden.address, state.address, rows, width);
  engine.tape?.describe(y, { inputs: [input, hidden, state], apply: fusedGru });
  return recorded(y, [input, hidden], (dy, tape) => {
    // Nothing else reads the two projections, so their gradients can be overwritten.
    const [dInput, dHidden, dState] = [tape.sink(input, false), tape.sink(hidden, false), tape.sink(state)];
    engine.kernels.gruGradient(
      dInput.address,
      dHidden.address,
      dState.address,
      dy.address,
      input.address,
      hidden.address,
      state.address,
      rows,
      width,
    );
  });
}

/** The same step from simple operations, whose LRP and DeepLIFT rules it inherits. */
function unfusedGru(input: Tensor, hidden: Tensor, state: Tensor): Tensor {
  const [inputReset, inputUpdate, inputCandidate] = splitColumns(input, 3);
  const [hiddenReset, hiddenUpdate, hiddenCandidate] = splitColumns(hidden, 3);
  const reset = sigmoid(add(inputReset, hiddenReset));
  const update = sigmoid(add(inputUpdate, hiddenUpdate));
  const candidate = tanh(add(inputCandidate, gate(hiddenCandidate, reset)));
  return add(candidate, gate(subtract(state, candidate), update));
}

/** One LSTM step, from and to [hidden, cell]. The gates are input, forget, candidate and output. */
export function lstmCell(x: Tensor, [hidden, cell]: readonly Tensor[], weights: CellWeights): [Tensor, Tensor] {
  const projected = add(
    linear(x, weights.inputWeight, weights.inputBias),
    linear(hidden, weights.hiddenWeight, weights.hiddenBias),
  );
  const [input, forget, candidate, output] = splitColumns(projected, 4);
  const next = add(gate(cell, sigmoid(forget)), gate(tanh(candidate), sigmoid(input)));
  return [gate(tanh(next), sigmoid(output)), next];
}
