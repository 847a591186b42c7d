/** Compares the judge with its baselines on harvested hazards, each scored by a model that has not met its project. */
import { Command } from "commander";
import { Random } from "../src/base/random.js";
import { nameList } from "../src/cli/options.js";
import { isRead, isReal, readHazards } from "../src/data/hazards.js";
import { judge, priorOf } from "../src/learning/detectors/judge.js";
import { readModel, unpackTerms } from "../src/learning/detectors/model-file.js";
import { resolveSettings } from "../src/learning/detectors/settings.js";
import { evidenceTerms } from "../src/learning/features/slice-graph.js";
import { auc } from "../src/learning/metrics/auc.js";
import { bootstrap } from "../src/learning/metrics/bootstrap.js";
import { groupBy } from "../src/learning/metrics/groups.js";
import { pairedTestOf } from "../src/learning/metrics/paired.js";
import { logistic } from "../src/learning/tensor/index.js";
import {
  type Example,
  examplesOf,
  fitJudge,
  heldOutScores,
  Offsets,
  type Scorer,
  scorerOf,
  targetOf,
} from "../src/learning/training/fit-judge.js";
import { TUNING } from "../src/learning/training/train-judge.js";

const program = new Command("npx tsx bench/judge.ts")
  .argument("<hazards...>", "files from bench/harvest.ts")
  .option("--models <names>", "only these", nameList)
  .option("--settings <json>", "the judge's", (text): object => JSON.parse(text), {})
  .parse();
const flags = program.opts<{ models?: string[]; settings: object }>();
const settings = resolveSettings(judge.settings, flags.settings, "judge");
const FOLDS = 4;

/** Logistic regression, with the same labels, weights, offsets and starting score as the judge. */
function linear(termsOf: (example: Example) => number[], rate: number): (rest: readonly Example[]) => Scorer {
  return (rest) => {
    const [weights, offsets, random] = [new Map<number, number>(), new Offsets(), new Random(1)];
    const logitOf = (example: Example): number =>
      termsOf(example).reduce((sum, term) => sum + (weights.get(term) ?? 0), priorOf(example.row.hazard.score));
    for (let epoch = 0; epoch < 10; epoch++) {
      for (const example of random.shuffle([...rest])) {
        const { row } = example;
        const score = logistic(logitOf(example) + offsets.of(row));
        offsets.learn(row, score);
        const step = rate * 0.8 ** epoch * (isRead(row) ? settings.verdictWeight : 1) * (targetOf(row) - score);
        for (const term of termsOf(example)) weights.set(term, (weights.get(term) ?? 0) + step);
      }
    }
    return (held) => held.map((example) => logistic(logitOf(example)));
  };
}

const MODELS: Record<string, (rest: readonly Example[]) => Scorer> = {
  judge: (rest) => scorerOf(fitJudge(rest, settings)),
  "no-edges": (rest) => scorerOf(fitJudge(rest, { ...settings, edges: false })),
  "linear-evidence": linear(({ row }) => evidenceTerms(row.hazard), 0.03),
  "linear-tokens": linear(({ encoded }) => [...new Set(encoded.terms)], 0.003),
  analysis: () => (held) => held.map(({ row }) => row.hazard.score),
};

const examples = await examplesOf((await Promise.all(program.args.map(readHazards))).flat());
const sets: Record<string, (example: Example) => boolean> = {
  "history of the test split": ({ row }) => row.split === "test",
  history: ({ row }) => !isRead(row) && row.split !== "test",
  "verdicts, mended on": ({ row }) => isRead(row) && row.split !== "valid",
  "verdicts, fresh": ({ row }) => isRead(row) && row.split === "valid",
};

/** The models' scores are on different scales, and the paired test mixes them. */
function ranksOf(scores: readonly number[]): number[] {
  const sorted = scores.toSorted((a, b) => a - b);
  return scores.map((score) => (sorted.indexOf(score) + sorted.lastIndexOf(score)) / 2 / scores.length);
}

const [tested, others] = [true, false].map((isTest) => examples.filter(({ row }) => (row.split === "test") === isTest));
const results = (flags.models ?? Object.keys(MODELS)).map((name) => {
  const scores = [...MODELS[name](others)(tested), ...heldOutScores(others, others, FOLDS, MODELS[name])];
  const scoreOf = new Map([...tested, ...others].map((example, at) => [example, scores[at]]));
  return { name, scores: examples.map((example) => scoreOf.get(example) as number) };
});
for (const [title, isIn] of Object.entries(sets)) {
  const chosen = examples.filter(isIn);
  if (chosen.length === 0) continue;
  const projects = new Set(chosen.map(({ row }) => row.project)).size;
  console.log(
    `${title}: ${chosen.length} hazards, ${chosen.filter(({ row }) => isReal(row)).length} real, ${projects} projects`,
  );
  const scored = results.map(({ scores }) =>
    ranksOf(scores.filter((_, at) => isIn(examples[at]))).map((score, at) => {
      const { row } = chosen[at];
      return { score, label: isReal(row) ? (1 as const) : (0 as const), group: row.project };
    }),
  );
  for (const [at, items] of scored.entries()) {
    const { value, interval } = bootstrap(items, auc, { resamples: 200 }) ?? {};
    const pairs = items.map((second, index) => ({ group: second.group, first: scored[0][index], second }));
    const against = at > 0 ? `, p ${pairedTestOf(pairs, auc, 256)?.p.toFixed(3)} against ${results[0].name}` : "";
    const range = `${interval?.low.toFixed(3)} to ${interval?.high.toFixed(3)}`;
    console.log(`  ${results[at].name.padEnd(16)} AUC ${value?.toFixed(3)} (${range})${against}`);
  }
}

// What `train --from judge` gains: each test project's files are scored by a judge tuned on its other files.
const { description, tensors } = readModel("judge");
const base = { terms: unpackTerms(description.vocabulary), tensors };
const tuning = resolveSettings(judge.settings, { ...description.settings, ...TUNING }, "judge");
for (const [project, its] of groupBy(tested, ({ row }) => row.project)) {
  const areas = [0, tuning.epochs].map((epochs) => {
    const scores = heldOutScores(its, its, FOLDS, (rest) => scorerOf(fitJudge(rest, { ...tuning, epochs }, base)));
    return auc(its.map(({ row }, at) => ({ score: scores[at], label: isReal(row) ? 1 : 0 })))?.toFixed(3);
  });
  const real = its.filter(({ row }) => isReal(row)).length;
  console.log(`${project}: ${its.length} hazards, ${real} real: AUC ${areas[0]} bundled, ${areas[1]} tuned`);
}
