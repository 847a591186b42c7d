import type { DetectorFactors } from "../../research/factors/detectors.js";
import { METHODS, type Profile } from "../../research/factors/profile.js";
import type { DatasetFactors } from "../../research/factors/results.js";
import type { LeftOut } from "../../research/factors/selection.js";
import { type ConstructFactors, isRecognised, recognisedProfiles } from "../../research/factors/syntax/masking.js";
import type { Retrained, RetrainingFactors } from "../../research/factors/syntax/retraining.js";
import { renderChart } from "../common/chart.js";
import { type Content, details, figure, html, table } from "../common/html.js";
import type { Section } from "../common/html-page.js";
import { contributionBars, METHOD_NAMES, ranking, shareMap } from "./charts.js";
import { cweLabel, cweLink, cweList } from "./cwe-names.js";

const READINGS = { branch: "is its branch node", anywhere: "is anywhere on it" };
const PROFILE_HEADS = ["Top constructs by SHAP", "Functions", "Agreement on constructs", "On groups", "Reliability"];
const PROFILE_NOTE = html`<p>Agreement is Kendall's tau between the rankings by SHAP and by Mean-Centroid PredDiff. Reliability is
tau between SHAP's rankings on two halves of the functions. Both run from −1 to 1, and chance is 0.</p>`;

const UNRECOGNISED = html`<strong class="warning">No ranking: TextCNN misnames most of its functions</strong>`;

export function fixed(value: number | undefined, digits: number = 3): string {
  return value?.toFixed(digits) ?? "–";
}

export async function constructSections(datasets: readonly DatasetFactors[]): Promise<Section[]> {
  const sections: Section[] = [];
  for (const { name, constructs, retraining, detectors } of datasets) {
    const body = [
      constructs && (await maskingPart(constructs)),
      retraining && retrainingPart(retraining),
      detectors && (await detectorsPart(detectors)),
    ];
    if (body.some(Boolean)) sections.push({ title: `RQ2: constructs in ${name}`, body });
  }
  return sections;
}

function profileCells({ constructs, functions, agreement, reliability }: Profile): Content[] {
  const used = constructs.filter(({ shap }) => shap > 0);
  const taus = [agreement.constructs, agreement.groups, reliability].map((tau) => fixed(tau, 2));
  return [ranking(used, "shap").slice(0, 4).join(", "), functions, ...taus];
}

function leftOutNote(leftOut: readonly LeftOut[]): Content {
  const leads = { "too few": "Left out for too few functions", "past the limit": "Left out by the limit on CWEs" };
  return Object.entries(leads).map(([reason, lead]) => {
    const named = leftOut
      .filter((one) => one.reason === reason)
      .map(({ cwe, functions }) => `${cweLabel(cwe)} (${functions})`);
    return named.length > 0 && html`<p>${lead}: ${named.join(", ")}.</p>`;
  });
}

async function cweMaps(found: ConstructFactors): Promise<Content> {
  const profiles = recognisedProfiles(found);
  if (profiles.length === 0) return undefined;
  const maps: Content[] = [];
  for (const method of METHODS) {
    for (const level of ["constructs", "groups"] as const) {
      const rows = profiles.map(([cwe, profile]) => [cweLabel(cwe), profile[level]] as const);
      const caption = `The ${level}' shares of each CWE's contributions, by ${METHOD_NAMES[method]}.`;
      maps.push(figure(await renderChart(shareMap(rows, method)), caption));
    }
  }
  return [maps[0], details("By groups, and by Mean-Centroid PredDiff", maps.slice(1))];
}

