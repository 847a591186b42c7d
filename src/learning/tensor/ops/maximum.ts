import { recorded } from "../tape.js";
import type { Tensor } from "../tensor.js";

/** Each window is the rows from its start up to, and not including, its end. */
export interface Windows {
  starts: ArrayLike<number>;
  ends: ArrayLike<number>;
}

/**
 * Each column's maximum over each window of rows, or zero for an empty window.
 *
 * The gradient and LRP give everything to the winner, and share it evenly in a tie. DeepLIFT does the same with the
 * winner of whichever run has the larger maximum, scaled so that it accounts for exactly the output's change.
 */
export function windowMax(x: Tensor, { starts, ends }: Windows): Tensor {
  const width = x.columns;
  const y = x.engine.zeros(starts.length, width);
  const [inputs, outputs] = [x.view(), y.view()];
  for (let window = 0; window < y.rows; window++) {
    for (let row = starts[window]; row < ends[window]; row++) {
      const first = row === starts[window];
      for (let column = 0, out = window * width; column < width; column++, out++) {
        const value = inputs[row * width + column];
        outputs[out] = first ? value : Math.max(outputs[out], value);
      }
    }
  }

  return recorded(y, [x], (dy, tape) => {
    const [dx, upstream] = [tape.sink(x).view(), dy.view()];
    const deeplift = tape.rule === "deeplift";
    const baseInputs = deeplift ? tape.referenceOf(x).view() : inputs;
    const baseOutputs = deeplift ? tape.referenceOf(y).view() : outputs;
    for (let out = 0; out < y.size; out++) {
      const window = Math.floor(out / width);
      const [first, end] = [starts[window] * width + (out % width), ends[window] * width];
      const rise = outputs[out] - baseOutputs[out];
      const contenders = rise >= 0 ? inputs : baseInputs;
      const best = rise >= 0 ? outputs[out] : baseOutputs[out];
      let ties = 0;
      for (let at = first; at < end; at += width) if (contenders[at] === best) ties++;
      for (let at = first; at < end; at += width) {
        if (contenders[at] !== best) continue;
        const run = inputs[at] - baseInputs[at];
        dx[at] += (upstream[out] / ties) * (run === 0 ? 1 : rise / run);
      }
    }
  });
}
