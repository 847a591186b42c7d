import type { Config, TopLevelSpec } from "vega-lite";

export type Chart = TopLevelSpec;

/** Okabe and Ito's colours, which readers with any common colour blindness can tell apart, and three more. */
export const PALETTE: readonly string[] = [
  "#0072b2",
  "#e69f00",
  "#009e73",
  "#d55e00",
  "#cc79a7",
  "#56b4e9",
  "#000000",
  "#7b3fb8",
  "#8c510a",
  "#a6a000",
];

const THEME: Config = {
  font: "sans-serif",
  background: "white",
  padding: 10,
  view: { stroke: null },
  axis: { gridColor: "#e8ebee", domainColor: "#8b949e", tickColor: "#8b949e", titleFontWeight: "normal" },
  header: { labelFontSize: 12, labelFontWeight: "bold" },
  legend: { labelFontSize: 11 },
  range: { category: [...PALETTE] },
};

/** Draws a Vega-Lite chart as SVG, with no browser. Its data must be inline, and any text in it stays text. */
export async function renderChart(chart: Chart): Promise<string> {
  const [{ parse, View }, { compile }] = await Promise.all([import("vega"), import("vega-lite")]);
  const view = new View(parse(compile(chart, { config: THEME }).spec), { renderer: "none" });
  try {
    return await view.toSVG();
  } finally {
    view.finalize();
  }
}