async function maskingPart(found: ConstructFactors): Promise<Content> {
  const { data, classifiers, overall, cwes, explained, reading } = found;
  const scores = classifiers.map(({ name, precision, recall, f1, detection }) => [
    name,
    ...[precision, recall, f1, detection].map((value) => fixed(value)),
  ]);
  const rows = Object.entries(cwes).map(([cwe, profile]) => {
    const cells = isRecognised(found, cwe) ? profileCells(profile) : [UNRECOGNISED, profile.functions, "–", "–", "–"];
    return [cweLink(cwe), ...cells, explained[cwe].heldOut, explained[cwe].recognised];
  });
  return html`<h3>Classifiers on GraphCodeVec</h3>
<p>${data.classes} classes: safe, each chosen CWE, and other flaws. ${data.train} functions for training, ${data.valid} for validation and
${data.test} for the test below; ${data.unparsed} did not parse. Detection is the balanced accuracy of vulnerable against safe, where chance is 0.5.</p>
${table(["Classifier", "Precision", "Recall", "Weighted F1", "Detection"], scores)}
<h3>Contributions to TextCNN's logit for the true class</h3>
<p>The model is fixed, and a path is masked when the construct ${READINGS[reading]}. A construct that masks many paths tends to
rank high: Kendall's tau between SHAP's ranking and the numbers of paths is ${fixed(found.pathCountAgreement, 2)}.</p>
${figure(await renderChart(contributionBars(overall.groups)), "Groups of constructs. Their Shapley values are exact.")}
${figure(await renderChart(contributionBars(overall.constructs)), "Constructs. Their Shapley values are sampled.")}
<h3>By CWE</h3>
${await cweMaps(found)}
${table(["CWE", ...PROFILE_HEADS, "Held out", "Named rightly"], [...rows, ["All", ...profileCells(overall), "", ""]], 2)}
${PROFILE_NOTE}${leftOutNote(found.leftOut)}`;
}

function retrainingPart({ control, constructs, groups, functions }: RetrainingFactors): Content {
  const tableOf = (heading: string, rows: readonly Retrained[]): Content =>
    table(
      [heading, "Mean-Centroid PredDiff", "PredDiff", "Difference from the control"],
      [control, ...rows.toSorted((a, b) => b.fromControl - a.fromControl)].map((row) => [
        row.name,
        ...[row.meanCentroid, row.predDiff, row.fromControl].map((value) => fixed(value)),
      ]),
    );
  return html`<h3>Retraining the embedding</h3>
<p>The embedding is trained again without a construct's paths, and swapped into the TextCNN without contexts, on ${functions} functions.
The control is trained again with nothing masked: as much of a figure as the control shows too is the effect of retraining.</p>
${tableOf("Group", groups)}${details("By construct", tableOf("Construct", constructs))}`;
}

async function detectorsPart({ detectors, heldOut, leftOut }: DetectorFactors): Promise<Content> {
  const lead = html`<h3>The bundled detectors</h3>${leftOutNote(leftOut)}`;
  if (detectors.length === 0) return lead;
  const rows = detectors.map(({ name, overall, meanScore }) => {
    const total = overall.constructs.reduce((sum, { shap }) => sum + shap, 0);
    return [name, ...profileCells(overall), fixed(meanScore, 2), fixed(total)];
  });
  const shares = detectors.map(({ name, overall }) => [name, overall.constructs] as const);
  const each: Content[] = [];
  for (const { name, overall, cwes } of detectors) {
    const byCwe = Object.entries(cwes).map(([cwe, { constructs }]) => [cweLabel(cwe), constructs] as const);
    const charts = [
      figure(await renderChart(contributionBars(overall.groups)), "Groups of constructs."),
      figure(await renderChart(contributionBars(overall.constructs)), "Constructs."),
      figure(await renderChart(shareMap(byCwe, "shap")), "The constructs' shares for each CWE, by SHAP."),
    ];
    each.push(details(name, charts));
  }
  return html`${lead}<p>The names and literals under a construct, up to their own statement, are replaced by unknown names. The functions
are vulnerable ones of ${cweList(Object.keys(detectors[0].cwes))}, and ${heldOut} of them are outside the training split.
The detectors are not trained again here. Where the sum of a detector's contributions is near 0 logits, its shares mean little.</p>
${figure(await renderChart(shareMap(shares, "shap")), "The constructs' shares of each detector's contributions, by SHAP.")}
${table(["Detector", ...PROFILE_HEADS, "Mean score", "Sum of |SHAP|"], rows, 2)}${each}`;
}
