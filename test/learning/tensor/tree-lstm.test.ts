import { expect, test } from "vitest";
import { Random } from "../../../src/base/random.js";
import { Engine, type Linear, logistic, ParameterStore, TreeLstm } from "../../../src/learning/tensor/index.js";

test("the tree-LSTM equals its recursive definition", () => {
  const engine = new Engine();
  const layer = new TreeLstm(new ParameterStore(engine, { seed: 1 }), "tree", 1, 1);
  const parents = [-1, 0, 1, 1, 0, -1, -1, 6, 7, 8];
  const random = new Random(1);
  const inputs = parents.map(() => 3 * random.normal());
  const affine = ({ weight, bias }: Linear, x: number, part = 0) => x * weight.view()[part] + (bias?.view()[part] ?? 0);
  function stateOf(node: number): { hidden: number; cell: number } {
    const children = [...parents.keys()].filter((child) => parents[child] === node).map(stateOf);
    const sum = children.reduce((total, { hidden }) => total + hidden, 0);
    const part = (at: number) => affine(layer.input, inputs[node], at) + affine(layer.children, sum, at);
    let cell = logistic(part(0)) * Math.tanh(part(2));
    for (const child of children) {
      cell += child.cell * logistic(affine(layer.forgetInput, inputs[node]) + affine(layer.forgetChild, child.hidden));
    }
    return { hidden: logistic(part(1)) * Math.tanh(cell), cell };
  }
  const roots = layer.apply(engine.tensor(inputs.length, 1, inputs), parents).read();
  expect([...roots]).toEqual([0, 5, 6].map((root) => expect.closeTo(stateOf(root).hidden, 5)));
});
