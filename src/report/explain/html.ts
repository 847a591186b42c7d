import { TOP_PERCENT } from "../../scan/explain/agreement.js";
import type { Agreement, ExplainedFunction, ExplainResult } from "../../scan/explain/types.js";
import type { Finding, Step } from "../../scan/types.js";
import { trustSentence } from "../common/finding-text.js";
import { type Content, type Html, html, table } from "../common/html.js";
import { htmlPage } from "../common/html-page.js";
import { neutralise } from "../common/terminal.js";
import { agreementSummary, type Cell, linesOf, remarksOf, sourceRows, verdictOf } from "./view.js";

const WIDEST_LINE = 2000;

const STYLE = `
.source th, .source td { padding: 0 0.45rem; border: 0; }
.source thead th { writing-mode: vertical-rl; rotate: 180deg; padding: 0.4rem 0.2rem; vertical-align: middle; }
.source tbody tr:hover { background: var(--tint); }
.source .rank { text-align: center; color: var(--soft); font-size: 0.8rem; }
.source .top { color: var(--ink); background: var(--mark); font-weight: bold; }
.source .first { color: #1c2128; background: #f5b942; }
.source .code { white-space: pre-wrap; overflow-wrap: anywhere; font-family: ui-monospace, monospace; }
h1, h2, h3 { overflow-wrap: anywhere; }
@media (max-width: 700px) {
  .source thead, .source td:not(.top, .code) { display: none; }
  .source, .source tbody { display: block; }
  .source tr { display: flex; flex-wrap: wrap; gap: 0 0.2rem; font-size: 0.8rem; }
  .source tbody th { order: -2; flex: 0 0 2.4rem; padding: 0; color: var(--soft); }
  .source .code { order: -1; flex: 1 0 calc(100% - 4rem); min-width: 0; }
  .source .top { margin-bottom: 0.2rem; font-size: 0.7rem; }
  .source .top::before { content: attr(data-explainer) " "; font-weight: normal; }
  .agreement thead th { writing-mode: vertical-rl; rotate: 180deg; }
  .agreement th, .agreement td { padding: 0.2rem 0.1rem; font-size: 0.7rem; }
}
`;

export function explainAsHtml({ model, unavailable, skipped, functions }: ExplainResult, source: string): string {
  const lines = linesOf(source);
  const warnings = [
    ...unavailable.map(({ explainer, reason }) => `Left out ${explainer}: ${reason}`),
    ...skipped.map(({ name, line, reason }) => `Skipped ${name} on line ${line}: ${reason}`),
  ];
  return htmlPage({
    title: neutralise(`Explanations for ${functions[0]?.path ?? "no function"}`),
    lead: html`<p>Each column ranks the statements by their part in the score of the model ${model.name}, and marks its top
${TOP_PERCENT}%. A score ranks functions and is not a probability.</p>
${warnings.map((warning) => html`<p class="warning">${neutralise(warning)}</p>`)}`,
    sections: functions.map((each) => ({ title: neutralise(each.name), body: functionAsHtml(each, lines) })),
    style: STYLE,
  });
}

function functionAsHtml(explained: ExplainedFunction, lines: readonly string[]): Html {
  const { startLine, endLine, explanations, agreement } = explained;
  const heads = explanations.map(({ explainer }) => html`<th scope="col">${explainer}</th>`);
  const rows = sourceRows(explained, lines, WIDEST_LINE).map(
    ({ line, code, cells }) =>
      html`<tr>${cells.map((cell, at) => cellAsHtml(cell, explanations[at].explainer))}<th scope="row" class="figure">${line}</th><td class="code">${neutralise(code)}</td></tr>\n`,
  );
  const remarks = explanations.flatMap(remarksOf).map((remark) => html`<li>${remark}</li>`);
  return html`<p>Lines ${startLine} to ${endLine}: ${verdictOf(explained)}.</p>
<table class="source"><thead><tr>${heads}<th scope="col">line</th><td></td></tr></thead>
<tbody>${rows}</tbody></table>
${explained.findings.map((finding) => findingAsHtml(explained, finding))}${remarks.length > 0 && html`<ul>${remarks}</ul>`}${agreement && agreementAsHtml(agreement)}`;
}

function findingAsHtml({ path, score }: ExplainedFunction, finding: Finding): Html {
  const { title, cwe, line, steps, fix } = finding;
  const place = (step: Step): string => (step.path === path ? `Line ${step.line}` : `${step.path}:${step.line}`);
  return html`<h3>Line ${line}: ${title}${cwe ? ` (${cwe})` : ""}</h3>
<ol>${steps.map((step) => html`<li>${neutralise(`${place(step)}: ${step.message}`)}</li>`)}</ol>
<p>${[fix, trustSentence(score, finding)].join(" ").trim()}</p>`;
}

function cellAsHtml(cell: Cell | undefined, explainer: string): Html {
  if (!cell) return html`<td></td>`;
  const marks = `${cell.isTop ? " top" : ""}${cell.rank === 1 ? " first" : ""}`;
  return html`<td class="rank${marks}" data-explainer="${explainer}" title="weight ${cell.weight}">${cell.rank}</td>`;
}

function agreementAsHtml(agreement: Agreement): Content {
  const { explainers, dice } = agreement;
  const rows = dice.map((row, at) => [
    explainers[at],
    ...row.map((value, other) => (other === at ? "" : value.toFixed(2))),
  ]);
  return [
    html`<p>${agreementSummary(agreement)}.</p>`,
    html`<div class="agreement">${table(["Dice", ...explainers], rows)}</div>`,
  ];
}
