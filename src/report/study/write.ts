import { join } from "node:path";
import { writeAtomically } from "../../base/atomic.js";
import { MEASURE_NAMES } from "../../research/study/measures.js";
import type { StudyResults } from "../../research/study/results.js";
import { csvOf } from "../common/csv.js";
import { studyAsHtml } from "./html.js";

/** Writes results.json, results.csv, functions.csv and report.html into a folder. */
export async function writeStudy(results: StudyResults, folder: string): Promise<void> {
  await writeAtomically(join(folder, "results.json"), `${JSON.stringify(results)}\n`);
  await writeAtomically(join(folder, "results.csv"), seriesAsCsv(results));
  await writeAtomically(join(folder, "functions.csv"), functionsAsCsv(results));
  await writeAtomically(join(folder, "report.html"), await studyAsHtml(results));
}

function seriesAsCsv({ detectors, percents }: StudyResults): string {
  const rows = detectors.flatMap(({ name, series }) =>
    series.flatMap(({ explainer, measure, sample, functions, values, low, high }) =>
      percents.map((k, at) => {
        const figures = [values[at], low[at], high[at]].map((figure) => figure ?? undefined);
        return [name, explainer, measure, sample, k, ...figures, functions];
      }),
    ),
  );
  return csvOf(["detector", "explainer", "measure", "sample", "k", "value", "low", "high", "functions"], rows);
}

function functionsAsCsv({ detectors }: StudyResults): string {
  const rows = detectors.flatMap(({ name, functions }) =>
    functions.flatMap(({ id, group, score, statements, explanations }) =>
      explanations.map(({ explainer, values }) => {
        return [name, explainer, id, group, score, statements, ...MEASURE_NAMES.map((measure) => values[measure])];
      }),
    ),
  );
  return csvOf(["detector", "explainer", "function", "group", "score", "statements", ...MEASURE_NAMES], rows);
}
