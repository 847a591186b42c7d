import type { MeasureName } from "../../research/study/measures.js";
import type { MeasureSummary, StudyResults } from "../../research/study/results.js";
import { CLONE_LEVELS } from "../../research/study/variants.js";
import { type Content, figure, html } from "../common/html.js";
import { htmlPage, type Section } from "../common/html-page.js";
import type { FIGURES, StudyCharts } from "./charts.js";
import { exampleTable } from "./example.js";
import { cweTables, measureTables } from "./measure-tables.js";
import { tableAsHtml } from "./table.js";
import { costTable, setupTables } from "./tables.js";
import { verdictSentences } from "./verdicts.js";

const PAPER = "Interpreters for GNN-Based Vulnerability Detection: Are We There Yet?";

/** Nothing is folded away or scrolls in print, where it would be lost. */
const STYLE = `
svg { max-width: 100%; height: auto; }
h4 { max-width: 52rem; margin: 1.25rem 0 0; font-size: 0.9rem; font-weight: normal; font-style: italic; }
@media print {
  :root { color-scheme: light; --ink: #000; --paper: #fff; --soft: #444; --rule: #bbb; --tint: #f3f3f3; --mark: #fff1c2; }
  body { max-width: none; padding: 0; font-size: 10pt; }
  nav { display: none; }
  .wide { overflow: visible; }
  table { font-size: 7.5pt; }
  th, td { padding: 0.1rem 0.2rem; }
  th { overflow-wrap: anywhere; }
  table:has(th:nth-child(9)) { font-size: 6.5pt; }
  table:has(th:nth-child(9)) thead th { overflow-wrap: normal; }
  small { white-space: normal; }
  pre { white-space: pre-wrap; overflow-wrap: anywhere; }
  figure, .table { break-inside: avoid; }
  h2, h3, h4 { break-after: avoid; }
}
`;

