import type { EdgeKind, NodeKind } from "../graph/types.js";
import type { GraphView } from "./graph-view.js";
import { neutralise } from "./terminal.js";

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

/** One Graphviz document, with a cluster for each function. */
export function graphsAsDot(views: readonly GraphView[]): string {
  return [
    "digraph functions {",
    '  graph [fontname="Helvetica"];',
    '  node [shape=box, fontname="Courier", fontsize=11];',
    '  edge [fontname="Helvetica", fontsize=9];',
    ...views.flatMap(cluster),
    "}\n",
  ].join("\n");
}

function cluster(view: GraphView, index: number): string[] {
  const [node, part] = [`f${index}_n`, `f${index}_s`];
  const title = `${view.name} (${view.path}:${view.startLine}${view.parse === "partial" ? ", parsed in part" : ""})`;
  const lines = [`label=${quote(title)};`];
  for (const { id, line, kind, code } of view.nodes) {
    lines.push(
      `${node}${id} [label=${quote(kind === "exit" ? "exit" : `${line}: ${code}`)}${NODE_STYLES[kind] ?? ""}];`,
    );
  }
  for (const { from, to, kind, label } of view.edges) {
    lines.push(`${node}${from} -> ${node}${to} [${EDGE_STYLES[kind]}${label ? `, label=${quote(label)}` : ""}];`);
  }
  for (const { id, parent, kind, text, node: owner } of view.syntax ?? []) {
    lines.push(`${part}${id} [shape=plaintext, fontcolor=gray30, label=${quote(text ? `${kind} ${text}` : kind)}];`);
    if (parent !== null) lines.push(`${part}${parent} -> ${part}${id} [color=gray60, arrowhead=none];`);
    if (owner !== undefined && (parent === null || view.syntax?.[parent].node !== owner)) {
      lines.push(`${node}${owner} -> ${part}${id} [color=gray60, style=dotted, arrowhead=none];`);
    }
  }
  return [`  subgraph cluster_${index} {`, ...lines.map((line) => `    ${line}`), "  }"];
}

/** Graphviz reads backslashes and entities inside quotes, and XML cannot hold lone surrogates or non-characters. */
function quote(text: string): string {
  const characters = [...neutralise(text).replace(/[\p{Cs}\p{Noncharacter_Code_Point}]/gu, "\ufffd")];
  const shown = characters.slice(0, MAX_LABEL).join("") + (characters.length > MAX_LABEL ? "…" : "");
  return `"${shown.replace(/[\\"]/g, "\\$&").replace(/&(?=#?\w*;)/g, "&amp;")}"`;
}
