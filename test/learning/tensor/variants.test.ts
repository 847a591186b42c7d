import fc from "fast-check";
import { expect, test } from "vitest";
import * as t from "../../../src/learning/tensor/index.js";
import { noise, onEachBackend, randomEdges, seeded } from "./support.js";

const WIDTH = 5;

onEachBackend("variants of a run", ({ backend }, runs) => {
  // So little memory that the tables must start again and again.
  const engine = new t.Engine({ backend: { ...backend, limitBytes: 2 ** 22 } });

  test("equal plain runs, bit for bit", () => {
    const property = fc.property(fc.integer({ min: 1, max: 150 }), fc.noShrink(fc.integer()), (nodes, seed) =>
      engine.scope(() => {
        const random = seeded(seed);
        const store = new t.ParameterStore(engine, { seed });
        const gated = new t.GatedGraph(store, "gated", { width: WIDTH + 1, steps: 2, edgeTypes: 3 });
        const convolution = new t.Convolution(store, "convolution", 2 * WIDTH + 1, 4, 3);
        const [edges, values] = [randomEdges(random, nodes, 3), noise(random, nodes * WIDTH)];
        const groups = Int32Array.from({ length: nodes }, () => random.below(70) - 1);
        const run = (x: t.Tensor) => {
          const states = t.concatColumns([gated.apply(x, t.messageLinks(engine, nodes, edges)), t.scale(x, 2)]);
          const pooled = t.maxPool(convolution.apply({ values: states, offsets: [0, nodes] }), 3, 2).values;
          const [left, right] = t.splitColumns(t.tanh(pooled), 2);
          const all = t.concatRows([t.multiply(left, right), engine.full(1, 2, 0.5), t.subtract(left, right)]);
          return t.segmentLogSumExp(all, [0, all.rows]);
        };
        const sets = Array.from({ length: 40 }, (_, at) => [...Array(75).keys()].filter(() => random.below(40) < at));
        const expected = sets.flatMap((set) => {
          const kept = values.map((value, at) => (set.includes(groups[Math.floor(at / WIDTH)]) ? 0 : value));
          return engine.scope(() => [...run(engine.tensor(nodes, WIDTH, kept)).read()]);
        });
        engine.record({}, (tape) => {
          const input = tape.watch(engine.tensor(nodes, WIDTH, values));
          const recording = { input, output: run(input), forms: tape.rowForms() ?? expect.fail(), groups };
          engine.scope(() => {
            const variants = t.variantsOf(recording, Infinity) ?? expect.fail();
            expect([...variants(sets), ...variants(sets)]).toEqual([...expected, ...expected]);
          });
        });
      }),
    );
    fc.assert(property, { numRuns: runs(8), examples: [[150, 1]] });
  });

  test.each([
    ["changes its rows' shape", (x: t.Tensor) => t.reshape(x, 1, 4)],
    ["takes its input as a weight", (x: t.Tensor) => t.linear(x, x)],
    ["chooses by its values", (x: t.Tensor) => t.gatherRows(x, x.engine.tape?.choose(() => [0]) ?? [])],
  ])("a run that %s has no row forms", (_, run) =>
    engine.record({}, (tape) => {
      const x = t.relu(tape.watch(engine.full(2, 2, 1)));
      expect(tape.rowForms()?.size).toBe(1);
      run(x);
      expect(tape.rowForms()).toBeUndefined();
    }),
  );
});
