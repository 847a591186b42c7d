import { expect, test } from "vitest";
import { UserError } from "../../../src/base/errors.js";
import * as t from "../../../src/learning/tensor/index.js";
import { expectClose, noise, onEachBackend, randomEdges, randomTensor, seeded } from "./support.js";

onEachBackend("the engine", ({ backend }) => {
  function smallModel(engine = new t.Engine({ backend })) {
    const store = new t.ParameterStore(engine, { seed: 1 });
    const layer = new t.GatedGraph(store, "gated", { width: 13, steps: 3, edgeTypes: 2 });
    const head = new t.Linear(store, "head", 13, 1);
    const adam = new t.Adam(store, { rate: 0.02, clipNorm: 5 });
    const states = () =>
      layer.apply(randomTensor(engine, seeded(1), 6, 13), t.messageLinks(engine, 6, randomEdges(seeded(2), 6, 2)));
    const step = () =>
      engine.record({ train: store, random: seeded(3) }, (tape) => {
        const loss = t.binaryCrossEntropy(head.apply(t.dropout(t.relu(states()), 0.1)), [0, 1, 1, 0, 1, 0]);
        tape.backward(loss);
        adam.step();
        return loss.item();
      });
    return { engine, store, layer, adam, step };
  }

  test("training fits a small graph and leaks nothing", () => {
    const { engine, step } = smallModel();
    const used = engine.arena.usedBytes;
    const losses = Array.from({ length: 150 }, step);
    expect(losses[0]).toBeGreaterThan(3);
    expect(losses[149]).toBeLessThan(0.05);
    expect(engine.arena.usedBytes).toBe(used);
  });

  test("training resumes exactly from saved weights and optimiser state", () => {
    const [first, second] = [smallModel(), smallModel()];
    first.step();
    first.adam.rate = 0.005;
    second.store.load(first.store.save());
    second.adam.restore(first.adam.save());
    expect([second.step(), second.step()]).toEqual([first.step(), first.step()]);
    expect(second.store.values).toEqual(first.store.values);
  });

  test.runIf((backend.limitBytes ?? Infinity) > 2 ** 31.1)("addresses above 2 GB work", () => {
    const engine = new t.Engine({ backend });
    engine.arena.allocate(2 ** 29);
    const [high, low] = [smallModel(engine), smallModel()];
    expect(high.store.values.byteOffset).toBeGreaterThan(2 ** 31);
    expect([high.step(), high.step()]).toEqual([low.step(), low.step()]);
  });

  test("inference keeps only a layer's result", () => {
    const { engine, layer } = smallModel();
    const [x, links] = [engine.zeros(16, 13), t.messageLinks(engine, 16, randomEdges(seeded(2), 16, 2))];
    const used = engine.arena.usedBytes;
    layer.apply(x, links);
    expect(engine.arena.usedBytes - used).toBe(16 * 13 * 4);
  });

  test("running out of memory is a user error that the engine survives", () => {
    const engine = new t.Engine({ backend, limitBytes: 2 ** 23 });
    const early = engine.full(1, 1, 7).view();
    expect(() => engine.scope(() => engine.zeros(2048, 2048))).toThrow(UserError);
    expect(() => new t.Engine({ backend }).zeros(2 ** 20, 2 ** 20)).toThrow(/Out of memory.*smaller batch/);
    expect(engine.full(1024, 1024, 2).view().at(-1)).toBe(2);
    expect(early[0]).toBe(7);
  });

  test("freed tensors, wrong shapes and stray indices are refused", () => {
    const engine = new t.Engine({ backend });
    const x = engine.zeros(2, 3);
    expect(() => engine.scope(() => t.relu(x)).read()).toThrow(/after its scope ended/);
    expect(() => t.linear(x, x)).toThrow(/got 2 x 3/);
    for (const row of [2, -1, 0.5, Number.NaN]) expect(() => t.gatherRows(x, [row])).toThrow(RangeError);
    expect(() => t.messageLinks(engine, 2, { from: [0], to: [1], types: [1] })).toThrow(/edge type 1/);
    expect(() => t.segmentSum(x, [0, 1])).toThrow(/offsets/);
  });

  test("frozen weights get no gradient", () => {
    const { engine, store, layer } = smallModel();
    engine.record({}, (tape) => {
      const mask = tape.watch(engine.full(1, 1, 1));
      tape.backward(
        layer.apply(engine.full(2, 13, 1), t.messageLinks(engine, 2, { from: [0], to: [1], typeCount: 2 }), mask),
      );
      expect(tape.gradient(mask)[0]).not.toBe(0);
      expect(() => tape.gradient(layer.messageWeights[0])).toThrow(/no gradient/);
    });
    expect(store.gradients.every((value) => value === 0)).toBe(true);
  });

  test("stored weights must have the model's names and shapes", () => {
    const { engine, store } = smallModel();
    const loaded = new t.ParameterStore(engine, { weights: store.save() });
    expect(() => new t.Linear(loaded, "tail", 13, 1)).toThrow(
      new UserError("The weights have no tensor named tail.weight"),
    );
    expect(() => new t.Linear(loaded, "head", 12, 1)).toThrow(/is 13 x 1, and the model needs 12 x 1/);
    expect(new t.Linear(loaded, "head", 13, 1).weight.read()).toEqual(store.parameters.get("head.weight")?.read());
  });

  test("a store refuses a parameter that would break its flat blocks", () => {
    const { engine, store } = smallModel();
    expect(() => new t.Linear(store, "late", 1, 1)).toThrow(/after training began/);
    const split = new t.ParameterStore(engine, { seed: 1 });
    split.add("first", 1, 1, t.constant(0));
    engine.zeros(1, 1);
    expect(() => split.add("second", 1, 1, t.constant(0))).toThrow(/after another tensor/);
  });

  test("a store adds another's gradients exactly, and leaks nothing", () => {
    const store = new t.ParameterStore(new t.Engine({ backend }), { seed: 1 });
    store.add("table", 1100, 33, t.constant(0));
    const [own, others] = [noise(seeded(1), store.size), noise(seeded(2), store.size)];
    store.gradients.set(own);
    const used = store.engine.arena.usedBytes;
    store.addGradients(others);
    expectClose(
      store.gradients,
      own.map((value, at) => value + others[at]),
      0,
    );
    expect(store.engine.arena.usedBytes).toBe(used);
    expect(() => store.addGradients(others.subarray(1))).toThrow(RangeError);
  });

  function adamSteps(options: t.AdamOptions, ...gradients: number[][]) {
    const store = new t.ParameterStore(new t.Engine({ backend }), { seed: 0 });
    const weight = store.add("weight", 1, 2, t.constant(1));
    const adam = new t.Adam(store, options);
    const norms = gradients.map((gradient) => {
      store.gradients.set(gradient);
      return adam.step();
    });
    return { norms, weights: weight.read() };
  }

  test("Adam takes the steps worked out by hand", () => {
    // After gradients 2 and -1: mean 0.08 / 0.19, square 0.004996 / 0.001999.
    const second = (0.1 * (0.08 / 0.19)) / Math.sqrt(0.004996 / 0.001999);
    expectClose(adamSteps({ rate: 0.1 }, [2, 0], [-1, 0]).weights, [0.9 - second, 1], 1e-6);
    // With epsilon 1, a first step is rate g / (|g| + 1).
    expectClose(adamSteps({ rate: 0.1, epsilon: 1, weightDecay: 1 }, [2, 0]).weights, [0.925, 0.95], 1e-6);
    expectClose(
      adamSteps({ rate: 0.1, epsilon: 1, weightDecay: 1, decoupled: true }, [1, 0]).weights,
      [0.85, 0.9],
      1e-6,
    );
    const clipped = adamSteps({ rate: 0.1, epsilon: 1, clipNorm: 5 }, [30, -40]);
    expect(clipped.norms).toEqual([50]);
    expectClose(clipped.weights, [0.925, 1.08], 1e-6);
  });

  test("Adam reports and skips a gradient that is not a number", () => {
    const { norms, weights } = adamSteps({ rate: 0.1 }, [Number.NaN, 1], [2, 0]);
    expect(norms).toEqual([Number.NaN, 2]);
    expectClose(weights, [0.9, 1], 1e-6);
  });
});
