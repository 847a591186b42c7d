import { CHANCE } from "../../research/study/measures.js";
import type { Series, StudyResults } from "../../research/study/results.js";
import { CLONE_LEVELS } from "../../research/study/variants.js";
import { type Chart, PALETTE, renderChart } from "../common/chart.js";

/** A measure against k, a curve, or `robustness` against the number of transformations at the study's k. */
interface StudyFigure {
  readonly measure: string;
  readonly axis: string;
  /** The baselines that are drawn. The tables have them all. */
  readonly baselines: readonly string[];
}

const SHAPE_RULES = ["degree", "longest"];

export const FIGURES = {
  consistency: { measure: "consistency", axis: "Consistency (Dice)", baselines: [] },
  iou: { measure: "iou", axis: "IoU with the slice", baselines: SHAPE_RULES },
  accuracy: { measure: "accuracy", axis: "Accuracy", baselines: SHAPE_RULES },
  deleted: { measure: "deletedAccuracy", axis: "Accuracy on deleted lines", baselines: SHAPE_RULES },
  seeds: { measure: "seedAgreement", axis: "Dice across seeds", baselines: [] },
  stability: { measure: "stability", axis: "Stability (Dice)", baselines: [] },
  robustness: { measure: "robustness", axis: "Robustness (Dice)", baselines: SHAPE_RULES },
  fidelity: { measure: "fidelityPlus", axis: "Fidelity+", baselines: ["random"] },
  deletion: { measure: "deletion", axis: "Score without the top k%", baselines: ["random"] },
  insertion: { measure: "insertion", axis: "Score with only the top k%", baselines: ["random"] },
  randomisation: { measure: "randomisation", axis: "Dice with random weights", baselines: [] },
} as const satisfies Record<string, StudyFigure>;

/** SVG, by a name of `FIGURES`, or by `own-` and the name of a user's measure. */
export type StudyCharts = Partial<Record<string, string>>;

const GREY = "#7d8590";
const DASHES = [
  [2, 3],
  [7, 3],
  [8, 3, 2, 3],
];

/** The report's charts, but for those with nothing to draw. */
export async function studyCharts(results: StudyResults): Promise<StudyCharts> {
  const own = results.measures
    .filter((measure) => measure.own)
    .map(({ name }): [string, StudyFigure] => [`own-${name}`, { measure: name, axis: name, baselines: ["random"] }]);
  const drawn: [string, string][] = [];
  for (const [name, figure] of [...Object.entries(FIGURES), ...own]) {
    const chart = studyChart(results, figure);
    if (chart) drawn.push([name, await renderChart(chart)]);
  }
  return Object.fromEntries(drawn);
}

function pointsOf(series: Series, { measure }: StudyFigure, percents: readonly number[]): object[] {
  const point = (x: number, at: number): object => ({
    x,
    y: series.values[at],
    low: series.low[at],
    high: series.high[at],
  });
  if (measure !== "robustness") return series.measure === measure ? percents.map(point) : [];
  const level = CLONE_LEVELS.find((one) => series.measure === `robustness${one}`);
  return level ? [point(level, percents.length - 1)] : [];
}

/** A panel for each detector, and a row of them for each sample. Undefined when there is nothing to draw. */
function studyChart(results: StudyResults, figure: StudyFigure): Chart | undefined {
  const { detectors, settings } = results;
  const isCurve = figure.measure === "deletion" || figure.measure === "insertion";
  const percents = isCurve ? results.curvePercents : results.percents;
  const all = detectors.flatMap(({ explainers }) => explainers);
  const explainers = [...new Set(all.filter(({ baseline }) => !baseline).map(({ name }) => name))];
  const greys = [CHANCE, ...figure.baselines];
  const samples = {
    full:
      settings.functions === null
        ? "all functions"
        : `up to ${settings.functions} functions${results.seeds.length > 1 ? " a run" : ""}`,
    common: `the first ${settings.subgraphxFunctions}, with SubgraphX`,
  };
  const values = detectors.flatMap(({ name, series, curves }) =>
    (isCurve ? curves : series)
      .filter(({ explainer }) => explainers.includes(explainer) || greys.includes(explainer))
      .flatMap((one) =>
        pointsOf(one, figure, percents).map((point) => {
          return { ...point, detector: name, sample: samples[one.sample], explainer: one.explainer };
        }),
      ),
  );
  if (values.length === 0) return undefined;

  const domain = [...explainers, ...greys].filter((name) => values.some(({ explainer }) => explainer === name));
  const range = domain.map((name) =>
    greys.includes(name) ? GREY : PALETTE[explainers.indexOf(name) % PALETTE.length],
  );
  // Explainers past the palette's end repeat its colours, in long dashes.
  const dashes = domain.map(
    (name) => DASHES[greys.indexOf(name)] ?? (explainers.indexOf(name) < PALETTE.length ? [1, 0] : [12, 3]),
  );
  const isRobustness = figure.measure === "robustness";
  const legend = {
    title: null,
    orient: "bottom",
    columns: detectors.length > 2 ? 7 : 3,
    labelLimit: 0,
    symbolSize: 400,
    symbolType: "stroke",
  } as const;
  const x = {
    field: "x",
    type: "quantitative",
    title: isRobustness ? "transformations" : "k (% of statements)",
    scale: { zero: false, nice: false },
    axis: isRobustness ? { values: [...CLONE_LEVELS] } : { tickCount: 5, tickMinStep: 1 },
  } as const;
  const y = { type: "quantitative", title: figure.axis, axis: { tickCount: 5 }, scale: { zero: !isCurve } } as const;
  return {
    description: `${figure.axis} of each explainer on each detector, with 95% bands`,
    data: { values: values.map((point) => ({ ...point, colour: range[domain.indexOf(point.explainer)] })) },
    facet: {
      column: { field: "detector", title: null, sort: detectors.map(({ name }) => name) },
      row: { field: "sample", title: null, sort: Object.values(samples), header: { labelFontWeight: "normal" } },
    },
    spec: {
      width: 215,
      height: 170,
      layer: [
        {
          mark: { type: "area", fillOpacity: Math.min(0.15, 0.6 / domain.length), aria: false },
          encoding: {
            x,
            y: { ...y, field: "low" },
            y2: { field: "high" },
            fill: { field: "colour", type: "nominal", scale: null },
            detail: { field: "explainer" },
          },
        },
        {
          // At k = 1 a line would be a single, unseen point.
          mark: { type: percents.length > 1 || isRobustness ? "line" : "point", strokeWidth: 1.8, aria: false },
          encoding: {
            x,
            y: { ...y, field: "y" },
            stroke: { field: "explainer", scale: { domain, range }, legend },
            strokeDash: { field: "explainer", scale: { domain, range: dashes }, legend },
          },
        },
      ],
    },
  };
}
