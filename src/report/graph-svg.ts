import { UserError } from "../base/errors.js";
import { graphsAsDot } from "./graph-dot.js";
import type { GraphView } from "./graph-view.js";

/** Graphviz's layout time grows steeply, and a larger drawing cannot be read anyway. */
const MAX_EDGES = 1000;

/** One SVG document that draws all the graphs. */
export async function graphsAsSvg(views: readonly GraphView[]): Promise<string> {
  for (const { name, edges, syntax } of views) {
    const count = edges.length + (syntax?.length ?? 0);
    if (count <= MAX_EDGES) continue;
    throw new UserError(
      `${name} has ${count} edges, and SVG is limited to ${MAX_EDGES}; use --function, --slice or --format dot`,
    );
  }
  const { instance } = await import("@viz-js/viz");
  // Bounding the two iterative passes costs little in looks and saves most of the time.
  return (await instance()).renderString(graphsAsDot(views), {
    format: "svg",
    graphAttributes: { nslimit: 2, mclimit: 0.3 },
  });
}