export function studyAsHtml(results: StudyResults, charts: StudyCharts): string {
  const { data, measures, percents } = results;
  const drawn = (name: keyof typeof FIGURES | `own-${string}`, caption: string): Content =>
    charts[name] !== undefined && figure(charts[name], caption);
  const tablesOf = (measure: MeasureSummary): Content => {
    const tables = measureTables(results, measure);
    return tables.length > 0
      ? tables.map(tableAsHtml)
      : html`<p>${measure.title} could not be measured on any function.</p>`;
  };
  const tabled = (...wanted: MeasureName[]): Content =>
    wanted.map((one) => measures.filter(({ name }) => name === one).map(tablesOf));
  const sentences = measures.flatMap((measure) => verdictSentences(results, measure));
  const [ownMeasures, byCwe] = [measures.filter(({ own }) => own), cweTables(results)];

  const deleted =
    data.withDeleted === 0
      ? html`<p>The data has no fix that deletes or changes a line, so there are no figures on deleted lines.</p>`
      : [
          drawn("deleted", "A second ground truth: only the statements that the fix deleted or changed."),
          tabled("deletedAccuracy", "deletedIou"),
        ];
  const effectiveness =
    data.withTruth === 0
      ? html`<p>The data does not say which statements are flawed, so IoU, accuracy and ranking AUROC cannot be measured.
They need functions before and after a fix, or rows with <code>flawLines</code>.</p>`
      : [
          drawn(
            "iou",
            "Figure 4. The overlap of the explanation with the slice: the flawed statements and those that carry the flaw.",
          ),
          tabled("iou"),
          drawn(
            "accuracy",
            "Figure 5. How often the explanation holds a flawed statement: one that the fix touched, or that the data marks.",
          ),
          tabled("accuracy", "auroc", "patchAuroc"),
          deleted,
        ];
  const sections: (Section | false)[] = [
    sentences.length > 0 && {
      title: "The best explainers",
      body: html`<p>Explainers are compared on the same functions, by a permutation test that swaps whole groups.
A difference is significant if its p is under 0.05 after Holm's correction for all comparisons of its measure, and every run agrees on its sign.
The effect size is Cohen's d<sub>z</sub> over groups. comparisons.csv has every pair on every detector.</p>
<ul>${sentences.map((sentence) => html`<li>${sentence}</li>`)}</ul>`,
    },
    { title: "Detectors", body: setupTables(results).map(tableAsHtml) },
    {
      title: "RQ1: consistency",
      body: [
        drawn(
          "consistency",
          "Figure 2. How far each explainer agrees with the others, on the same model and function.",
        ),
        tabled("consistency"),
      ],
    },
    { title: "RQ2: effectiveness", body: effectiveness },
    {
      title: "The ceiling",
      body: [
        drawn(
          "seeds",
          "How far an explainer agrees with itself when only its noise changes. Every explanation has its own noise, so this is the most to expect of stability and robustness.",
        ),
        tabled("seedAgreement"),
      ],
    },
    {
      title: "RQ3: stability",
      body: [
        drawn(
          "stability",
          "Figure 6. How much of an explanation stays the same on the twin. Ignoring the model would reach the ceiling.",
        ),
        tabled("stability"),
      ],
    },
    {
      title: "RQ4: robustness",
      body: [
        drawn(
          "robustness",
          `Figure 7. How much of the top ${percents.length}% stays the same in a clone. The first table is the mean of the four clones.`,
        ),
        tabled("robustness", ...CLONE_LEVELS.map((level) => `robustness${level}` as const)),
      ],
    },
    {
      title: "Faithfulness",
      body: [
        drawn(
          "fidelity",
          "How far the score falls when the explanation's statements are blanked. Fidelity− is its fall when all others are.",
        ),
        tabled("fidelityPlus", "fidelityMinus"),
        drawn(
          "deletion",
          "The deletion curve: statements are blanked, the most important first. A faithful ranking falls early.",
        ),
        drawn(
          "insertion",
          "The insertion curve: statements are restored, the most important first. A faithful ranking rises early.",
        ),
        tabled("deletionAuc", "insertionAuc"),
        drawn(
          "randomisation",
          "Agreement with the same explainer on untrained weights. Far above chance, it shows the graph and not what the model learned.",
        ),
        tabled("randomisation"),
      ],
    },
    ownMeasures.length > 0 && {
      title: "Your measures",
      body: ownMeasures.map((measure) => [
        drawn(`own-${measure.name}`, `${measure.name} against k.`),
        tablesOf(measure),
      ]),
    },
    byCwe.length > 0 && { title: "By CWE", body: byCwe.map(tableAsHtml) },
    { title: "Cost", body: tableAsHtml(costTable(results)) },
    { title: "Examples", body: examples(results) },
  ];
  const shown = sections.filter((section) => section !== false);
  return htmlPage({
    title: "Which explanations can be trusted?",
    lead: leadOf(results),
    sections: shown,
    style: STYLE,
  });
}

function leadOf({ preset, settings, seeds, data, warnings }: StudyResults): Content {
  const sizes = `${settings.minStatements} ${settings.maxStatements === null ? "or more" : `to ${settings.maxStatements}`}`;
  const isPooled = seeds.length > 1;
  return html`<p>A vulnlens study with the ${preset} preset, in ${isPooled ? `${seeds.length} runs with different seeds` : "one run"}, on data set ${data.hash.slice(0, 12)}.
Of the ${data.functions} test functions that parse (${data.unparsed} do not), ${data.vulnerable} are vulnerable, and
${data.candidates} of those have ${sizes} statements and are candidates. Only those scored ${settings.threshold} or more are explained.</p>
<p>An explanation is the top k% of a function's statements. The explainers in a panel or a column share the same models and functions.
Random, degree, longest and slice are baselines that never look at the model.
Intervals and bands are 95%, by bootstrap over groups${isPooled ? " and runs" : ". They leave out what another seed would change, which --seeds measures"}.
Figures are numbered as in “${PAPER}”</p>
${warnings.map((warning) => html`<p class="warning">${warning}.</p>`)}`;
}

function examples({ detectors, percents }: StudyResults): Content {
  const shown = detectors.filter(({ example }) => example);
  if (shown.length === 0) return html`<p>No function was explained.</p>`;
  return html`<p>As in the paper's Table 4, these are the lines in the top ${percents.length}% of one function, in the first run.
It is the first in the sample's order that every model and clone flags, if there is one. A clone's lines are given by their origins.</p>
${shown.map((detector) => html`<h3>On ${detector.name}</h3>${exampleTable(detector)}`)}`;
}
