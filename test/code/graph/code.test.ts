import { expect, it } from "vitest";
import { codeOf, tokensOf } from "../../../src/code/graph/code.js";
import { snippet } from "../../support/graphs.js";

it.each(["struct node *next = p->items[i + 1];", "x = -a * *b & ~c;", "g(&s.a, !ok, i++, sizeof(int));"])(
  "rebuilds %s whatever its layout",
  async (code) => {
    const { graph } = await snippet(code.replaceAll(" ", " /* note */\n\t"));
    expect(codeOf(graph, graph.nodes[1])).toBe(code);
  },
);

it("leaves a lambda's tokens to its own nodes", async () => {
  const { graph } = await snippet("run(v -> use(v));", "java");
  const owned = graph.nodes.slice(1, -1).map((node) =>
    tokensOf(graph, node)
      .map(({ text }) => text)
      .join(""),
  );
  expect(owned).toEqual(["run();", "v->", "use(v)"]);
});
