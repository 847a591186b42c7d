import fc from "fast-check";
import { expect, test } from "vitest";
import * as t from "../../../src/learning/tensor/index.js";
import { expectClose, noise, onEachBackend, randomEdges, randomTensor, seeded } from "./support.js";

onEachBackend("layers", (engine, runs) => {
  const newStore = () => new t.ParameterStore(engine, { seed: 5 });
  const column = (...values: number[]) => engine.tensor(values.length, 1, values);

  test("segment reductions give zeros for an empty segment", () => {
    const [x, offsets] = [column(-1, -3, 1000), [0, 2, 2, 3]];
    expectClose(t.segmentSum(x, offsets).view(), [-4, 0, 1000]);
    expectClose(t.segmentMean(x, offsets).view(), [-2, 0, 1000]);
    expectClose(t.segmentMax(x, offsets).view(), [-1, 0, 1000]);
    expectClose(t.segmentLogSumExp(x, offsets).view(), [Math.log(Math.exp(-1) + Math.exp(-3)), 0, 1000]);
    expectClose(t.segmentSoftmax(x, offsets).view(), [t.logistic(2), t.logistic(-2), 1]);
  });

  test("messages use their type's matrix and can be averaged", () => {
    const edges = { from: [0, 1, 1], to: [2, 2, 2], types: [0, 0, 1], typeCount: 2 };
    const links = t.messageLinks(engine, 3, { ...edges, weights: t.meanWeights(3, edges) });
    expectClose(t.passMessages(column(1, 3, 9), links, column(10, 100)).view(), [0, 0, 320]);
  });

  test("losses have their textbook values, even for huge logits", () => {
    expectClose(t.binaryCrossEntropy(column(0, -200), [1, 1], [3, 1]).view(), [3 * Math.LN2 + 200]);
    expectClose(t.softmaxCrossEntropy(engine.tensor(2, 2, [0, Math.log(3), 500, 0]), [0, 1], [2, 1]).view(), [
      2 * Math.log(4) + 500,
    ]);
  });

  test("GRU and LSTM cells follow their equations", () => {
    const row = (...values: number[]) => engine.tensor(1, values.length, values);
    const gru = { inputWeight: row(0.1, 0.2, 0.3), hiddenWeight: row(0.4, 0.5, 0.6), hiddenBias: row(0, 0, 1) };
    const [reset, update] = [t.logistic(0.2 - 0.4), t.logistic(0.4 - 0.5)];
    expectClose(t.gruCell(row(2), row(-1), gru).view(), [(1 - update) * Math.tanh(0.6 + reset * 0.4) - update]);
    const lstm = { inputWeight: row(0.1, 0.2, 0.3, 0.4), hiddenWeight: row(1, 1, 1, 1) };
    const cell = t.logistic(1.2) * 3 + t.logistic(1.1) * Math.tanh(1.3);
    expectClose(t.concatRows(t.lstmCell(row(1), [row(1), row(3)], lstm)).view(), [
      t.logistic(1.4) * Math.tanh(cell),
      cell,
    ]);
  });

  test.each([false, true])("a sequence is read at its own end (reversed: %s)", (reverse) => {
    const cell = new t.Lstm(newStore(), "lstm", 1, 3);
    const byHand = (...values: number[]) => {
      let state = [engine.zeros(1, 3), engine.zeros(1, 3)];
      for (const value of reverse ? values.reverse() : values) state = cell.step(column(value), state);
      return [...state[0].view()];
    };
    const { final, outputs } = t.runSequences(cell, column(1, 2, 3, 4), [0, 1, 1, 4], { reverse });
    expect([...final.view()]).toEqual([...byHand(1), 0, 0, 0, ...byHand(2, 3, 4)]);
    expect([...t.sliceRows(outputs, 2, 3).view()]).toEqual(reverse ? byHand(3, 4) : byHand(2, 3));
  });

  test("GCN normalises by degree, and a mask spares the self-loops", () => {
    const layer = new t.Gcn(newStore(), "gcn", 1, 1, { bias: false });
    layer.linear.weight.view().set([1]);
    const links = t.gcnLinks(engine, 2, { from: [0], to: [1] });
    expectClose(layer.apply(column(4, 6), links).view(), [4, 3 + 4 / Math.SQRT2]);
    expectClose(layer.apply(column(4, 6), links, column(0)).view(), [4, 3]);
  });

  test("windows stay inside their graph, and a short graph still gives a row", () => {
    const input = { values: column(1, 2, 3, 4, 5, -6), offsets: [0, 5, 6] };
    const convolved = t.convolve(input, column(100, 10, 1));
    expect([[...convolved.values.view()], convolved.offsets]).toEqual([
      [123, 234, 345, -600],
      [0, 3, 4],
    ]);
    const pooled = t.maxPool(input, 2, 2);
    expect([[...pooled.values.view()], pooled.offsets]).toEqual([
      [2, 4, -6],
      [0, 2, 3],
    ]);
  });

  test("top-k keeps each graph's best nodes with the edges between them", () => {
    const pool = new t.TopKPool(newStore(), "top", 1, 0.5);
    pool.direction.view().set([7]);
    const edges = { from: [0, 2], to: [1, 0] };
    const top = pool.apply({ values: column(1, -1, 2, -3), offsets: [0, 3, 4], edges, mask: column(0.25, 0.5) });
    expect(top).toMatchObject({ kept: [0, 2, 3], offsets: [0, 2, 3], edges: { from: [1], to: [0] } });
    expectClose(
      top.values.view(),
      [1, 2, -3].map((value) => value * Math.tanh(value)),
    );
    expect(top.mask?.item()).toBe(0.5);
  });

  test("a mask of ones changes no bit", () => {
    const layer = new t.GatedGraph(newStore(), "gated", { width: 7, steps: 3, edgeTypes: 3 });
    const links = t.messageLinks(engine, 9, randomEdges(seeded(1), 9, 3));
    const x = randomTensor(engine, seeded(2), 9, 7);
    expect(layer.apply(x, links, engine.full(links.count, 1, 1)).read()).toEqual(layer.apply(x, links).read());
  });

  test("a graph's scores are the same, bit for bit, alone, in any batch and on a tape", () => {
    const sizes = fc.array(fc.integer({ min: 1, max: 14 }), { minLength: 2, maxLength: 5 });
    const property = fc.property(sizes, fc.constantFrom(1, 3, 8, 13, 34, 90), fc.integer(), (counts, width, seed) =>
      engine.scope(() => {
        const store = new t.ParameterStore(engine, { seed });
        const gated = new t.GatedGraph(store, "gated", { width, steps: 2, edgeTypes: 3 });
        const norm = new t.LayerNorm(store, "norm", width);
        const gcn = new t.Gcn(store, "gcn", width, width);
        const topK = new t.TopKPool(store, "top", width, 0.8);
        const attention = new t.AttentionPool(store, "attention", width);
        const convolution = new t.Convolution(store, "convolution", width, 2, 3);
        const lstm = new t.Lstm(store, "lstm", width, 3);
        const random = seeded(seed);
        const graphs = counts.map((nodes) => ({
          nodes,
          x: noise(random, nodes * width),
          ...randomEdges(random, nodes, 3),
        }));

        const score = (batch: typeof graphs) => {
          const offsets = [0];
          for (const graph of batch) offsets.push(offsets[offsets.length - 1] + graph.nodes);
          const nodes = offsets[batch.length];
          const joined = (key: "x" | "types" | "weights") => batch.flatMap((graph) => Array.from(graph[key]));
          const shifted = (key: "from" | "to") =>
            batch.flatMap((graph, at) => Array.from(graph[key], (row) => row + offsets[at]));
          const edges = {
            from: shifted("from"),
            to: shifted("to"),
            types: joined("types"),
            weights: joined("weights"),
            typeCount: 3,
          };
          const states = norm.apply(
            gated.apply(engine.tensor(nodes, width, joined("x")), t.messageLinks(engine, nodes, edges)),
          );
          const values = t.tanh(gcn.apply(states, t.gcnLinks(engine, nodes, edges)));
          const top = topK.apply({ values, offsets, edges });
          const pooled = t.maxPool(convolution.apply({ values, offsets }), 3, 2);
          const parts = [
            attention.apply(top.values, top.offsets),
            t.segmentMean(pooled.values, pooled.offsets),
            t.segmentLogSumExp(values, offsets),
            t.runSequences(lstm, values, offsets).final,
          ];
          return [...t.concatColumns(parts).view()];
        };
        const together = score(graphs);
        expect(together.every(Number.isFinite)).toBe(true);
        expect(graphs.flatMap((graph) => score([graph]))).toEqual(together);
        expect(engine.record({ train: store }, () => score(graphs))).toEqual(together);
      }),
    );
    fc.assert(property, { numRuns: runs(40) });
  });
});
