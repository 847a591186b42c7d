import type { EdgeKind, GraphEdge, NodeKind } from "../../code/graph/types.js";
import { neutralise } from "../common/terminal.js";
import type { GraphView } from "./view.js";

const MAX_LABEL = 120;
const EDGE_STYLES: Record<EdgeKind, string> = {
  cfg: "weight=4",
  data: 'color="#0072b2", fontcolor="#0072b2", style=dashed',
  control: 'color="#d55e00", fontcolor="#d55e00", style=dotted',
};
const BRANCH = ', style=filled, fillcolor="#fdf0dc"';
const FRAME = ', style="rounded,filled", fillcolor="#eeeeee"';
const NODE_STYLES: Partial<Record<NodeKind, string>> = {
  entry: FRAME,
  exit: FRAME,
  condition: BRANCH,
  loop: BRANCH,
  switch: BRANCH,
};

export const DOT_DEFAULTS: readonly string[] = [
  'graph [fontname="Helvetica"];',
  'node [shape=box, fontname="Courier", fontsize=11];',
  'edge [fontname="Helvetica", fontsize=9];',
];

/** One Graphviz document, with a cluster for each function. */
export function graphsAsDot(views: readonly GraphView[]): string {
  const clusters = views.flatMap((view, index) => [
    `subgraph cluster_${index} {`,
    `  label=${quote(titleOf(view))};`,
    ...shapesOf(view, index).map((line) => `  ${line}`),
    "}",
  ]);
  return `digraph functions {\n${[...DOT_DEFAULTS, ...clusters].map((line) => `  ${line}\n`).join("")}}\n`;
}

export function titleOf({ name, path, startLine, parse }: GraphView): string {
  return `${name} (${path}:${startLine}${parse === "partial" ? ", parsed in part" : ""})`;
}

export function nodeName(functionIndex: number, id: number): string {
  return `f${functionIndex}_n${id}`;
}

export function edgeAttributes({ kind, label }: GraphEdge): string {
  return EDGE_STYLES[kind] + (label ? `, label=${quote(label)}` : "");
}

/** The DOT statements for the nodes, edges and syntax of a document's `index`th function. */
export function shapesOf(view: GraphView, index: number): string[] {
  const node = (id: number): string => nodeName(index, id);
  const part = `f${index}_s`;
  const lines: string[] = [];
  for (const { id, line, kind, code } of view.nodes) {
    lines.push(
      `${node(id)} [label=${quote(kind === "exit" ? "exit" : `${line}: ${code}`)}${NODE_STYLES[kind] ?? ""}];`,
    );
  }
  for (const edge of view.edges) lines.push(`${node(edge.from)} -> ${node(edge.to)} [${edgeAttributes(edge)}];`);
  for (const { id, parent, kind, text, node: owner } of view.syntax ?? []) {
    lines.push(`${part}${id} [shape=plaintext, fontcolor=gray30, label=${quote(text ? `${kind} ${text}` : kind)}];`);
    if (parent !== null) lines.push(`${part}${parent} -> ${part}${id} [color=gray60, arrowhead=none];`);
    if (owner !== undefined && (parent === null || view.syntax?.[parent].node !== owner)) {
      lines.push(`${node(owner)} -> ${part}${id} [color=gray60, style=dotted, arrowhead=none];`);
    }
  }
  return lines;
}

/** Graphviz reads backslashes and entities inside quotes, and XML cannot hold lone surrogates or non-characters. */
export function quote(text: string): string {
  const characters = [...neutralise(text).replace(/[\p{Cs}\p{Noncharacter_Code_Point}]/gu, "\ufffd")];
  const shown = characters.slice(0, MAX_LABEL).join("") + (characters.length > MAX_LABEL ? "…" : "");
  return `"${shown.replace(/[\\"]/g, "\\$&").replace(/&(?=#?\w*;)/g, "&amp;")}"`;
}
