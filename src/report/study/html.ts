import type { StudyResults } from "../../research/study/results.js";
import { CLONE_LEVELS } from "../../research/study/variants.js";
import { renderChart } from "../common/chart.js";
import { type Content, details, figure, html } from "../common/html.js";
import { htmlPage, type Section } from "../common/html-page.js";
import { type StudyFigure, studyChart } from "./charts.js";
import { cohortTable, costTable, detectorTable, exampleTable, measureTables, twinTable } from "./tables.js";

const PAPER = "Interpreters for GNN-Based Vulnerability Detection: Are We There Yet?";
const SHAPE_RULES = ["degree", "longest"];

const FIGURES = {
  consistency: { measure: "consistency", axis: "Consistency (Dice)", baselines: [] },
  iou: { measure: "iou", axis: "IoU with the slice", baselines: SHAPE_RULES },
  accuracy: { measure: "accuracy", axis: "Accuracy", baselines: SHAPE_RULES },
  deleted: { measure: "deletedAccuracy", axis: "Accuracy on deleted lines", baselines: SHAPE_RULES },
  stability: { measure: "stability", axis: "Stability (Dice)", baselines: [] },
  robustness: { measure: "robustness", axis: "Robustness (Dice)", baselines: SHAPE_RULES },
  fidelity: { measure: "fidelityPlus", axis: "Fidelity+", baselines: ["random"] },
  randomisation: { measure: "randomisation", axis: "Dice with random weights", baselines: [] },
} as const satisfies Record<string, StudyFigure>;

export type StudyCharts = Partial<Record<keyof typeof FIGURES, string>>;

/** The report's charts as SVG, but for those with nothing to draw. */
export async function studyCharts(results: StudyResults): Promise<StudyCharts> {
  const drawn: [string, string][] = [];
  for (const [name, spec] of Object.entries(FIGURES)) {
    const chart = studyChart(results, spec);
    if (chart) drawn.push([name, await renderChart(chart)]);
  }
  return Object.fromEntries(drawn);
}

export async function studyAsHtml(results: StudyResults): Promise<string> {
  const charts = await studyCharts(results);
  const shown = (name: keyof StudyCharts, caption: string): Content => {
    const { measure, axis } = FIGURES[name];
    const svg = charts[name];
    if (!svg) return html`<p>${axis} could not be measured on any function.</p>`;
    return [figure(svg, caption), measureTables(results, measure, axis)];
  };
  const sections: Section[] = [
    {
      title: "Detectors",
      body: html`<h3>Table 1: the detectors on the test split</h3><p>The four published detectors train by Adam on cross-entropy.</p>${detectorTable(results)}
<h3>Table 2: their twins</h3>${twinTable(results)}
<h3>The functions behind the figures</h3>${cohortTable(results)}`,
    },
    {
      title: "RQ1: consistency",
      body: shown(
        "consistency",
        "Figure 2. How far each explainer agrees with the others, on the same model and function.",
      ),
    },
    {
      title: "RQ2: effectiveness",
      body: [
        shown("iou", "Figure 4. The overlap of the explanation with the forward slice from the patch."),
        shown("accuracy", "Figure 5. How often the explanation holds a patch statement."),
        shown("deleted", "A second ground truth: only the statements that the fix deleted or changed."),
        measureTables(results, "deletedIou", "IoU with deleted lines"),
      ],
    },
    {
      title: "RQ3: stability",
      body: shown(
        "stability",
        "Figure 6. How much of an explanation stays the same on the twin. Ignoring the model would score 1.",
      ),
    },
    {
      title: "RQ4: robustness",
      body: [
        shown(
          "robustness",
          "Figure 7. How much of the top 20% stays the same in a clone. The first table is the mean of the four clones.",
        ),
        CLONE_LEVELS.map((level) => measureTables(results, `robustness${level}`, `Robustness after ${level}`)),
      ],
    },
    {
      title: "Faithfulness",
      body: [
        shown("fidelity", "How far the score falls when the explanation's statements are blanked. Higher is better."),
        measureTables(results, "fidelityMinus", "Fidelity− (the fall when all others are blanked; lower is better)"),
        shown(
          "randomisation",
          "Agreement with the same explainer on untrained weights. Far above chance, it shows the graph and not what the model learned.",
        ),
      ],
    },
    { title: "Cost", body: costTable(results) },
    { title: "Examples", body: examples(results) },
  ];
  return htmlPage({ title: "Which explanations can be trusted?", lead: leadOf(results), sections });
}

function leadOf({ preset, settings, data, warnings }: StudyResults): Content {
  const sizes = `${settings.minStatements} ${settings.maxStatements === null ? "or more" : `to ${settings.maxStatements}`}`;
  return html`<p>A vulnlens study with the ${preset} preset and seed ${settings.seed}, on data set ${data.hash.slice(0, 12)}.
Of the ${data.functions} test functions that parse (${data.unparsed} do not), ${data.vulnerable} are vulnerable, and
${data.candidates} of those have ${sizes} statements and are candidates. Only those scored ${settings.threshold} or more are explained.</p>
<p>An explanation is the top k% of a function's statements. The explainers in a panel or a column share one model and the same functions.
Random, degree, longest and slice are baselines that never look at the model. Intervals are 95%, by bootstrap over groups.
Tables and figures are numbered as in “${PAPER}”</p>
${warnings.map((warning) => html`<p class="warning">${warning}.</p>`)}`;
}

function examples({ detectors }: StudyResults): Content {
  const [first, ...others] = detectors.filter(({ example }) => example);
  if (!first) return html`<p>No function was explained.</p>`;
  return html`<h3>Table 4: the lines in the top 20% of one function, on ${first.name}</h3>
<p>It is the first in the sample's order that every model and clone flags, if there is one. A clone's lines are given by their origins.</p>
${exampleTable(first)}${others.map((other) => details(`The same for ${other.name}`, exampleTable(other)))}`;
}
