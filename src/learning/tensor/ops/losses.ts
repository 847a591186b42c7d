// Each loss is a 1 x 1 weighted sum, never a mean, so that the parts of a split batch add up.
import { recorded } from "../tape.js";
import { expectLength, type Tensor } from "../tensor.js";
import { checkedIndex } from "./links.js";
import { logistic } from "./pointwise.js";

/** A loss worked out in TypeScript from x's values: its value, and its gradient with respect to x. */
export function customLoss(x: Tensor, value: number, gradient: ArrayLike<number>): Tensor {
  expectLength("gradient values", gradient, x.size);
  return recorded(x.engine.full(1, 1, value), [x], (dy, tape) => {
    if (tape.rule !== "gradient") throw new Error(`A loss has no ${tape.rule} rule; start from the model's output`);
    const [dx, upstream] = [tape.sink(x).view(), dy.item()];
    for (let at = 0; at < dx.length; at++) dx[at] += upstream * gradient[at];
  });
}

/** Binary cross-entropy of each logit against a target from 0 to 1. */
export function binaryCrossEntropy(logits: Tensor, targets: ArrayLike<number>, weights?: ArrayLike<number>): Tensor {
  expectLength("targets", targets, logits.size);
  if (weights) expectLength("loss weights", weights, logits.size);
  let total = 0;
  const gradient = logits.peek().map((logit, at) => {
    const weight = weights ? weights[at] : 1;
    total += weight * (Math.max(logit, 0) - logit * targets[at] + Math.log1p(Math.exp(-Math.abs(logit))));
    return weight * (logistic(logit) - targets[at]);
  });
  return customLoss(logits, total, gradient);
}

/** Cross-entropy of each row's softmax against the index of its class. */
export function softmaxCrossEntropy(logits: Tensor, labels: ArrayLike<number>, weights?: ArrayLike<number>): Tensor {
  const { rows, columns } = logits;
  expectLength("labels", labels, rows);
  if (weights) expectLength("loss weights", weights, rows);
  const gradient = logits.read();
  let total = 0;
  for (let row = 0; row < rows; row++) {
    const values = gradient.subarray(row * columns, (row + 1) * columns);
    const label = checkedIndex("Class", labels[row], columns);
    const weight = weights ? weights[row] : 1;
    const largest = values.reduce((a, b) => Math.max(a, b));
    const logSum = largest + Math.log(values.reduce((sum, value) => sum + Math.exp(value - largest), 0));
    total += weight * (logSum - values[label]);
    values.set(values.map((value, column) => weight * (Math.exp(value - logSum) - (column === label ? 1 : 0))));
  }
  return customLoss(logits, total, gradient);
}
