import { groupBy } from "../../learning/metrics/groups.js";
import { CHANCE } from "../../research/study/measures.js";
import type { Figures, MeasureSummary, SampleName, Series, StudyResults } from "../../research/study/results.js";
import { type Cell, fixed, LEVEL_MARK, NONE, type StudyTable } from "./table.js";

/** A detector's figures, or all detectors' pooled. */
export type Column = Figures & { readonly name: string };

/** The most CWEs that fit across a page. by-cwe.csv has them all. */
const MOST_CWES = 6;
/** The measures that an explainer's own noise bounds. */
const BOUNDED = /^(stability|robustness\d*)$/;

export function columnsOf({ detectors, overall }: StudyResults): Column[] {
  return overall ? [...detectors, { ...overall, name: "pooled" }] : [...detectors];
}

/** The figures that a verdict and its tests are told of: the pooled ones, and those of any detector outside them. */
export function judgedColumns(results: StudyResults): Column[] {
  const { detectors, overall } = results;
  if (!overall) return [...detectors];
  return [{ ...overall, name: "the detectors pooled" }, ...detectors.filter(({ base }) => base.hash === undefined)];
}

/** What a measure's figures were taken on, in words. */
export function scopeOf({ percents, settings }: StudyResults, measure: MeasureSummary, sample: SampleName): string {
  const at = measure.wholeRanking ? "" : ` at k = ${percents.length}%`;
  return at + (sample === "common" ? `, on the first ${settings.subgraphxFunctions} functions, with SubgraphX` : "");
}

function ofSample<Item extends { measure: string; sample: SampleName }>(
  items: readonly Item[],
  measure: string,
  sample: SampleName,
): Item[] {
  return items.filter((one) => one.measure === measure && one.sample === sample);
}

function cellOf(column: Column, series: Series | undefined): Cell {
  const value = series?.values.at(-1);
  if (!series || value == null) return undefined;
  const { measure, explainer, sample, functions, undefinedFor, byRun } = series;
  const [verdict] = ofSample(column.verdicts, measure, sample);
  const ceiling = BOUNDED.test(measure)
    ? ofSample(column.series, "seedAgreement", sample)
        .find((one) => one.explainer === explainer && explainer !== CHANCE)
        ?.values.at(-1)
    : undefined;
  const notes = [
    `n = ${functions}${undefinedFor > 0 ? `, ${undefinedFor} undefined` : ""}`,
    byRun && `runs ${byRun.map((one) => one?.toFixed(2) ?? NONE).join(", ")}`,
    ceiling != null && ceiling < 1 && `ceiling ${fixed(ceiling)}`,
  ];
  return {
    value,
    low: series.low.at(-1),
    high: series.high.at(-1),
    mark: verdict?.best === explainer ? "best" : verdict?.levelWith.includes(explainer) ? "level" : undefined,
    notes: notes.filter((note) => typeof note === "string"),
  };
}

/** A measure at the study's k, and the tests of its best explainer, on each sample. */
export function measureTables(results: StudyResults, measure: MeasureSummary): StudyTable[] {
  const columns = columnsOf(results);
  return (["full", "common"] as const).flatMap((sample) => {
    const series = columns.map((column) => ofSample(column.series, measure.name, sample));
    const names = [...new Set(series.flat().map(({ explainer }) => explainer))];
    if (names.length === 0) return [];
    const scope = scopeOf(results, measure, sample);
    const figures: StudyTable = {
      caption: `${measure.title}${scope}, with 95% intervals; ${measure.better} is better. The best explainer is in bold, and ${LEVEL_MARK} marks what is not significantly different from it.`,
      header: ["Explainer", ...columns.map(({ name }) => name)],
      rows: names.map((name) => [
        name,
        ...columns.map((column, at) =>
          cellOf(
            column,
            series[at].find(({ explainer }) => explainer === name),
          ),
        ),
      ]),
    };
    return [figures, ...judgedColumns(results).flatMap((column) => testTable(results, column, measure, sample))];
  });
}

function testTable(results: StudyResults, column: Column, measure: MeasureSummary, sample: SampleName): StudyTable[] {
  const best = ofSample(column.verdicts, measure.name, sample)[0]?.best;
  const own = ofSample(column.comparisons, measure.name, sample).filter((one) =>
    [one.first, one.second].includes(best),
  );
  if (own.length === 0) return [];
  const runs = results.seeds.length;
  const rows = own.map(({ first, second, difference, effectSize, groups, correctedP, agreeingRuns, significant }) => {
    const sign = first === best ? 1 : -1;
    return [
      first === best ? second : first,
      { value: sign * difference },
      effectSize === null ? undefined : (sign * effectSize).toFixed(2),
      groups,
      correctedP < 0.001 ? "< 0.001" : fixed(correctedP),
      ...(runs > 1 ? [`${agreeingRuns} of ${runs}`] : []),
      significant ? "yes" : "no",
    ];
  });
  const caption = `${measure.title}${scopeOf(results, measure, sample)}: paired tests of ${best}, on ${column.name}. The difference is a mean over functions; the effect size weighs groups alike.`;
  const agreeing = runs > 1 ? ["Runs that agree"] : [];
  const header = ["Against", "Difference", "Effect size", "Groups", "Corrected p", ...agreeing, "Significant"];
  return [{ caption, header, rows }];
}

/** Accuracy and IoU, or fidelity where the data has no ground truth, on the commonest CWEs. */
export function cweTables(results: StudyResults): StudyTable[] {
  const names = results.data.withTruth > 0 ? ["accuracy", "iou"] : ["fidelityPlus"];
  return results.measures
    .filter(({ name }) => names.includes(name))
    .flatMap((measure) =>
      columnsOf(results).flatMap(({ name, byCwe }) =>
        (["full", "common"] as const).flatMap((sample) => {
          const figures = ofSample(byCwe, measure.name, sample);
          const sizes = [...groupBy(figures, ({ cwe }) => cwe).values()].map(([first]) => first);
          const shown = sizes.sort((a, b) => b.functions - a.functions).slice(0, MOST_CWES);
          const rows = [...groupBy(figures, ({ explainer }) => explainer)].map(([explainer, own]) => [
            explainer,
            ...shown.map(({ cwe }) => own.find((one) => one.cwe === cwe)),
          ]);
          const which = sizes.length > MOST_CWES ? `, on the ${MOST_CWES} commonest of ${sizes.length} CWEs` : "";
          const caption = `${measure.title}${scopeOf(results, measure, sample)}${which}: ${name}.`;
          const header = ["Explainer", ...shown.map(({ cwe, functions }) => `${cwe} (n = ${functions})`)];
          return rows.length > 0 ? { caption, header, rows } : [];
        }),
      ),
    );
}
