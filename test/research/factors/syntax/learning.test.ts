import { expect, it } from "vitest";
import { Random } from "../../../../src/base/random.js";
import { Engine, normal, ParameterStore, softmaxCrossEntropy } from "../../../../src/learning/tensor/index.js";
import { growForest } from "../../../../src/research/factors/syntax/forest.js";
import { GraphCodeVec } from "../../../../src/research/factors/syntax/graph-code-vec.js";
import { groupedLinear } from "../../../../src/research/factors/syntax/grouped-linear.js";
import type { Lexicon } from "../../../../src/research/factors/syntax/lexicon.js";

it("gives grouped products the gradient that small changes show", () => {
  const engine = new Engine();
  const store = new ParameterStore(engine, { seed: 1 });
  const x = store.add("x", 4, 2, normal(1));
  const [weights, biases] = [store.add("weights", 6, 3, normal(1)), store.add("biases", 3, 3, normal(1))];
  const loss = () => softmaxCrossEntropy(groupedLinear(x, [0, 3, 3, 4], weights, biases), [0, 1, 2, 0]);
  store.reserveGradients();
  engine.record({ train: store }, (tape) => tape.backward(loss()));
  for (const [at, value] of store.values.slice().entries()) {
    const [high, low] = [0.01, -0.01, 0].map((step) => {
      store.values[at] = value + step;
      return engine.scope(() => loss().item());
    });
    expect(store.gradients[at]).toBeCloseTo((high - low) / 0.02, 2);
  }
});

it("gives like vectors to words with like contexts", () => {
  // Words 1 and 2 go with 5, and words 3 and 4 with 6.
  const graphs = Array.from({ length: 128 }, (_, at) => ({
    ids: Int32Array.of(1 + (at % 4), at % 4 < 2 ? 5 : 6),
    from: Int32Array.of(0, 1),
    to: Int32Array.of(1, 0),
    labels: Int32Array.of(0, 1),
  }));
  const model = new GraphCodeVec({ wordCount: 7, labelCount: 2 } as Lexicon, 16, 1);
  model.train(graphs, 20, () => {});
  const contexts = graphs.slice(0, 4).map((graph) => model.vectors(graph, model.messagesOf([graph])).slice(48));
  const gap = (a: number, b: number) => Math.hypot(...contexts[a].map((value, at) => value - contexts[b][at]));
  expect(Math.max(gap(0, 1), gap(2, 3))).toBeLessThan(Math.min(gap(0, 2), gap(1, 3)) / 2);
  expect(model.vectors(graphs[0], model.messagesOf([graphs[0]]), Float32Array.of(0, 1)).slice(48)).toEqual(
    new Float32Array(16),
  );
});

it("grows a forest that learns what no single threshold can", () => {
  const random = new Random(1);
  const rows = Array.from({ length: 600 }, () => Float32Array.from({ length: 4 }, () => random.normal()));
  const targets = rows.map(([a, b]) => Number(a > 0 !== b > 0));
  const guess = growForest(rows.slice(0, 400), targets.slice(0, 400), 15, random);
  expect(rows.filter((row, at) => at >= 400 && guess(row) === targets[at]).length).toBeGreaterThan(180);
});
