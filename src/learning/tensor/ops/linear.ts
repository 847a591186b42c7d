import { recorded, type Tape } from "../tape.js";
import { expectShape, type Tensor } from "../tensor.js";

/**
 * x W + b, with W as inputs x outputs and b as one row. LRP and DeepLIFT take W and b to be constants.
 * Under LRP, the attribution of a watched b is the relevance that it absorbs.
 */
export function linear(x: Tensor, weight: Tensor, bias?: Tensor): Tensor {
  const { engine, rows, columns: inputs } = x;
  const outputs = weight.columns;
  expectShape("linear", weight, inputs, outputs);
  if (bias) expectShape("linear", bias, 1, outputs);
  const { kernels } = engine;
  const y = engine.empty(rows, outputs);
  kernels.gemm(y.address, x.address, weight.address, rows, outputs, inputs, false, false, bias?.address ?? 0, false);
  const gamma = engine.tape?.nextGamma(weight) ?? 0;
  if (engine.tape && !engine.tape.wants(weight) && !(bias && engine.tape.wants(bias))) {
    engine.tape.describe(y, { inputs: [x], apply: (some) => linear(some, weight, bias) });
  }

  return recorded(y, [x, weight, bias], (dy, tape) => {
    if (gamma > 0) return gammaRule(tape, gamma, x, weight, bias, y, dy);
    if (tape.wants(x)) {
      kernels.gemm(tape.sink(x).address, dy.address, weight.address, rows, inputs, outputs, false, true, 0, true);
    }
    if (tape.rule === "deeplift") return;
    if (tape.rule === "gradient" && tape.wants(weight)) {
      kernels.gemm(tape.sink(weight).address, x.address, dy.address, inputs, outputs, rows, true, false, 0, true);
    }
    if (bias && tape.wants(bias))
      kernels.addBlock(tape.sink(bias).address, 0, dy.address, outputs, rows, outputs, 1, true);
  });
}

/**
 * LRP's gamma rule for signed inputs: a term x w with the sign s of its output counts 1 + gamma times.
 * That is (1 + gamma/2) x w + (gamma/2) s |x| |w|, so the whole rule is three matrix products.
 */
function gammaRule(
  tape: Tape,
  gamma: number,
  x: Tensor,
  weight: Tensor,
  bias: Tensor | undefined,
  y: Tensor,
  dy: Tensor,
): void {
  const { engine } = x;
  const dx = tape.sink(x).view();
  const absorbed = bias && tape.wants(bias) ? { sink: tape.sink(bias).view(), values: bias.peek() } : undefined;
  engine.scope(() => {
    const { kernels } = engine;
    const magnitude = (of: Tensor): Tensor => engine.tensor(of.rows, of.columns, of.peek().map(Math.abs));
    const weightSizes = magnitude(weight);
    const termSizes = linear(magnitude(x), weightSizes, bias && magnitude(bias)).view();
    const outputs = y.peek();
    const half = gamma / 2;
    const shares = dy.peek().map((multiplier, at) => {
      const size = Math.abs(outputs[at]);
      return size === 0 ? 0 : (multiplier * size) / ((1 + half) * size + half * termSizes[at]);
    });
    for (let at = 0; absorbed && at < shares.length; at++) {
      const column = at % y.columns;
      absorbed.sink[column] += shares[at] * (1 + half + half * Math.sign(outputs[at] * absorbed.values[column]));
    }
    const sendBack = (values: Float32Array, through: Tensor): Float32Array => {
      const out = engine.empty(x.rows, x.columns);
      const { address } = engine.tensor(y.rows, y.columns, values);
      kernels.gemm(out.address, address, through.address, x.rows, x.columns, y.columns, false, true, 0, false);
      return out.view();
    };
    const plain = sendBack(shares, weight);
    const boost = sendBack(
      shares.map((share, at) => share * Math.sign(outputs[at])),
      weightSizes,
    );
    const inputs = x.peek();
    for (let at = 0; at < dx.length; at++) dx[at] += (1 + half) * plain[at] + half * Math.sign(inputs[at]) * boost[at];
  });
}

/** Each row's sum, times `factor`, as a column. */
export function sumColumns(x: Tensor, factor: number = 1): Tensor {
  return linear(x, x.engine.full(x.columns, 1, factor));
}

/** A column repeated `count` times. */
export function repeatColumn(column: Tensor, count: number): Tensor {
  return linear(column, column.engine.full(1, count, 1));
}
