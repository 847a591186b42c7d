import { describe, expect, it } from "vitest";
import { parseSource } from "../../src/code/source/parse.js";
import { graphsAsDot } from "../../src/report/graph/dot.js";
import { graphsAsJson } from "../../src/report/graph/json.js";
import { graphsAsSvg } from "../../src/report/graph/svg.js";
import { type ViewOptions, viewGraphs } from "../../src/report/graph/view.js";

const SOURCE = `int first(int n) {
  int a = n + 1;
  int b = 2;
  return a;
}
void second(void) { puts("<script>&lt;\\N\\" ];\u001b"); }`;

async function view(options: ViewOptions = {}, text = SOURCE) {
  return viewGraphs("a.c", (await parseSource(text, "c")).functions, options);
}

const codes = async (options: ViewOptions) =>
  (await view(options)).flatMap(({ nodes }) => nodes.map(({ code }) => code));

describe("graph reports", () => {
  it("writes versioned JSON", async () => {
    const { schemaVersion, functions } = JSON.parse(graphsAsJson(await view()));
    expect(schemaVersion).toBe(1);
    expect(functions[0]).toMatchObject({ path: "a.c", name: "first", startLine: 1, endLine: 5, parse: "full" });
    expect(functions[0].nodes[0]).toMatchObject({ id: 0, line: 1, kind: "entry", code: "int first(int n)" });
    expect(functions[0].edges).toContainEqual({ from: 1, to: 3, kind: "data", label: "a" });
    expect(functions[0]).not.toHaveProperty("syntax");
  });

  it("adds the syntax tree, tied to the nodes", async () => {
    const [{ syntax = [] }] = await view({ syntax: true });
    const sum = syntax.find(({ text }) => text === "+");
    expect(sum).toMatchObject({ kind: "binary", line: 2, node: 1 });
    expect(syntax.filter(({ parent }) => parent === sum?.id).map(({ text }) => text)).toEqual(["n", "1"]);
  });

  it("keeps only a slice", async () => {
    expect(await codes({ slice: 2 })).toEqual(["int a = n + 1;", "return a;"]);
    expect(await codes({ slice: 2, direction: "backward" })).toEqual(["int first(int n)", "int a = n + 1;"]);
    await expect(view({ slice: 5 })).rejects.toThrow("a.c has no statement on line 5");
  });

  it("picks a function, or lists those there are", async () => {
    expect((await view({ function: "second" })).map(({ name }) => name)).toEqual(["second"]);
    await expect(view({ function: "third" })).rejects.toThrow("a.c has no function third; it has first, second");
  });

  it("draws several functions in one document, with their text as text", async () => {
    const views = await view({ syntax: true });
    expect(graphsAsDot(views).match(/^digraph/gm)).toHaveLength(1);
    const svg = await graphsAsSvg(views);
    expect(svg.match(/<\/?svg|<\?xml|<!DOCTYPE/g)).toEqual(["<svg", "<svg", "</svg", "<svg", "</svg", "</svg"]);
    expect(svg).toContain("second (a.c:6)");
    expect(svg).toContain('stroke="#0072b2"');
    expect(svg).toContain("puts(&quot;&lt;script&gt;&amp;lt;\\N\\&quot; ];\\u001b&quot;);");
  });

  it("refuses a drawing that would take minutes", async () => {
    const views = await view({}, `void big(void) { ${"g();".repeat(2000)} }`);
    await expect(graphsAsSvg(views)).rejects.toThrow(/big has 2002 nodes/);
  });
});
