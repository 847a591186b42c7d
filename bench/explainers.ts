// Usage: npx tsx bench/explainers.ts DATA [MODEL...]
// Time and fidelity of each explainer, on the validation split's vulnerable functions that a model scores highest.

import type { FunctionGraph } from "../src/code/graph/types.js";
import { openDataset } from "../src/data/dataset.js";
import { languageOf } from "../src/data/rows.js";
import { JUDGE } from "../src/learning/detectors/judging.js";
import { loadModel } from "../src/learning/detectors/model.js";
import { DETECTOR_NAMES } from "../src/learning/detectors/registry.js";
import { explainEach } from "../src/learning/explainers/explainer.js";
import { scoresWithout } from "../src/learning/explainers/occlusion.js";
import { explainerNamed, PAPER_EXPLAINERS } from "../src/learning/explainers/registry.js";
import { topPercent } from "../src/learning/metrics/overlap.js";
import { graphOfCode } from "../src/learning/training/corpus/examples.js";

const [DRAWN, KEPT, FEWEST_STATEMENTS, MOST_STATEMENTS] = [80, 20, 5, 60];
const NAMES = [...PAPER_EXPLAINERS, "counterfactual", "random", "longest"];
const [data, ...given] = process.argv.slice(2);

const graphs: FunctionGraph[] = [];
for await (const row of (await openDataset(data)).rows()) {
  if (row.split !== "valid" || row.role !== "pair") continue;
  const graph = await graphOfCode(row.before, languageOf(row));
  if (typeof graph === "string") continue;
  const statements = graph.nodes.length - 2;
  if (statements >= FEWEST_STATEMENTS && statements <= MOST_STATEMENTS && graphs.push(graph) === DRAWN) break;
}

console.log("CPU milliseconds per explanation / mean fall in the score when the top 20% are zeroed / unexplained");
for (const choice of given.length > 0 ? given : DETECTOR_NAMES.filter((name) => name !== JUDGE)) {
  const model = await loadModel(choice);
  const subjects = model
    .assess(graphs)
    .map(({ score }, at) => ({ score, graph: graphs[at], encoded: model.encoder.encode(graphs[at]) }))
    .sort((a, b) => b.score - a.score)
    .slice(0, KEPT);
  const statements = subjects.reduce((sum, { graph }) => sum + graph.nodes.length - 2, 0) / subjects.length;
  console.log(`\n${model.name}: ${subjects.length} functions of ${statements.toFixed(0)} statements on average`);
  for (const name of NAMES) {
    const explainer = await explainerNamed(name);
    explainer.explain(model, subjects[0]);
    const start = process.cpuUsage();
    const explanations = explainEach(explainer, model, subjects);
    const { user, system } = process.cpuUsage(start);
    const falls = explanations.flatMap(({ scores }, at) =>
      scores ? [subjects[at].score - scoresWithout(model, subjects[at].encoded, [topPercent(scores, 20)])[0]] : [],
    );
    const fall = falls.reduce((sum, each) => sum + each, 0) / falls.length;
    const time = (user + system) / 1000 / subjects.length;
    console.log(
      `${name.padEnd(15)}${time.toFixed(1).padStart(8)}${fall.toFixed(3).padStart(8)}  ${subjects.length - falls.length}`,
    );
  }
}
