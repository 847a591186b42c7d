import type { Estimate } from "../../learning/metrics/bootstrap.js";
import type { DatasetFactors } from "../../research/factors/results.js";
import { type AgreementResults, LEAST_FUNCTIONS, type Measure } from "../../research/factors/text/agreement.js";
import type { BandResults, Deletion } from "../../research/factors/text/bands.js";
import { LEAST_GAP, type ShortcutToken } from "../../research/factors/text/leaks.js";
import { ATTENTION_LAYERS } from "../../research/factors/text/model.js";
import type { TextFactors, TextResults, ViewResults } from "../../research/factors/text/run.js";
import type { Scores } from "../../research/factors/text/scores.js";
import { TOKEN_TYPES, type Token, textOf, typeOf } from "../../research/factors/text/tokens.js";
import { type Chart, renderChart } from "../common/chart.js";
import { type Content, details, figure, type Html, html, table } from "../common/html.js";
import type { Section } from "../common/html-page.js";
import { withInterval } from "../study/tables.js";

const TOP_TOKENS = 15;
const SCORE_HEADS = ["Accuracy", "Weighted F1", "AUC"];
const FIXED_HEAD = "AUC of the reference model";
const MEASURE_NAMES: Readonly<Record<Measure, string>> = {
  first: "first layer's attention",
  last: "last layer's attention",
  count: "number of occurrences",
  shap: "SHAP",
  shapHalf: "half of SHAP's orders",
  shapOtherHalf: "the other half",
  predDiff: "PredDiff",
  meanCentroid: "Mean-Centroid PredDiff",
};

function percent(share: number): string {
  return `${(100 * share).toFixed(0)}%`;
}

function estimateCell(estimate: Estimate | undefined): Content {
  return withInterval(estimate?.value, estimate?.interval?.low, estimate?.interval?.high);
}

function scoreCells({ accuracy, f1, auc }: Scores): Content[] {
  return [withInterval(accuracy), withInterval(f1), estimateCell(auc)];
}

function tokenCells(token: Token): Content[] {
  return [html`<code>${textOf(token)}</code>`, typeOf(token)];
}

function overview({ settings, classes, functions, shares, reference, reseeded, trivial }: TextFactors): Html {
  const rows = [
    [`reference: every type, ${reference.length} tokens`, ...scoreCells(reference.retrained)],
    ["the same from another seed", ...scoreCells(reseeded)],
    ["no model: the commonest class, and for AUC the length", ...scoreCells(trivial)],
  ];
  return html`<p>A Transformer of ${settings.layers} layers and width ${settings.width}, with a window of ${settings.window} tokens on
either side and one global token, was trained from scratch on ${functions.train} functions and tested on ${functions.test}.
It is far smaller than the pretrained models of the original experiments. Accuracy and F1 are over the classes ${classes.join(", ")};
AUC is of vulnerable against safe. The tokens are ${TOKEN_TYPES.map((type) => `${percent(shares[type])} ${type}`).join(", ")}.</p>
${table(["Model", ...SCORE_HEADS], rows)}`;
}

function viewTables({ lengths, types, shares }: TextFactors): Html {
  const cells = ({ retrained, fixed }: ViewResults): Content[] => [...scoreCells(retrained), estimateCell(fixed.auc)];
  const absent = (["comments", "imports"] as const).filter((type) => shares[type] === 0);
  return html`<h3>Input length</h3>
<p>Each row is a model trained on that input. The reference model is only tested on it.</p>
${table(
  ["Tokens", "Functions cut", ...SCORE_HEADS, FIXED_HEAD, `AUC on functions over ${lengths[0].length} tokens`],
  lengths.map((view) => [view.length, percent(view.cut), ...cells(view), estimateCell(view.longAuc)]),
)}
<h3>Token type</h3>
${absent.map((type) => html`<p class="warning">The data set has no ${type}. Import it with <code>--keep-${type}</code> to measure them, if its source has any.</p>`)}
${table(
  ["Types shown", ...SCORE_HEADS, FIXED_HEAD],
  types.map((view) => [view.types.join(", "), ...cells(view)]),
)}`;
}

/** Says of comments and of imports whether they alone predict the label. */
function leakVerdicts({ types, telltales }: TextFactors): Content {
  return (["comments", "imports"] as const).map((type) => {
    const auc = types.find((view) => view.types.join() === type)?.retrained.auc;
    if (!auc) return false;
    const words = telltales
      .filter(({ token, holds }) => holds && typeOf(token) === type)
      .map(({ token }) => `“${textOf(token)}”`);
    const alone = `a model that sees only them has an AUC of ${auc.value.toFixed(3)}`;
    if (words.length === 0 && !(auc.interval && auc.interval.low > 0.5))
      return html`<p>No leak was found in the ${type}: ${alone}.</p>`;
    return html`<p class="warning">The ${type} leak the label: ${alone}.${words.length > 0 && ` Look at ${words.join(", ")}.`}</p>`;
  });
}

