import { rankedIds } from "../../learning/metrics/overlap.js";
import type { Series, StudyResults } from "../../research/study/results.js";
import { type CsvCell, csvOf } from "../common/csv.js";

/** No detector can have this name. */
const POOLED = "(pooled)";

/** The results as tables for a spreadsheet, by file name. */
export function studyAsCsv(results: StudyResults): Record<string, string> {
  const { detectors, overall, percents, curvePercents, measures, seeds } = results;
  const columns = overall ? [...detectors, { ...overall, name: POOLED }] : detectors;
  const cells = (...values: (CsvCell | null)[]): CsvCell[] => values.map((value) => value ?? undefined);
  const seriesRows = (name: string, all: readonly Series[], ks: readonly number[]): CsvCell[][] =>
    all.flatMap(({ explainer, measure, sample, functions, values, low, high }) =>
      ks.map((k, at) => cells(name, explainer, measure, sample, k, values[at], low[at], high[at], functions)),
    );
  const head = ["detector", "explainer", "measure", "sample"];
  const estimate = ["value", "low", "high", "functions"];
  return {
    "results.csv": csvOf(
      [...head, "k", ...estimate],
      columns.flatMap(({ name, series }) => seriesRows(name, series, percents)),
    ),
    "curves.csv": csvOf(
      [...head, "k", ...estimate],
      columns.flatMap(({ name, curves }) => seriesRows(name, curves, curvePercents)),
    ),
    "runs.csv": csvOf(
      [...head, "run", "value"],
      columns.flatMap(({ name, series }) =>
        series.flatMap(({ explainer, measure, sample, values, byRun }) =>
          seeds.map((_, at) => cells(name, explainer, measure, sample, at + 1, byRun ? byRun[at] : values.at(-1))),
        ),
      ),
    ),
    "by-cwe.csv": csvOf(
      [...head, "cwe", ...estimate],
      columns.flatMap(({ name, byCwe }) =>
        byCwe.map(({ explainer, measure, sample, cwe, value, low, high, functions }) =>
          cells(name, explainer, measure, sample, cwe, value, low, high, functions),
        ),
      ),
    ),
    "comparisons.csv": csvOf(
      [...head, "against", "difference", "effectSize", "groups", "p", "correctedP", "agreeingRuns", "significant"],
      columns.flatMap(({ name, comparisons }) =>
        comparisons.map((one) => [
          ...cells(name, one.first, one.measure, one.sample, one.second, one.difference, one.effectSize),
          ...cells(one.groups, one.p, one.correctedP, one.agreeingRuns, Number(one.significant)),
        ]),
      ),
    ),
    "functions.csv": csvOf(
      [
        "detector",
        "explainer",
        "function",
        "group",
        "score",
        "statements",
        ...measures.map(({ name }) => name),
        "run",
        "cwe",
      ],
      detectors.flatMap(({ name, functions }) =>
        functions.flatMap(({ id, run, group, cwe, score, statements, explanations }) =>
          explanations.map(({ explainer, values }) => {
            const measured = measures.map((measure) => values[measure.name]);
            return [name, explainer, id, group, score, statements, ...measured, run, cwe.join(" ")];
          }),
        ),
      ),
    ),
    "statements.csv": statementsAsCsv(results),
  };
}

function statementsAsCsv({ detectors }: StudyResults): string {
  const rows = detectors.flatMap(({ name, functions }) =>
    functions.flatMap(({ id, run, lines, patch, slice, explanations }) =>
      explanations.flatMap(({ explainer, scores = [] }) =>
        rankedIds(scores).map((node, rank) => {
          const truth = [patch, slice].map((nodes) => Number(nodes.includes(node)));
          return [name, explainer, id, run, node, lines[node], scores[node], rank + 1, ...truth];
        }),
      ),
    ),
  );
  return csvOf(["detector", "explainer", "function", "run", "node", "line", "score", "rank", "patch", "slice"], rows);
}
