import { CHANCE, type MeasureName } from "../../research/study/measures.js";
import type { Series, StudyResults } from "../../research/study/results.js";
import { CLONE_LEVELS } from "../../research/study/variants.js";
import { type Chart, PALETTE } from "../common/chart.js";

/** A measure against k, or `robustness` against the number of transformations at the largest k. */
export interface StudyFigure {
  readonly measure: MeasureName;
  readonly axis: string;
  /** The baselines that are drawn. The tables have them all. */
  readonly baselines: readonly string[];
}

const GREY = "#7d8590";
const DASHES = [
  [2, 3],
  [7, 3],
  [8, 3, 2, 3],
];

function pointsOf(
  series: Series,
  { measure }: StudyFigure,
  percents: readonly number[],
): { x: number; y: number | null }[] {
  if (measure !== "robustness") {
    return series.measure === measure ? percents.map((x, at) => ({ x, y: series.values[at] })) : [];
  }
  const level = CLONE_LEVELS.find((one) => series.measure === `robustness${one}`);
  return level ? [{ x: level, y: series.values[percents.length - 1] }] : [];
}

/** A panel for each detector, and a row of them for each sample. Undefined when there is nothing to draw. */
export function studyChart(results: StudyResults, figure: StudyFigure): Chart | undefined {
  const { detectors, percents, settings } = results;
  const all = detectors.flatMap(({ explainers }) => explainers);
  const explainers = [...new Set(all.filter(({ baseline }) => !baseline).map(({ name }) => name))];
  const greys = [CHANCE, ...figure.baselines];
  const samples = {
    full: settings.functions === null ? "all functions" : `up to ${settings.functions} functions`,
    common: `the first ${settings.subgraphxFunctions}, with SubgraphX`,
  };
  const values = detectors.flatMap(({ name, series }) =>
    series
      .filter(({ explainer }) => explainers.includes(explainer) || greys.includes(explainer))
      .flatMap((one) =>
        pointsOf(one, figure, percents).map((point) => {
          return { ...point, detector: name, sample: samples[one.sample], explainer: one.explainer };
        }),
      ),
  );
  if (values.length === 0) return undefined;

  const domain = [...explainers, ...greys].filter((name) => values.some(({ explainer }) => explainer === name));
  const colours = domain.map((name) =>
    greys.includes(name) ? GREY : PALETTE[explainers.indexOf(name) % PALETTE.length],
  );
  const dashes = domain.map((name) => DASHES[greys.indexOf(name)] ?? [1, 0]);
  const isRobustness = figure.measure === "robustness";
  const legend = {
    title: null,
    orient: "bottom",
    columns: detectors.length > 2 ? 9 : 3,
    symbolSize: 400,
    symbolType: "stroke",
  } as const;
  return {
    description: `${figure.axis} of each explainer on each detector`,
    data: { values },
    facet: {
      column: { field: "detector", title: null, sort: detectors.map(({ name }) => name) },
      row: { field: "sample", title: null, sort: Object.values(samples), header: { labelFontWeight: "normal" } },
    },
    spec: {
      width: 215,
      height: 170,
      mark: { type: "line", strokeWidth: 1.8, aria: false },
      encoding: {
        x: {
          field: "x",
          type: "quantitative",
          title: isRobustness ? "transformations" : "k (% of statements)",
          scale: { zero: false, nice: false },
          axis: { values: isRobustness ? [...CLONE_LEVELS] : [1, 5, 10, 15, 20] },
        },
        y: { field: "y", type: "quantitative", title: figure.axis, axis: { tickCount: 5 } },
        color: { field: "explainer", scale: { domain, range: colours }, legend },
        strokeDash: { field: "explainer", scale: { domain, range: dashes }, legend },
      },
    },
  };
}