function telltaleTable(telltales: readonly ShortcutToken[]): Html {
  const rows = telltales.map(({ token, marks, vulnerable, safe, gap, holds, example }) => [
    ...tokenCells(token),
    marks,
    html`<code>${example.line}</code><br><small>${example.id}</small>`,
    percent(vulnerable),
    percent(safe),
    estimateCell(gap),
    holds ? "yes" : "no",
  ]);
  return html`<p>These tokens differ most between the labels in training, and the figures are from the test split. A gap holds if it is
${LEAST_GAP} or more and its interval is above zero. Tokens of code are there for comparison.</p>
${table(["Token", "Type", "Marks", "Example", "In vulnerable", "In safe", "Gap", "Holds"], rows, 4)}`;
}

function bandChart(bands: BandResults): Chart {
  const values = bands.first.flatMap((_, at) => [
    ...ATTENTION_LAYERS.map((layer) => ({ band: at + 1, by: MEASURE_NAMES[layer], change: bands[layer][at].predDiff })),
    { band: at + 1, by: "a random tenth", change: bands.random.predDiff },
  ]);
  return {
    description: "PredDiff of each attention band",
    width: 360,
    height: 180,
    data: { values },
    mark: { type: "line", point: true, aria: false },
    encoding: {
      x: { field: "band", type: "ordinal", title: "band, from least attention to most", axis: { labelAngle: 0 } },
      y: { field: "change", type: "quantitative", title: "PredDiff" },
      color: { field: "by", title: null, sort: null, legend: { labelLimit: 0 } },
    },
  };
}

function bandTable(bands: BandResults): Html {
  const cells = (one: Deletion): Content[] => [
    ...scoreCells(one),
    withInterval(one.predDiff),
    withInterval(one.meanCentroid),
  ];
  const rows = ATTENTION_LAYERS.flatMap((layer) =>
    bands[layer].map((one, at) => [MEASURE_NAMES[layer], at + 1, ...cells(one)]),
  );
  const header = ["Ranked by", "Band", ...SCORE_HEADS, MEASURE_NAMES.predDiff, MEASURE_NAMES.meanCentroid];
  return table(header, [...rows, ["chance", "any", ...cells(bands.random)]], 2);
}

function agreementTables({ functions, agreements, tokens }: AgreementResults): Html {
  if (functions === 0) return html`<p>No test function is short enough to explain token by token.</p>`;
  const taus = agreements.map(({ measures, within, across }) => [
    ...measures.map((name) => MEASURE_NAMES[name]),
    estimateCell(within),
    withInterval(across),
  ]);
  const columns = ["shap", "predDiff", "meanCentroid", "first", "last"] as const;
  const top = tokens
    .slice(0, TOP_TOKENS)
    .map((one) => [...tokenCells(one.token), one.functions, ...columns.map((name) => withInterval(one[name]))]);
  return html`<p>Kendall's tau between rankings of the distinct tokens of ${functions} test functions: within each function, and across
the ${tokens.length} tokens that ${LEAST_FUNCTIONS} or more of them have. Counting a token's occurrences is the baseline for attention, and the
two halves of SHAP's sample show its noise.</p>
${table(["Ranking", "Against", "Within a function", "Across functions"], taus, 2)}
${details("The tokens with the largest SHAP values", table(["Token", "Type", "Functions", ...columns.map((name) => MEASURE_NAMES[name])], top, 2))}`;
}

/** One data set's part of the report. */
export async function textFactorsAsHtml(results: TextResults): Promise<Html> {
  if ("skipped" in results) return html`<p class="warning">Text factors were not measured: ${results.skipped}.</p>`;
  const caption =
    "How far the true class's logit moves when one tenth of the tokens is deleted from the intact function.";
  return html`${overview(results)}${viewTables(results)}
<h3>Where the label leaks</h3>${leakVerdicts(results)}${telltaleTable(results.telltales)}
<h3>Attention bands</h3>${figure(await renderChart(bandChart(results.bands)), caption)}${details("Each band's scores", bandTable(results.bands))}
<h3>Attention against SHAP and PredDiff</h3>${agreementTables(results.agreement)}`;
}

export async function textSections(datasets: readonly DatasetFactors[]): Promise<Section[]> {
  const sections: Section[] = [];
  for (const { name, text } of datasets) {
    if (text) sections.push({ title: `RQ1: text factors in ${name}`, body: await textFactorsAsHtml(text) });
  }
  return sections;
}
