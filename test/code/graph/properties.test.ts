import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { digraphOf } from "../../../src/code/graph/digraph.js";
import { dominates, dominatorTree } from "../../../src/code/graph/dominators.js";
import { backwardSlice, forwardSlice } from "../../../src/code/graph/slice.js";
import { idOf, snippet, textOf } from "../../support/graphs.js";

type Arc = { from: number; to: number };

/** What `start` reaches, without going on from nodes that `stops` accepts. */
function reach(arcs: readonly Arc[], start: number[], stops = (_node: number) => false) {
  const seen = new Set(start);
  for (const node of seen) if (!stops(node)) for (const { from, to } of arcs) if (from === node) seen.add(to);
  return seen;
}

const name = fc.constantFrom("aa", "bb", "cc");
const { statement } = fc.letrec<{ statement: string; block: string }>((tie) => ({
  block: fc.array(tie("statement"), { maxLength: 3 }).map((body) => `{ ${body.join(" ")} }`),
  statement: fc.oneof(
    { maxDepth: 3 },
    fc.tuple(name, name).map(([target, value]) => `${target} = ${value};`),
    fc
      .tuple(name, fc.constantFrom("break", "continue", "return", "goto mid", "goto low"))
      .map(([x, jump]) => `if (${x}) ${jump};`),
    fc.tuple(name, tie("block"), tie("block")).map(([x, yes, no]) => `if (${x}) ${yes} else ${no}`),
    fc.tuple(name, tie("block")).map(([x, body]) => `while (${x}) ${body}`),
    fc.tuple(name, tie("block")).map(([x, body]) => `do ${body} while (${x});`),
    fc.tuple(name, tie("block"), tie("block")).map(([x, a, b]) => `switch (${x}) { case 1: ${a} case 2: ${b} }`),
  ),
}));
const statements = fc.array(statement, { maxLength: 4 }).map((body) => body.join(" "));
const program = fc.tuple(statements, statements, statements).map(([a, b, c]) => `${a} mid: ; ${b} low: ; ${c}`);
const build = async (body: string) => (await snippet(body, "c", "int aa, int bb, int cc")).graph;

describe("any graph", () => {
  it("has the dominators that the definition gives", () => {
    const arc = fc.record({ from: fc.nat(9), to: fc.nat(9) });
    const property = fc.property(fc.array(arc, { minLength: 8, maxLength: 25 }), (arcs) => {
      const tree = dominatorTree(digraphOf(10, arcs), 0);
      const live = reach(arcs, [0]);
      for (const above of live) {
        const around = reach(arcs, [0], (node) => node === above);
        for (const below of live) expect(dominates(tree, above, below)).toBe(above === below || !around.has(below));
      }
    });
    fc.assert(property, { numRuns: 300 });
  });
});

describe("any program", () => {
  it("has a data edge exactly where a path is free of other stores", async () => {
    const property = fc.asyncProperty(program, async (body) => {
      const graph = await build(body);
      const flow = graph.edges.filter(({ kind }) => kind === "cfg");
      const texts = graph.nodes.map(({ id }) => textOf(graph, id));
      const expected = new Set<string>();
      for (const variable of ["aa", "bb", "cc"]) {
        const stores = (id: number) => id === 0 || texts[id].startsWith(`${variable} =`);
        for (const { id } of graph.nodes.filter((node) => stores(node.id))) {
          const after = flow.filter(({ from }) => from === id).map(({ to }) => to);
          for (const to of reach(flow, after, stores)) {
            if (to !== id && texts[to].slice(2).includes(variable)) expected.add(`${id}>${to}`);
          }
        }
      }
      const data = graph.edges.filter(({ kind }) => kind === "data").map(({ from, to }) => `${from}>${to}`);
      expect(data.sort()).toEqual([...expected].sort());
    });
    await fc.assert(property);
  });

  it("has slices that are closed and dual", async () => {
    const property = fc.asyncProperty(program, fc.nat(), async (body, pick) => {
      const graph = await build(body);
      const seed = pick % graph.nodes.length;
      const slice = forwardSlice(graph, [seed]);
      expect(slice).toContain(seed);
      expect(forwardSlice(graph, slice)).toEqual(slice);
      expect(graph.nodes.map(({ id }) => id).filter((id) => backwardSlice(graph, [id]).includes(seed))).toEqual(slice);
    });
    await fc.assert(property);
  });

  it("has the same edges, each once, under other names and layout", async () => {
    const property = fc.asyncProperty(program, async (body) => {
      const renamed = body.replaceAll("aa", "zz").replaceAll(" ", "\n");
      const graphs = [await build(body), (await snippet(renamed, "c", "int zz, int bb, int cc")).graph];
      const [before, after] = graphs.map(({ edges }) => edges.map(({ from, to, kind }) => `${from} ${kind} ${to}`));
      expect(after).toEqual(before);
      expect(new Set(before).size).toBe(before.length);
    });
    await fc.assert(property);
  });
});

describe("a huge function", () => {
  const repeat = (count: number, line: (index: number) => string) =>
    Array.from({ length: count }, (_, i) => line(i)).join("\n");
  const shapes: [string, (count: number) => string][] = [
    ["calls that share a pointer", (count) => repeat(count, (i) => `g(p, ${i});`)],
    ["stores that may be skipped", (count) => repeat(count, (i) => `if (c) n = ${i}; g(n);`)],
    [
      "a switch in a loop",
      (count) => `while (c) switch (c) { ${repeat(count, (i) => `case ${i}: n += ${i}; break;`)} }`,
    ],
    [
      "a ladder of cleanups",
      (count) =>
        `${repeat(count, (i) => `if (c${i}) goto e${i};`)} return; ${repeat(count, (i) => `e${count - 1 - i}: g(${i});`)}`,
    ],
  ];

  it.each(shapes)("has edges in proportion to its size: %s", async (_title, shape) => {
    const [small, large] = await Promise.all([400, 1600].map((count) => snippet(shape(count), "c", "T *p, int n")));
    expect(large.graph.edges.length).toBeLessThan(4.5 * small.graph.edges.length);
  });

  it("keeps every dependence as a path", async () => {
    const stores = repeat(400, (i) => `if (c) n = ${i}; g(n, ${i});`);
    const { graph, texts } = await snippet(`${stores} use(n);`, "c", "int n");
    const slice = texts(backwardSlice(graph, [idOf(graph, "use(n)")]));
    expect(slice.filter((text) => text.startsWith("n = "))).toHaveLength(400);
  });

  it("keeps every guard of a shared cleanup in its slice", async () => {
    const guards = repeat(100, (i) => `switch (c${i}) { case 1: goto out; }`);
    const { graph, texts } = await snippet(`${guards} return; out: a(); b();`);
    const slice = texts(backwardSlice(graph, [idOf(graph, "b()")]));
    expect(slice.filter((text) => text.startsWith("switch"))).toHaveLength(100);
  });
});
