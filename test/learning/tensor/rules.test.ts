import fc from "fast-check";
import { describe, expect, test } from "vitest";
import type { Random } from "../../../src/base/random.js";
import * as t from "../../../src/learning/tensor/index.js";
import { dot, expectClose, noise, onEachBackend, randomEdges, randomOffsets, seeded, sum } from "./support.js";

interface Setting {
  store: t.ParameterStore;
  random: Random;
  rows: number;
  width: number;
  offsets: number[];
  edges: Required<t.Edges>;
  /** Off for LRP, where biases absorb relevance. */
  bias: boolean;
}

/** Makes an operation on two rows x width inputs and an edge mask, with any parameters it needs. */
type Case = (setting: Setting) => (x: t.Tensor, y: t.Tensor, mask: t.Tensor) => t.Tensor;

function sequences(Cell: typeof t.Gru | typeof t.Lstm, reverse: boolean): Case {
  return ({ store, width, offsets, bias }) => {
    const cell = new Cell(store, "cell", width, 3, { bias });
    return (x) => t.concatRows(Object.values(t.runSequences(cell, x, offsets, { reverse })));
  };
}

function gatedGraph(weightsPerStep: boolean, edgeTypes = 2): Case {
  return ({ store, rows, width, edges, bias }) => {
    const layer = new t.GatedGraph(store, "gated", { width: width + 1, steps: 3, edgeTypes, weightsPerStep, bias });
    const typed = { ...edges, types: edgeTypes > 1 ? edges.types : undefined, typeCount: edgeTypes };
    return (x, _, mask) => layer.apply(x, t.messageLinks(x.engine, rows, typed), mask);
  };
}

const CONSERVING: Record<string, Case> = {
  add: () => (x, y) => t.add(x, y, 0.7),
  subtract: () => t.subtract,
  scale: () => (x) => t.scale(x, -1.5),
  reshape: () => (x) => t.reshape(x, x.columns, x.rows),
  concatColumns: () => (x, y) => t.concatColumns([x, y, x]),
  concatRows: () => (x, y) => t.concatRows([x, y, x]),
  sliceColumns: () => (x) => t.sliceColumns(x, x.columns >> 1, x.columns),
  sliceRows: () => (x) => t.sliceRows(x, x.rows >> 1, x.rows),
  sumColumns: () => (x) => t.sumColumns(x, 0.5),
  relu: () => t.relu,
  tanh: () => t.tanh,
  sigmoid: () => t.sigmoid,
  exp: () => t.exp,
  inverseRoot: () => (x) => t.inverseRoot(x, 2),
  dropout: () => (x) => t.dropout(x, 0.3),
  multiply: () => t.multiply,
  square: () => (x) => t.multiply(x, x),
  gate: () => t.gate,
  scaleRows: () => (x, y) => t.scaleRows(x, t.sliceColumns(y, 0, 1)),
  gatherRows: (s) => (x) => t.gatherRows(x, s.edges.from),
  embeddingBag: (s) => (x) =>
    t.embeddingBag(x, { ids: s.edges.from, weights: s.edges.weights, offsets: [0, 1, s.edges.from.length] }),
  propagate: (s) => (x, _, mask) => t.propagate(x, t.messageLinks(x.engine, s.rows, s.edges), mask),
  segmentSum: (s) => (x) => t.segmentSum(x, s.offsets),
  segmentMean: (s) => (x) => t.segmentMean(x, s.offsets),
  segmentMax: (s) => (x) => t.segmentMax(x, s.offsets),
  segmentSoftmax: (s) => (x, y) => t.gate(x, t.segmentSoftmax(y, s.offsets)),
  maxPool: (s) => (x) => t.maxPool({ values: x, offsets: s.offsets }, 3, 2).values,
  linear: ({ store, width, random, bias }) => {
    const layer = new t.Linear(store, "linear", width, 1 + random.below(19), { bias });
    return (x) => layer.apply(x);
  },
  gru: ({ store, width, bias }) => {
    const cell = new t.Gru(store, "gru", width, width, { bias });
    return (x, y) => cell.apply(x, y);
  },
  lstm: ({ store, width, bias }) => {
    const cell = new t.Lstm(store, "lstm", width, width, { bias });
    return (x, y) => t.concatRows(cell.step(x, [y, x]));
  },
  "GRU over sequences": sequences(t.Gru, false),
  "LSTM over reversed sequences": sequences(t.Lstm, true),
  "gated graph": gatedGraph(false),
  "gated graph with weights per step": gatedGraph(true),
  "gated graph with one edge type, which training folds": gatedGraph(false, 1),
  gcn: ({ store, rows, width, edges, bias }) => {
    const layer = new t.Gcn(store, "gcn", width, 5, { bias });
    return (x, _, mask) => layer.apply(x, t.gcnLinks(x.engine, rows, edges), mask);
  },
  convolution: ({ store, width, offsets, bias }) => {
    const layer = new t.Convolution(store, "convolution", width, 5, 3, { bias });
    return (values) => layer.apply({ values, offsets }).values;
  },
  "attention pool": ({ store, width, offsets }) => {
    const pool = new t.AttentionPool(store, "attention", width);
    return (x) => pool.apply(x, offsets);
  },
  "top-k pool": ({ store, width, offsets, edges }) => {
    const pool = new t.TopKPool(store, "top", width, 0.6);
    return (values, _, mask) => {
      const top = pool.apply({ values, offsets, edges, mask });
      return t.propagate(top.values, t.messageLinks(values.engine, top.values.rows, top.edges), top.mask);
    };
  },
  "layer norm": ({ store, width }) => {
    const layer = new t.LayerNorm(store, "norm", 2 * width + 2);
    // The constant columns keep the deviation away from zero, where differences would be too coarse.
    return (x, y) => {
      const spread = (value: number) => x.engine.full(x.rows, 1, value);
      const normal = layer.apply(t.concatColumns([x, y, spread(1), spread(-1)]));
      return t.sliceColumns(normal, 0, 2 * width);
    };
  },
};

