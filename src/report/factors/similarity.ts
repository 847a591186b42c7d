import type { FactorsResults } from "../../research/factors/results.js";
import { MEASURES, type Retrieval } from "../../research/factors/similarity/retrieval.js";
import type { Alignment, Similarity } from "../../research/factors/similarity/similarity.js";
import { renderChart } from "../common/chart.js";
import { type Content, details, figure, html, table } from "../common/html.js";
import type { Section } from "../common/html-page.js";
import { dendrogram, distanceMap, labelsOf, METHOD_NAMES } from "./charts.js";
import { fixed } from "./constructs.js";
import { cweLink, cweList } from "./cwe-names.js";

const HEADS = ["Top-1", "Top-3", "Top-5", "MRR", "MAP", "Similarity score"];
/** The averages in the deck's Table 2, which are for its own 20 CWEs and groups. */
const PUBLISHED: Partial<Retrieval> = { top1: 0.778, top3: 0.833, top5: 0.889, mrr: 0.696, similarityScore: 0.677 };

export async function similaritySections({ similarity, groups }: FactorsResults): Promise<Section[]> {
  if (similarity.length === 0) return [];
  const rows = Object.entries(groups).map(([name, cwes]) => [name, cweList(cwes)]);
  const body: Content[] = [
    html`<p>The distance between two CWEs is the share of pairs of constructs that their rankings order differently. Each CWE that
the groups name is scored by how near its group mates are among the others that they name. The same CWE in another data set does not
count, and ties go against the mates. The similarity score is the mates' mean distance over the largest, so lower is better.
A shuffle deals the rankings out afresh, and p is the share of shuffles that do as well as the real order.</p>
<h3>Table 1: the groups</h3>${table(["Group", "CWEs"], rows, 2)}`,
  ];
  for (const one of similarity) body.push(await methodPart(one));
  return [{ title: "RQ3: CWE similarity", body }];
}

async function methodPart(similarity: Similarity): Promise<Content> {
  const { method, alignments, pairKinds, items, nearestAtHome } = similarity;
  const kinds = pairKinds.map(({ sameDataset, relation, pairs, distance }) => {
    return [sameDataset ? "same" : "different", relation, pairs, fixed(distance)];
  });
  const [main, ...others] = alignments;
  const isPooled = items.some(({ dataset }) => dataset !== items[0].dataset);
  return html`<h3>By ${METHOD_NAMES[method]}</h3>
${figure(await renderChart(distanceMap(similarity)), "Distances between the CWEs, in the dendrogram's order: 0 is the same ranking, and 0.5 an unrelated one.")}
${nearestTable(similarity)}
${figure(await renderChart(dendrogram(similarity)), "The CWEs, clustered by average linkage.")}
${main ? html`<h4>Table 2: ${scopeOf(main)}</h4>${alignmentTable(main, true)}` : html`<p>No two of these CWEs share a group.</p>`}
${others.map((one) => details(`Table 2: ${scopeOf(one)}`, alignmentTable(one, false)))}
${isPooled && html`<p>${nearestAtHome} of ${items.length} CWEs have their nearest neighbour in their own data set.</p>`}
${kinds.length > 0 && table(["Data set", "CWEs", "Pairs", "Mean distance"], kinds, 2)}`;
}

function nearestTable(similarity: Similarity): Content {
  const labels = labelsOf(similarity);
  const rows = similarity.distances.map((distances, at) => {
    const least = Math.min(...distances.toSpliced(at, 1));
    return [
      labels[at],
      labels.filter((_, other) => other !== at && distances[other] === least).join(", "),
      fixed(least),
    ];
  });
  return table(["CWE", "Nearest", "Distance"], rows, 2);
}

function scopeOf({ dataset }: Alignment): string {
  return dataset === undefined ? "all data sets" : `within ${dataset}`;
}

function alignmentTable({ rows, average, shuffled, shuffledWithin }: Alignment, besideDeck: boolean): Content {
  const line = (label: Content, note: string, scores?: Partial<Retrieval>): Content[] => [
    label,
    note,
    ...MEASURES.map((measure) => fixed(scores?.[measure])),
  ];
  const baselines = Object.entries({ Shuffled: shuffled, "Shuffled within data sets": shuffledWithin }).flatMap(
    ([label, baseline]) => (baseline ? [line(label, "mean", baseline.mean), line("", "p", baseline.p)] : []),
  );
  const lines = [
    ...rows.map(({ cwe, dataset, scores }) => line(cweLink(cwe), dataset, scores)),
    line(html`<b>Average</b>`, "", average),
    ...baselines,
    ...(besideDeck ? [line("The deck's average", "its own CWEs", PUBLISHED)] : []),
  ];
  return table(["CWE", "", ...HEADS], lines, 2);
}
