import { buildGraph } from "../../src/code/graph/build.js";
import { codeOf } from "../../src/code/graph/code.js";
import type { EdgeKind, FunctionGraph } from "../../src/code/graph/types.js";
import { parseSource } from "../../src/code/source/parse.js";
import type { Language } from "../../src/code/source/syntax.js";

/** The graph of the first function in some source text. */
export async function graphOf(text: string, language: Language = "c") {
  const { functions } = await parseSource(text, language);
  if (functions.length === 0) throw new Error(`no function in: ${text}`);
  return buildGraph(functions[0]);
}

/** A node's code without its final semicolon, or `entry` or `exit`. */
export function textOf(graph: FunctionGraph, id: number) {
  const node = graph.nodes[id];
  return node.kind === "entry" || node.kind === "exit" ? node.kind : codeOf(graph, node).replace(/;$/, "");
}

/** The one node with this text. */
export function idOf(graph: FunctionGraph, text: string) {
  const texts = graph.nodes.map(({ id }) => textOf(graph, id));
  const id = texts.indexOf(text);
  if (id < 0 || id !== texts.lastIndexOf(text)) throw new Error(`no single "${text}" among: ${texts.join(" | ")}`);
  return id;
}

/** Wraps statements in a function, and answers questions about them by text. Answers are in source order. */
export async function snippet(body: string, language: Language = "c", parameters = "") {
  const method = `void f(${parameters}) {\n${body}\n}`;
  const graph = await graphOf(language === "java" ? `class A { ${method} }` : method, language);
  const texts = (ids: number[]) => ids.toSorted((a, b) => a - b).map((id) => textOf(graph, id));
  const neighbours = (kind: EdgeKind, near: "from" | "to", far: "from" | "to") => (text: string) => {
    const id = idOf(graph, text);
    return texts(graph.edges.filter((edge) => edge.kind === kind && edge[near] === id).map((edge) => edge[far]));
  };
  return {
    graph,
    texts,
    next: neighbours("cfg", "from", "to"),
    sources: neighbours("data", "to", "from"),
    controllers: neighbours("control", "to", "from"),
    label: (kind: EdgeKind, from: string, to: string) =>
      graph.edges.find((edge) => edge.kind === kind && edge.from === idOf(graph, from) && edge.to === idOf(graph, to))
        ?.label,
  };
}
