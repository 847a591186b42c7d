import { comparisonsOf, verdictOf } from "./comparisons.js";
import { CURVES, type Measure } from "./measures.js";
import { observationsOf, type Panel, type Sample, samplesOf } from "./panel.js";
import type { Figures } from "./results.js";
import { cweFiguresOf, rowsOf, type Sheet, seriesOf } from "./series.js";
import { CURVE_PERCENTS, percentsTo } from "./variants.js";

/** What a study measures. */
export interface Plan {
  readonly measures: Readonly<Record<string, Measure>>;
  readonly k: number;
}

/** Every measure and test, on these panels pooled. */
export function figuresOf(panels: readonly Panel[], { measures, k }: Plan): Figures {
  const runs = new Set(panels.map(({ run }) => run)).size;
  const samples = samplesOf(panels);
  const sheetOf = (name: string, measure: Measure, sample: Sample, percents: readonly number[]): Sheet => {
    const observations = observationsOf(panels, measure.cohort, sample);
    return { measure: name, sample, observations, rows: rowsOf(measure, observations, sample, percents) };
  };
  const parts = samples.flatMap((sample) =>
    Object.entries(measures).map(([name, measure]) => {
      const sheet = sheetOf(name, measure, sample, percentsTo(k));
      const comparisons = comparisonsOf(sheet, measure, runs);
      const verdict = verdictOf(sheet, measure, comparisons);
      return { series: seriesOf(sheet, runs), byCwe: cweFiguresOf(sheet), comparisons, verdict };
    }),
  );
  return {
    series: parts.flatMap(({ series }) => series),
    curves: samples.flatMap((sample) =>
      // A curve's last point is the same for all explainers, so its runs are not listed.
      Object.entries(CURVES).flatMap(([name, curve]) => seriesOf(sheetOf(name, curve, sample, CURVE_PERCENTS), 1)),
    ),
    byCwe: parts.flatMap(({ byCwe }) => byCwe),
    comparisons: parts.flatMap(({ comparisons }) => comparisons),
    verdicts: parts.flatMap(({ verdict }) => verdict ?? []),
  };
}
