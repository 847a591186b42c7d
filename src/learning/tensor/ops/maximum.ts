import type { LinkList } from "../row-form.js";
import { recorded } from "../tape.js";
import type { Tensor } from "../tensor.js";

/** Each window is the rows from its start up to, and not including, its end. They come in order of both. */
export interface Windows {
  starts: ArrayLike<number>;
  ends: ArrayLike<number>;
}

function windowLinks(inputRows: number, { starts, ends }: Windows): LinkList {
  const [sources, targets]: number[][] = [[], []];
  for (let window = 0; window < starts.length; window++) {
    for (let row = starts[window]; row < ends[window]; row++) {
      sources.push(row);
      targets.push(window);
    }
  }
  return { inputRows, outputRows: starts.length, sources, targets };
}

/** Each segment as a window. */
export function windowsOf(offsets: ArrayLike<number>): Windows {
  const bounds = Int32Array.from(offsets);
  return { starts: bounds.subarray(0, -1), ends: bounds.subarray(1) };
}

/**
 * Each column's maximum over each window of rows, or zero for an empty window.
 *
 * The gradient and LRP give everything to the winner, and share it evenly in a tie. DeepLIFT does the same with the
 * winner of whichever run has the larger maximum, scaled so that it accounts for exactly the output's change.
 */
export function windowMax(x: Tensor, { starts, ends }: Windows): Tensor {
  const { engine, columns: width } = x;
  const { arena, kernels } = engine;
  const y = engine.empty(starts.length, width);
  const [firsts, pasts] = [starts, ends].map((bounds) => {
    const { address } = arena.allocate(y.rows);
    arena.indices(address, y.rows).set(bounds);
    return address;
  });
  kernels.windowMax(y.address, x.address, width, firsts, pasts, y.rows);
  engine.tape?.describe(y, {
    inputs: [x],
    linksFrom: () => windowLinks(x.rows, { starts, ends }),
    reduce: (rows, offsets) => windowMax(rows, windowsOf(offsets)),
  });

  return recorded(y, [x], (dy, tape) => {
    const deeplift = tape.rule === "deeplift";
    if (kernels.windowMaxGradient && !deeplift) {
      const [sink, shares] = [tape.sink(x).address, tape.scratch(y.rows, width).address];
      kernels.windowMaxGradient(sink, shares, dy.address, x.address, y.address, x.rows, width, firsts, pasts, y.rows);
      return;
    }
    const [dx, upstream, inputs, outputs] = [tape.sink(x).view(), dy.peek(), x.peek(), y.peek()];
    const baseInputs = deeplift ? tape.referenceOf(x).peek() : inputs;
    const baseOutputs = deeplift ? tape.referenceOf(y).peek() : outputs;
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
