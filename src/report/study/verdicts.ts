import { CHANCE } from "../../research/study/measures.js";
import type { MeasureSummary, StudyResults, Verdict } from "../../research/study/results.js";
import { judgedColumns, scopeOf } from "./measure-tables.js";
import { fixed } from "./table.js";

function nameOf(name: string): string {
  return name === CHANCE ? "chance" : name;
}

function listed(names: readonly string[], type: "conjunction" | "disjunction"): string {
  return new Intl.ListFormat("en-GB", { type }).format(names.map(nameOf));
}

function standingOf({ aheadOf, levelWith, behind }: Verdict, isExplainer: (name: string) => boolean): string[] {
  const [beaten, rivals] = [aheadOf, levelWith].map((names) => names.filter(isExplainer));
  const [below, beside] = [aheadOf, levelWith].map((names) => names.filter((name) => !isExplainer(name)));
  return [
    rivals.length > 0 && `not significantly better than ${listed(rivals, "disjunction")}`,
    rivals.length === 0 && beaten.length > 0 && "significantly better than the other explainers",
    below.length > 0 && `significantly better than ${listed(below, "conjunction")}`,
    beside.length > 0 && `not significantly different from ${listed(beside, "disjunction")}`,
    behind.length > 0 && `significantly worse than ${listed(behind, "conjunction")}`,
  ].filter((clause) => clause !== false);
}

/** Says which explainer is best on a measure, and whether that is significant. */
export function verdictSentences(results: StudyResults, measure: MeasureSummary): string[] {
  const everyone = results.detectors.flatMap(({ explainers }) => explainers);
  const isExplainer = (wanted: string): boolean => everyone.some(({ name, baseline }) => name === wanted && !baseline);
  return judgedColumns(results).flatMap(({ name, verdicts, series }) =>
    verdicts
      .filter((verdict) => verdict.measure === measure.name)
      .map((verdict) => {
        const { sample, value } = verdict;
        const own = series.filter((one) => one.measure === measure.name && one.sample === sample);
        const leaders = own
          .filter((one) => one.values.at(-1) === value)
          .map(({ explainer }) => explainer)
          .filter(isExplainer);
        const tested = [...verdict.levelWith, ...verdict.behind];
        const above = own.flatMap(({ explainer, values }) => {
          const other = values.at(-1) ?? value;
          const isBetter = measure.better === "lower" ? other < value : other > value;
          return isBetter && tested.includes(explainer) ? `${nameOf(explainer)} has ${fixed(other)}` : [];
        });
        const aside = above.length > 0 ? ` (though ${listed(above, "conjunction")})` : "";
        const levelWith = verdict.levelWith.filter((other) => !leaders.includes(other));
        const standing = standingOf({ ...verdict, levelWith }, isExplainer).join("; ");
        const lead =
          leaders.length > 1
            ? `${listed(leaders, "conjunction")} tie for best`
            : `${verdict.best} is the best explainer`;
        const rest = standing && `, and ${leaders.length > 1 ? `${verdict.best} ` : ""}is ${standing}`;
        return `${measure.title}${scopeOf(results, measure, sample)}, on ${name}: ${lead} with ${fixed(value)}${aside}${rest}.`;
      }),
  );
}
