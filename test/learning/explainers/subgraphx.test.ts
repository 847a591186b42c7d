import fc from "fast-check";
import { describe, expect, test, vi } from "vitest";
import { Random } from "../../../src/base/random.js";
import { occluderOf, withSharedPasses } from "../../../src/learning/explainers/occlusion.js";
import { PRESETS } from "../../../src/learning/explainers/settings.js";
import { subgraphX } from "../../../src/learning/explainers/subgraphx/explainer.js";
import { searchSubgraphs } from "../../../src/learning/explainers/subgraphx/search.js";
import { type SearchGraph, searchGraphOf } from "../../../src/learning/explainers/subgraphx/search-graph.js";
import { type Payoff, randomOrders, shapleyValues } from "../../../src/learning/explainers/subgraphx/shapley.js";
import { ARCHITECTURES, type Architecture, plantedCode, plantedModel, randomModel, subjectOf, sum } from "./support.js";

const SETTINGS = PRESETS.standard.subgraphx;
const PLAYERS = [1, 2, 3, 4];

function boardWith(count: number, edges: number[][]) {
  const statementOf = Int32Array.from({ length: count + 1 }, (_, id) => id || -1);
  const [from, to] = [0, 1].map((end) => Int32Array.from(edges, (edge) => edge[end]));
  return searchGraphOf({ statementOf, from, to } as Parameters<typeof searchGraphOf>[0], count + 2);
}
const CHAIN = boardWith(4, [
  [1, 2],
  [2, 3],
  [3, 4],
]);

function permutations(items: number[]): number[][] {
  if (items.length === 0) return [[]];
  return items.flatMap((item, at) => permutations(items.toSpliced(at, 1)).map((rest) => [item, ...rest]));
}
const EVERY_ORDER = permutations([0, ...PLAYERS]).map((turns) => ({ turns, own: turns[0] }));
const singly = (searchGraph: SearchGraph, payoff: Payoff, orders = EVERY_ORDER as ReturnType<typeof randomOrders>) =>
  shapleyValues(searchGraph, payoff, orders, 9)(PLAYERS.map((id) => [id]));
const game =
  (worth: (has: (id: number) => number) => number): Payoff =>
  (sets) =>
    sets.map((absent) => worth((id) => Number(!absent.includes(id))));
const near = (values: number[], digits = 9) => values.map((value) => expect.closeTo(value, digits));

/** Shapley's formula, over subsets. */
function enumerated(payoff: Payoff, player: number) {
  const others = PLAYERS.filter((id) => id !== player);
  return sum(
    Array.from({ length: 8 }, (_, bits) => {
      const absent = others.filter((_, at) => (bits >> at) & 1);
      const [present, missing] = payoff([absent, [...absent, player]]);
      return (present - missing) * [1 / 4, 1 / 12, 1 / 12, 1 / 4][absent.length];
    }),
  );
}

describe("Shapley values", () => {
  test.each(Object.keys(ARCHITECTURES) as Architecture[])("on %s match enumeration, and add up", async (name) => {
    const { model } = await randomModel(name);
    const { encoded } = await subjectOf(model, "int f(char *p) { int n = read(p); if (n) free(p); return n; }");
    const payoff = occluderOf(model, encoded).withoutStatements;
    const values = singly(searchGraphOf(encoded, 6), payoff);
    expect(values).toEqual(
      near(
        PLAYERS.map((id) => enumerated(payoff, id)),
        12,
      ),
    );
    const [all, none] = payoff([[], PLAYERS]);
    expect(sum(values) / (all - none)).toBeCloseTo(1, 6);
  });

  test("twins are equal, a player without effect gets 0, and sampling comes close", () => {
    const payoff = game((has) => has(1) * has(3) + 0.25 * has(4));
    expect(singly(CHAIN, payoff)).toEqual(near([0.5, 0, 0.5, 0.25]));
    expect(singly(CHAIN, payoff, randomOrders(6, 2000, new Random(1)))).toEqual(near([0.5, 0, 0.5, 0.25], 1));
  });

  test("an additive game returns its terms from any order", () => {
    const payoff = game((has) => sum(PLAYERS.map((id) => has(id) * id)));
    expect(singly(CHAIN, payoff, randomOrders(6, 1, new Random(1)))).toEqual(PLAYERS);
  });

  test("a subgraph is one player, and far statements always stay", () => {
    const payoff = game((has) => has(1) * has(2) * has(3) * has(4));
    expect([1, 2].flatMap((hops) => shapleyValues(CHAIN, payoff, EVERY_ORDER, hops)([[1, 2]]))).toEqual(
      near([1 / 2, 1 / 3]),
    );
  });
});

test.each([
  ["lens", true],
  ["devign", true],
  ["reveal", true],
  ["ivdetect", false],
  ["deepwukong", false],
] as const)("on %s, shared passes give the plain scores bit for bit (shared: %s)", async (name, isShared) => {
  const { model } = await randomModel(name, 3, { width: 72, ...(name === "lens" && { steps: 1 }) });
  const { graph, encoded } = await subjectOf(model, `void f(int n) {${"g(0); if (h(1)) n = 2;".repeat(14)}}`);
  const random = new Random(1);
  const sets = Array.from({ length: 30 }, (_, at) =>
    graph.nodes.map(({ id }) => id).filter(() => random.below(30) < at),
  );
  const expected = occluderOf(model, encoded).withoutStatements(sets);
  expect(new Set(expected).size).toBeGreaterThan(20);
  const passes = vi.spyOn(model.network, "forward");
  withSharedPasses(model, encoded, (scoresOf) => {
    expect([...scoresOf(sets.slice(0, 20)), ...scoresOf(sets)]).toEqual([...expected.slice(0, 20), ...expected]);
  });
  expect(passes.mock.calls.length === 1).toBe(isShared);
});

test("on any graph and budget, the search keeps to the budget and ends in a small connected subgraph", () => {
  const edge = fc.tuple(fc.nat(), fc.nat());
  fc.assert(
    fc.property(
      fc.integer({ min: 1, max: 40 }),
      fc.array(edge, { maxLength: 90, size: "max" }),
      fc.integer({ min: 1, max: 120 }),
      (count, pairs, candidates) => {
        const searchGraph = boardWith(
          count,
          pairs.map((pair) => pair.map((end) => end % (count + 1))),
        );
        let scored = 0;
        const rewards = (sets: readonly (readonly number[])[]) => sets.map((set) => Math.sin(sum(set) + ++scored));
        const result = searchSubgraphs(searchGraph, rewards, { ...SETTINGS, candidates });
        expect(result.candidates).toBe(scored);
        expect(scored).toBeLessThanOrEqual(candidates);
        const answer = result.path[result.path.length - 1];
        expect(answer.length).toBeLessThanOrEqual(Math.max(1, count / 5));
        const reached = new Set([answer[0]]);
        for (const id of reached)
          for (const other of searchGraph.neighbours[id]) if (other === 0 || answer.includes(other)) reached.add(other);
        expect(answer.filter((id) => !reached.has(id))).toEqual([]);
      },
    ),
    { seed: 1, numRuns: 150 },
  );
});

test("it says when the budget held it back", async () => {
  const model = plantedModel();
  const subject = await subjectOf(model, plantedCode(4, 3, 5));
  const run = (candidates: number) => subgraphX({ ...SETTINGS, samples: 4, candidates }).explain(model, subject);
  expect(run(60)).toMatchObject({
    search: { candidates: 60, budgetHit: true },
    note: expect.stringContaining("budget of 60"),
  });
  expect(run(Infinity)).toMatchObject({ search: { budgetHit: false }, note: undefined });
});
