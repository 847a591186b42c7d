import type { Estimate } from "../../learning/metrics/bootstrap.js";
import type { MeasureName } from "../../research/study/measures.js";
import type { DetectorResults, ModelSummary, SampleName, Series, StudyResults } from "../../research/study/results.js";
import type { Variant } from "../../research/study/variants.js";
import { type Content, details, type Html, html, table } from "../common/html.js";

const NONE = "–";
const PERFORMANCE = ["F1", "Precision", "Recall", "AUC"];

export function withInterval(value?: number | null, low?: number | null, high?: number | null): Content {
  if (value == null) return NONE;
  const interval = low != null && high != null && html`<br><small>${low.toFixed(3)} to ${high.toFixed(3)}</small>`;
  return html`${value.toFixed(3)}${interval}`;
}

function performanceOf({ f1, precision, recall, auc }: ModelSummary): Content[] {
  const cellOf = (one?: Estimate): Content => withInterval(one?.value, one?.interval?.low, one?.interval?.high);
  return [f1, precision, recall, auc].map(cellOf);
}

/** The paper's Table 1. */
export function detectorTable({ detectors }: StudyResults): Html {
  const keys = ["activation", "batch", "rate", "epochs", "width"];
  const rows = detectors.map(({ name, base }) => [
    name,
    ...keys.map((key) => String(base.settings?.[key] ?? NONE)),
    ...performanceOf(base),
    withInterval(base.trivialF1),
    base.functions,
  ]);
  const settings = ["Activation", "Batch", "Rate", "Most epochs", "Width"];
  return table(["Detector", ...settings, ...PERFORMANCE, "F1 of “always vulnerable”", "Functions"], rows);
}

/** The paper's Table 2. */
export function twinTable({ detectors }: StudyResults): Html {
  const rows = detectors.flatMap(({ name, base, twin }) => {
    const changes = Object.entries(twin?.settings ?? {})
      .filter(([key, value]) => base.settings?.[key] !== value)
      .map(([key, value]) => `${key} ${base.settings?.[key]} → ${value}`);
    return twin ? [[name, changes.join(", ") || NONE, ...performanceOf(twin)]] : [];
  });
  return table(["Detector", "Changes in the twin", ...PERFORMANCE], rows, 2);
}

export function cohortTable({ detectors }: StudyResults): Html {
  const rows = detectors.map(({ name, screened, cohorts: { detected, patched, deleted, twinned, cloned } }) => {
    return [name, screened.detected, detected, patched, deleted, twinned, cloned, screened.cloned, screened.unclonable];
  });
  const cohorts = ["Detected", "With a patch", "With deleted lines", "Detected by the twin", "Detected in all clones"];
  return table(["Detector", "Candidates flagged", ...cohorts, "Cloned to find those", "Could not be cloned"], rows);
}

/** A measure at the largest k, with a table for each sample. */
export function measureTables(
  { detectors, percents, settings }: StudyResults,
  measure: MeasureName,
  title: string,
): Html {
  const last = percents.length - 1;
  const cellOf = (one?: Series): Content => {
    const count = one && `n = ${one.functions}${one.undefinedFor > 0 ? `, ${one.undefinedFor} undefined` : ""}`;
    return html`${withInterval(one?.values[last], one?.low[last], one?.high[last])}${count && html` <small>(${count})</small>`}`;
  };
  const tableOf = (sample: SampleName, summary: string): Content => {
    const columns = detectors.map(({ series }) =>
      series.filter((one) => one.measure === measure && one.sample === sample),
    );
    const names = [...new Set(columns.flat().map(({ explainer }) => explainer))];
    const rows = names.map((name) => [
      name,
      ...columns.map((own) => cellOf(own.find((one) => one.explainer === name))),
    ]);
    return rows.length > 0 && details(summary, table(["Explainer", ...detectors.map(({ name }) => name)], rows));
  };
  const summary = `${title} at k = ${percents[last]}%`;
  const common = `${summary}, on the first ${settings.subgraphxFunctions} functions, with SubgraphX`;
  return html`${tableOf("full", summary)}${tableOf("common", common)}`;
}

export function costTable({ detectors }: StudyResults): Html {
  const rows = detectors.flatMap(({ name, explainers }) =>
    explainers
      .filter(({ baseline }) => !baseline)
      .map(({ name: explainer, milliseconds, explanations, flat, tied, noted, note }) => {
        const notes = noted > 0 ? html`${noted} <small>(${note})</small>` : 0;
        return [
          name,
          explainer,
          milliseconds ?? NONE,
          explanations,
          `${flat.base} / ${flat.twin} / ${flat.randomised}`,
          tied,
          notes,
        ];
      }),
  );
  const header = [
    "Detector",
    "Explainer",
    "Median ms",
    "Functions",
    "No explanation: model / twin / untrained",
    "Cut inside a tie",
    "With a note",
  ];
  return table(header, rows, 2);
}

const EXAMPLE_COLUMNS: readonly [Variant, string][] = [
  ["base", "RQ2: the model"],
  ["twin", "RQ3: its twin"],
  ["clone1", "RQ4: 1 transformation"],
  ["clone15", "RQ4: 15 transformations"],
];

/** The paper's Table 4, with the function that it is about. */
export function exampleTable({ example, functions }: DetectorResults): Html | undefined {
  const own = functions.find(({ id }) => id === example?.id);
  if (!example || !own) return undefined;
  const linesOf = (ids: readonly number[]): string => {
    const lines = [...new Set(ids.filter((id) => id >= 0).map((id) => own.lines[id]))].sort((a, b) => a - b);
    return [...lines, ...(ids.some((id) => id < 0) ? ["junk"] : [])].join(", ") || "none";
  };
  const patched = new Set(own.patch.map((id) => own.lines[id]));
  const source = example.code.split(/\r\n|\r|\n/).map((text, at) => {
    const line = `${String(at + 1).padStart(4)}  ${text}\n`;
    return patched.has(at + 1) ? html`<mark>${line}</mark>` : line;
  });
  const rows = own.explanations.map(({ explainer, top }) => [
    explainer,
    ...EXAMPLE_COLUMNS.map(([variant]) => (top[variant] ? linesOf(top[variant]) : NONE)),
  ]);
  return html`<p>${own.id}. Patch lines: ${linesOf(own.patch)}. Their forward slice: ${linesOf(own.slice)}.</p>
${table(["Explainer", ...EXAMPLE_COLUMNS.map(([, title]) => title)], rows)}<pre>${source}</pre>`;
}
