import { join } from "node:path";
import { writeAtomically } from "../../base/atomic.js";
import type { FactorsResults } from "../../research/factors/results.js";
import { html } from "../common/html.js";
import { htmlPage } from "../common/html-page.js";
import { constructSections } from "./constructs.js";
import { glossarySection } from "./glossary.js";
import { similaritySections } from "./similarity.js";
import { textSections } from "./text-study.js";

const DECK = "Assessment of Software Vulnerability Contributing Factors using XAI";

/** Writes results.json and report.html into a folder. */
export async function writeFactors(results: FactorsResults, folder: string): Promise<void> {
  await writeAtomically(join(folder, "results.json"), `${JSON.stringify(results)}\n`);
  await writeAtomically(join(folder, "report.html"), await factorsAsHtml(results));
}

async function factorsAsHtml(results: FactorsResults): Promise<string> {
  const { datasets, preset, seed, warnings } = results;
  const lead = html`<p>Which constructs and tokens drive a classifier, by the methods of the slide deck <cite>${DECK}</cite>.
Data: ${datasets.map(({ name }) => name).join(", ")}. Preset: ${preset}. Seed: ${seed}.</p>
${warnings.map((warning) => html`<p class="warning">${warning}</p>\n`)}`;
  const sections = [
    ...(await textSections(datasets)),
    ...(await constructSections(datasets)),
    ...(await similaritySections(results)),
    ...(datasets.some(({ constructs, retraining, detectors }) => constructs ?? retraining ?? detectors)
      ? [glossarySection()]
      : []),
  ];
  return htmlPage({ title: "Contributing factors", lead, sections });
}