const EXPLAINABLE: Record<string, Case> = {
  ...CONSERVING,
  segmentLogSumExp: (s) => (x) => t.segmentLogSumExp(x, s.offsets),
};

const ALL: Record<string, Case> = {
  ...EXPLAINABLE,
  binaryCrossEntropy: ({ random, rows, width }) => {
    const [targets, weights] = [noise(random, rows * width).map(Math.abs), noise(random, rows * width)];
    return (x) => t.binaryCrossEntropy(x, targets, weights);
  },
  softmaxCrossEntropy: ({ random, rows, width }) => {
    const [labels, weights] = [Array.from({ length: rows }, () => random.below(width)), noise(random, rows)];
    return (x) => t.softmaxCrossEntropy(x, labels, weights);
  },
};

/** Distinct values that stay clear of zero and of each other, so that a small step crosses no kink. */
function spaced(random: Random, count: number): Float32Array {
  const half = Math.ceil(count / 2);
  return Float32Array.from(
    random.shuffle(Array.from({ length: 2 * half }, (_, at) => (at - half + 0.5) / half)).slice(0, count),
  );
}

onEachBackend("backward rules", (engine, runs) => {
  function forRandomSizes(make: Case, bias: boolean, check: (trial: ReturnType<typeof prepare>) => void) {
    const size = fc.integer({ min: 1, max: 11 });
    const property = fc.property(size, size, fc.noShrink(fc.integer()), (rows, width, seed) =>
      engine.scope(() => check(prepare(make, bias, rows, width, seed))),
    );
    fc.assert(property, { numRuns: runs(25) });
  }

  function prepare(make: Case, bias: boolean, rows: number, width: number, seed: number) {
    const random = seeded(seed);
    const store = new t.ParameterStore(engine, { seed });
    const edges = randomEdges(random, rows, 2);
    const operation = make({ store, random, rows, width, bias, edges, offsets: randomOffsets(random, rows) });
    store.reserveGradients();
    const draw = () => [spaced(random, rows * width), spaced(random, rows * width)];
    const maskValues = noise(random, edges.from.length);
    const run = (tape: t.Tape, values: Float32Array[]) => {
      const [x, y] = values.map((each) => tape.watch(engine.tensor(rows, width, each)));
      const mask = tape.watch(engine.tensor(maskValues.length, 1, maskValues));
      return { x, y, mask, output: operation(x, y, mask) };
    };
    return {
      store,
      random,
      draw,
      run,
      maskValues,
      seedFor: (output: t.Tensor) => noise(seeded(seed + 1), output.size),
    };
  }

  describe("the gradient matches finite differences", () => {
    test.each(Object.entries(ALL))("%s", (_, make) =>
      forRandomSizes(make, true, ({ store, random, draw, run, maskValues, seedFor }) => {
        const values = draw();
        const gradients = engine.record({ train: store, random: seeded(1) }, (tape) => {
          const { x, y, mask, output } = run(tape, values);
          tape.backward(output, seedFor(output));
          return [x, y, mask, ...store.parameters.values()].map((tensor) => tape.gradient(tensor));
        });
        const inputs = [...values, maskValues].map((each) => ({ view: () => each }));
        for (const [which, variable] of [...inputs, ...store.parameters.values()].entries()) {
          const start = variable.view().slice();
          const [direction, step] = [noise(random, start.length), 1e-3];
          const [ahead, behind] = [step, -step].map((distance) => {
            variable.view().set(start.map((value, at) => value + distance * direction[at]));
            return engine.record({ random: seeded(1) }, (tape) => {
              const { output } = run(tape, values);
              return dot(output.view(), seedFor(output));
            });
          });
          variable.view().set(start);
          expectClose([dot(gradients[which], direction)], [(ahead - behind) / (2 * step)], 3e-3);
        }
      }),
    );
  });

  describe.each([0, 1.5])("LRP with gamma %d conserves relevance", (gamma) => {
    test.each(Object.entries(CONSERVING).filter(([name]) => name !== "layer norm"))("%s", (_, make) =>
      forRandomSizes(make, false, ({ draw, run, seedFor }) =>
        engine.record({ rule: "lrp", gamma, random: seeded(1) }, (tape) => {
          const { x, y, output } = run(tape, draw());
          tape.backward(output, seedFor(output));
          expectClose(
            [sum(tape.attribution(x)) + sum(tape.attribution(y))],
            [dot(output.view(), seedFor(output))],
            1e-4,
          );
        }),
      ),
    );
  });

  describe("DeepLIFT's contributions add up to the output's change", () => {
    test.each(Object.entries(EXPLAINABLE))("%s", (_, make) =>
      forRandomSizes(make, true, ({ draw, run, seedFor }) =>
        engine.record({ rule: "deeplift", random: seeded(1) }, (tape) => {
          const { x, y, output } = run(tape, draw());
          const base = tape.reference(() => run(tape, draw())).output;
          const seed = seedFor(output);
          tape.backward(output, seed);
          expectClose(
            [sum(tape.attribution(x)) + sum(tape.attribution(y))],
            [dot(output.view(), seed) - dot(base.view(), seed)],
            1e-4,
          );
        }),
      ),
    );
  });

  function explain(
    options: t.TapeOptions,
    model: (x: t.Tensor) => t.Tensor,
    rows: number,
    values: number[],
    base = values.map(() => 0),
  ) {
    return engine.record(options, (tape) => {
      const x = tape.watch(engine.tensor(rows, values.length / rows, values));
      const output = model(x);
      if (options.rule === "deeplift") tape.reference(() => model(engine.tensor(x.rows, x.columns, base)));
      tape.backward(output);
      return tape.attribution(x);
    });
  }

  test("gamma boosts the terms that have the output's sign", () => {
    const store = new t.ParameterStore(engine, { seed: 0 });
    const weight = store.add("weight", 3, 1, t.constant(0));
    weight.view().set([2, -1, -1]);
    const relevance = (values: number[]) =>
      explain({ rule: "lrp", gamma: (name) => (name === "weight" ? 1 : 0) }, (x) => t.linear(x, weight), 1, values);
    // The terms 2, 3 and -1 add to 4. Boosted, they are 4, 6 and -1.
    expectClose(relevance([1, -3, 1]), [16 / 9, 24 / 9, -4 / 9]);
    expectClose(relevance([-1, 3, -1]), [-16 / 9, -24 / 9, 4 / 9]);
  });

  test("LRP gives a gate nothing, halves a product and shares a tied maximum", () => {
    const halves = (join: typeof t.gate) => (x: t.Tensor) => join(t.sliceRows(x, 0, 1), t.sliceRows(x, 1, 2));
    expectClose(explain({ rule: "lrp" }, halves(t.gate), 2, [2, 3]), [6, 0]);
    expectClose(explain({ rule: "lrp" }, halves(t.multiply), 2, [2, 3]), [3, 3]);
    expectClose(
      explain({ rule: "lrp" }, (x) => t.segmentMax(x, [0, 3]), 3, [4, 1, 4]),
      [2, 0, 2],
    );
  });

  test("LRP freezes the weights of log-sum-exp and the deviation of layer norm", () => {
    expectClose(
      explain({ rule: "lrp" }, (x) => t.segmentLogSumExp(x, [0, 2]), 2, [1, 1 + Math.log(3)]),
      [0.25, 0.75 * (1 + Math.log(3))],
    );
    const norm = new t.LayerNorm(new t.ParameterStore(engine, { seed: 0 }), "norm", 2);
    expectClose(
      explain({ rule: "lrp" }, (x) => t.sliceColumns(norm.apply(x), 0, 1), 1, [6, 2]),
      [1.5, -0.5],
    );
  });

  test("DeepLIFT blames a falling maximum on the reference's winner", () => {
    expectClose(
      explain({ rule: "deeplift" }, (x) => t.segmentMax(x, [0, 2]), 2, [3, 1], [0, 5]),
      [0, -2],
    );
  });

  test.each(["lrp", "deeplift"] as const)("%s leaves each edge's share on a mask of ones", (rule) =>
    engine.record({ rule }, (tape) => {
      const run = (values: number[]) => {
        const mask = tape.watch(engine.full(2, 1, 1));
        const links = t.messageLinks(engine, 3, { from: [0, 1], to: [2, 2], weights: [2, 1] });
        return { mask, output: t.propagate(engine.tensor(3, 1, values), links, mask) };
      };
      const { mask, output } = run([3, 5, 7]);
      if (rule === "deeplift") tape.reference(() => run([1, 1, 1]));
      tape.backward(output);
      expectClose(tape.gradient(mask), rule === "lrp" ? [6, 5] : [4, 4]);
    }),
  );

  test("DeepLIFT refuses a missing or different reference run", () =>
    engine.record({ rule: "deeplift" }, (tape) => {
      const output = t.tanh(tape.watch(engine.full(2, 2, 1)));
      expect(() => tape.backward(output)).toThrow(/needs a reference run/);
      expect(() => tape.reference(() => engine.zeros(2, 2))).toThrow(/fewer tensors/);
      expect(() => tape.reference(() => t.tanh(engine.zeros(3, 2)))).toThrow(/2 x 2/);
    }));
});
