import type { Estimate } from "../../learning/metrics/bootstrap.js";
import type { ModelSummary, RunSummary, StudyResults } from "../../research/study/results.js";
import { SEED_KINDS } from "../../research/study/seeds.js";
import type { Content } from "../common/html.js";
import { type Cell, cellAsHtml, NONE, type StudyTable } from "./table.js";

const PERFORMANCE = ["F1", "Precision", "Recall", "AUC"];

export function withInterval(value?: number | null, low?: number | null, high?: number | null): Content {
  return cellAsHtml(value == null ? undefined : { value, low, high });
}

function performanceOf({ f1, precision, recall, auc }: ModelSummary): Cell[] {
  return [f1, precision, recall, auc].map((one?: Estimate) => one && { value: one.value, ...one.interval });
}

/** Each detector in each run. */
function runsOf({ detectors }: StudyResults): (RunSummary & { readonly name: string })[] {
  return detectors.flatMap(({ name, runs }) =>
    runs.map((run, at) => ({ ...run, name: runs.length > 1 ? `${name}, run ${at + 1}` : name })),
  );
}

function detectorTable(results: StudyResults): StudyTable {
  const keys = ["activation", "batch", "rate", "epochs", "width"];
  const rows = runsOf(results).map(({ name, base }) => [
    name,
    ...keys.map((key) => String(base.settings?.[key] ?? NONE)),
    ...performanceOf(base),
    base.trivialF1 === undefined ? undefined : { value: base.trivialF1 },
    base.functions,
  ]);
  const settings = ["Activation", "Batch", "Rate", "Most epochs", "Width"];
  const header = ["Detector", ...settings, ...PERFORMANCE, "F1 of “always vulnerable”", "Functions"];
  return { caption: "The detectors on the test split (the paper's Table 1).", header, rows };
}

function twinTable(results: StudyResults): StudyTable {
  const rows = runsOf(results).flatMap(({ name, base, twin }) => {
    const changes = Object.entries(twin?.settings ?? {})
      .filter(([key, value]) => base.settings?.[key] !== value)
      .map(([key, value]) => `${key} ${base.settings?.[key]} → ${value}`);
    return twin ? [[name, changes.join(", ") || NONE, ...performanceOf(twin)]] : [];
  });
  const header = ["Detector", "Changes in the twin", ...PERFORMANCE];
  return { caption: "The detectors' twins (the paper's Table 2).", header, rows, labels: 2 };
}

function cohortTable(results: StudyResults): StudyTable {
  const rows = runsOf(results).map(({ name, screened, cohorts: { detected, patched, deleted, twinned, cloned } }) => {
    return [name, screened.detected, detected, patched, deleted, twinned, cloned, screened.cloned, screened.unclonable];
  });
  const cohorts = ["Detected", "Flaw known", "With deleted lines", "Detected by the twin", "Detected in all clones"];
  const header = ["Detector", "Candidates flagged", ...cohorts, "Cloned to find those", "Could not be cloned"];
  return { caption: "The functions behind the figures.", header, rows };
}

function seedTable({ seeds }: StudyResults): StudyTable {
  const rows = seeds.map((own, at) => [at + 1, ...SEED_KINDS.map((kind) => own[kind])]);
  return { caption: "The seeds.", header: ["Run", "Sample", "Model", "Explainer"], rows };
}

export function setupTables(results: StudyResults): StudyTable[] {
  return [detectorTable, twinTable, cohortTable, seedTable]
    .map((tableOf) => tableOf(results))
    .filter(({ rows }) => rows.length > 0);
}

export function costTable({ detectors }: StudyResults): StudyTable {
  const rows = detectors.flatMap(({ name, explainers }) =>
    explainers
      .filter(({ baseline }) => !baseline)
      .map(({ name: explainer, milliseconds, explanations, flat, tied, noted, note }) => {
        const flats = `${flat.base} / ${flat.twin} / ${flat.randomised}`;
        return [name, explainer, milliseconds, explanations, flats, tied, noted > 0 ? `${noted} (${note})` : 0];
      }),
  );
  const flat = "No explanation: model / twin / untrained";
  const header = ["Detector", "Explainer", "Median ms", "Functions", flat, "Cut inside a tie", "With a note"];
  return { caption: "What an explanation costs, and how often it fails.", header, rows, labels: 2 };
}
