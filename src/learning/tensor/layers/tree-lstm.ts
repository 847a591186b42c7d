import { add, splitColumns } from "../ops/blocks.js";
import { gatherRows, Links, propagate, range } from "../ops/links.js";
import { sigmoid, tanh } from "../ops/pointwise.js";
import { gate } from "../ops/products.js";
import type { ParameterStore } from "../parameters.js";
import type { Tensor } from "../tensor.js";
import { Linear } from "./basic.js";

/** The nodes at one depth of a forest. */
interface Level {
  readonly rows: number[];
  /** Each one's parent, as a place in the level above. */
  readonly parents: number[];
}

/** The child-sum cell of "Improved Semantic Representations From Tree-Structured Long Short-Term Memory Networks". */
export class TreeLstm {
  /** These two give the input gate, the output gate and the candidate, side by side. */
  readonly input: Linear;
  readonly children: Linear;
  readonly forgetInput: Linear;
  readonly forgetChild: Linear;

  constructor(store: ParameterStore, name: string, inputs: number, width: number) {
    this.input = new Linear(store, `${name}.input`, inputs, 3 * width);
    this.children = new Linear(store, `${name}.children`, width, 3 * width, { bias: false });
    this.forgetInput = new Linear(store, `${name}.forgetInput`, inputs, width);
    this.forgetChild = new Linear(store, `${name}.forgetChild`, width, width, { bias: false });
  }

  /** One row for each root, in order. `parents` gives each row's parent, which is an earlier row, or -1. */
  apply(x: Tensor, parents: ArrayLike<number>): Tensor {
    let below: { hidden: Tensor; cell: Tensor; parents: number[] } | undefined;
    for (const level of levelsOf(parents).reverse()) {
      const own = gatherRows(x, level.rows);
      let projected = this.input.apply(own);
      let remembered: Tensor | undefined;
      if (below) {
        const { hidden, cell, parents: targets } = below;
        const list = { inputRows: hidden.rows, outputRows: own.rows, sources: range(hidden.rows), targets };
        const upwards = new Links(x.engine, list);
        projected = add(projected, this.children.apply(propagate(hidden, upwards)));
        const forget = add(gatherRows(this.forgetInput.apply(own), targets), this.forgetChild.apply(hidden));
        remembered = propagate(gate(cell, sigmoid(forget)), upwards);
      }
      const [input, output, candidate] = splitColumns(projected, 3);
      const fresh = gate(tanh(candidate), sigmoid(input));
      const cell = remembered ? add(fresh, remembered) : fresh;
      below = { hidden: gate(tanh(cell), sigmoid(output)), cell, parents: level.parents };
    }
    return below?.hidden ?? x.engine.zeros(0, this.forgetChild.weight.columns);
  }
}

function levelsOf(parents: ArrayLike<number>): Level[] {
  const levels: Level[] = [];
  const [depths, places] = [new Int32Array(parents.length), new Int32Array(parents.length)];
  for (let row = 0; row < parents.length; row++) {
    const parent = parents[row];
    if (parent >= row) throw new RangeError(`Row ${row} must come after its parent, ${parent}`);
    depths[row] = parent < 0 ? 0 : depths[parent] + 1;
    levels[depths[row]] ??= { rows: [], parents: [] };
    const level = levels[depths[row]];
    places[row] = level.rows.push(row) - 1;
    if (parent >= 0) level.parents.push(places[parent]);
  }
  return levels;
}
