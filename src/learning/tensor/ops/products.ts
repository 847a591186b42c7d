import { recorded } from "../tape.js";
import { expectShape, type Tensor } from "../tensor.js";
import { repeatColumn } from "./linear.js";

/** LRP gives `a` the share `shareOfA` of the relevance. DeepLIFT multiplies by the other factor's mean over both runs. */
function product(a: Tensor, b: Tensor, shareOfA: number): Tensor {
  expectShape("A product", b, a.rows, a.columns);
  const { kernels } = a.engine;
  const y = a.engine.empty(a.rows, a.columns);
  kernels.multiply(y.address, a.address, b.address, y.size, 1, false);
  a.engine.tape?.describe(y, { inputs: [a, b], apply: multiply });

  return recorded(y, [a, b], (dy, tape) => {
    const send = (factor: Tensor, other: Tensor, share: number): void => {
      if (!tape.wants(factor) || (tape.rule === "lrp" && share === 0)) return;
      const others = tape.rule === "deeplift" ? [other, tape.referenceOf(other)] : [other];
      const weight = tape.rule === "lrp" ? share : 1 / others.length;
      for (const each of others)
        kernels.multiply(tape.sink(factor).address, dy.address, each.address, y.size, weight, true);
    };
    send(a, b, shareOfA);
    send(b, a, 1 - shareOfA);
  });
}

/** The element-wise product of two signals. LRP gives each half of the relevance. */
export function multiply(a: Tensor, b: Tensor): Tensor {
  return product(a, b, 0.5);
}

/** The element-wise product of a signal and a gate or constant. LRP gives all the relevance to the signal. */
export function gate(signal: Tensor, gates: Tensor): Tensor {
  return product(signal, gates, 1);
}

/** Gates each row by its entry in a column. */
export function scaleRows(x: Tensor, column: Tensor): Tensor {
  return gate(x, repeatColumn(column, x.columns));
}
