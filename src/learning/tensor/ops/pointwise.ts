import { Activation } from "../kernels.js";
import { recorded } from "../tape.js";
import type { Tensor } from "../tensor.js";

/** Below this, a difference is too small to divide by. */
const TINY = 1e-9;

/** A function of one number. Its kernel, where it has one, does the forward pass and the gradient. */
interface Curve {
  value(x: number): number;
  slope(x: number): number;
  kernel?: Activation;
}

/**
 * LRP passes relevance through unchanged, which is the multiplier f(x) / x. DeepLIFT's multiplier is the slope
 * of the chord between the two runs.
 */
function pointwise(x: Tensor, curve: Curve): Tensor {
  const { value, slope, kernel } = curve;
  const { kernels } = x.engine;
  const y = x.engine.empty(x.rows, x.columns);
  if (kernel === undefined) y.view().set(x.peek().map(value));
  else kernels.activate(kernel, y.address, x.address, x.size);
  x.engine.tape?.describe(y, { inputs: [x], apply: (some) => pointwise(some, curve) });

  return recorded(y, [x], (dy, tape) => {
    if (tape.rule === "gradient" && kernel !== undefined) {
      kernels.activateGradient(kernel, tape.sink(x).address, dy.address, y.address, x.size);
      return;
    }
    const [dx, upstream, inputs] = [tape.sink(x).view(), dy.peek(), x.peek()];
    const bases = tape.rule === "deeplift" ? tape.referenceOf(x).peek() : undefined;
    for (let at = 0; at < dx.length; at++) {
      const input = inputs[at];
      const run = bases ? input - bases[at] : input;
      const rise = bases ? value(input) - value(bases[at]) : value(input);
      dx[at] += upstream[at] * (tape.rule === "gradient" || Math.abs(run) < TINY ? slope(input) : rise / run);
    }
  });
}

export function logistic(x: number): number {
  return 1 / (1 + Math.exp(-x));
}

export function relu(x: Tensor): Tensor {
  return pointwise(x, { value: (v) => Math.max(v, 0), slope: (v) => (v > 0 ? 1 : 0), kernel: Activation.relu });
}

export function tanh(x: Tensor): Tensor {
  return pointwise(x, { value: Math.tanh, slope: (v) => 1 - Math.tanh(v) ** 2, kernel: Activation.tanh });
}

export function sigmoid(x: Tensor): Tensor {
  return pointwise(x, { value: logistic, slope: (v) => logistic(v) * logistic(-v), kernel: Activation.sigmoid });
}

/** Inputs are clamped to ±87, where float32 ends. */
export function exp(x: Tensor): Tensor {
  return pointwise(x, { value: Math.exp, slope: Math.exp, kernel: Activation.exp });
}

/** 1 / sqrt(x + epsilon). */
export function inverseRoot(x: Tensor, epsilon: number): Tensor {
  return pointwise(x, { value: (v) => 1 / Math.sqrt(v + epsilon), slope: (v) => -0.5 * (v + epsilon) ** -1.5 });
}

/** Zeroes a share `rate` of the elements and scales up the rest. It does nothing unless the tape has a `random`. */
export function dropout(x: Tensor, rate: number): Tensor {
  if (!(rate >= 0 && rate < 1)) throw new RangeError(`A dropout rate must be at least 0 and below 1, not ${rate}`);
  const { kernels, tape: recording } = x.engine;
  const random = recording?.options.random;
  if (!random || rate === 0) return x;
  const seed = recording.choose(() => random.below(2 ** 32) | 0);
  const y = x.engine.zeros(x.rows, x.columns);
  kernels.dropout(y.address, x.address, x.size, rate, seed);
  return recorded(y, [x], (dy, tape) => kernels.dropout(tape.sink(x).address, dy.address, x.size, rate, seed));
}
