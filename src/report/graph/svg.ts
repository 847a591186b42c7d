import type { Viz } from "@viz-js/viz";
import { UserError } from "../../base/errors.js";
import type { GraphEdge } from "../../code/graph/types.js";
import { DOT_DEFAULTS, edgeAttributes, nodeName, quote, shapesOf, titleOf } from "./dot.js";
import type { GraphView } from "./view.js";

/** Graphviz's layout time grows steeply, and a larger drawing cannot be read anyway. */
const MAX_NODES = 1500;
const POINTS_PER_INCH = 72;
const MARGIN = 40;

interface Box {
  readonly x: number;
  readonly y: number;
  readonly halfWidth: number;
}

/** One SVG document that draws the graphs one below another. */
export async function graphsAsSvg(views: readonly GraphView[]): Promise<string> {
  for (const { name, nodes, syntax } of views) {
    const count = nodes.length + (syntax?.length ?? 0);
    if (count <= MAX_NODES) continue;
    throw new UserError(
      `${name} has ${count} nodes, and SVG is limited to ${MAX_NODES}; use --function, --slice or --format dot`,
    );
  }
  const viz = await (await import("@viz-js/viz")).instance();
  const drawings = views.map((view, index) => draw(viz, view, index));
  let width = 0;
  let height = 0;
  const parts = drawings.map((drawing) => {
    const [, wide, high] = /viewBox="\S+ \S+ (\S+) (\S+)"/.exec(drawing) ?? [];
    const part = drawing.replace(
      /^.*?<svg width="\S+" height="\S+"/s,
      `<svg y="${height}" width="${wide}" height="${high}"`,
    );
    width = Math.max(width, Math.ceil(Number(wide)));
    height += Math.ceil(Number(high));
    return part;
  });
  const size = `width="${width}" height="${height}" viewBox="0 0 ${width} ${height}"`;
  return `<svg xmlns="http://www.w3.org/2000/svg" ${size}>\n<rect width="100%" height="100%" fill="white"/>\n${parts.join("")}</svg>\n`;
}

/**
 * Graphviz takes many seconds to route the dependences of even a short function. So it lays out the control flow
 * alone, and they are added as arcs: data on the right, control on the left.
 */
function draw(viz: Viz, view: GraphView, index: number): string {
  // A slice has gaps in its control flow, and source order keeps its pieces in one column.
  const order = view.nodes.flatMap(({ id }, at) =>
    at > 0 && !view.edges.some(({ kind, to }) => kind === "cfg" && to === id)
      ? [`${nodeName(index, view.nodes[at - 1].id)} -> ${nodeName(index, id)} [style=invis];`]
      : [],
  );
  const flow = shapesOf({ ...view, edges: view.edges.filter(({ kind }) => kind === "cfg") }, index);
  const title = `label=${quote(titleOf(view))}; labelloc=t; id=f${index}; ranksep=0.3;`;
  const dot = ["digraph {", ...DOT_DEFAULTS, title, ...flow, ...order, "}"].join("\n");
  const laidOut = viz.renderFormats(dot, ["dot", "plain"]);
  if (laidOut.status !== "success")
    throw new Error(`Graphviz cannot lay out ${view.name}: ${laidOut.errors[0]?.message}`);

  const boxes = new Map<string, Box>();
  for (const [, name, ...sizes] of laidOut.output.plain.matchAll(/^node (\S+) (\S+) (\S+) (\S+)/gm)) {
    const [x, y, wide] = sizes.map((inches) => Number(inches) * POINTS_PER_INCH);
    boxes.set(name, { x, y, halfWidth: wide / 2 });
  }
  const arcs = view.edges
    .filter(({ kind }) => kind !== "cfg")
    .map((edge) => {
      const [from, to] = [nodeName(index, edge.from), nodeName(index, edge.to)];
      return `${from} -> ${to} [${edgeAttributes(edge)}, ${arc(edge, boxes.get(from) as Box, boxes.get(to) as Box)}];`;
    });
  // Without the old bounding box, Graphviz measures the arcs too.
  const placed = laidOut.output.dot.replace(/\bbb="[^"]*",/, "").replace(/}\s*$/, "");
  return viz.renderString(`${placed}graph [pad=${MARGIN / POINTS_PER_INCH}];\n${arcs.join("\n")}\n}`, {
    engine: "nop2",
    format: "svg",
  });
}

function arc({ kind }: GraphEdge, from: Box, to: Box): string {
  const side = kind === "data" ? 1 : -1;
  const [start, tip] = [from.x + side * from.halfWidth, to.x + side * to.halfWidth];
  const end = tip + side * 10;
  const bend = side * (Math.max(side * start, side * end) + 5 * Math.sqrt(Math.abs(from.y - to.y)));
  const middle = `${(start + end + 6 * bend) / 8},${(from.y + to.y) / 2}`;
  return `pos="e,${tip},${to.y} ${start},${from.y} ${bend},${from.y} ${bend},${to.y} ${end},${to.y}", lp="${middle}"`;
}
