import { UserError } from "../../base/errors.js";
import type { Split } from "../../data/rows.js";
import { flagsByItself, hazardThresholdOf } from "../detectors/flagging.js";
import { type Assessment, loadModel, type NetworkModel } from "../detectors/model.js";
import { ownDetector } from "../detectors/registry.js";
import { deepLiftByNode } from "../explainers/deeplift.js";
import { sumByStatement } from "../explainers/explainer.js";
import { fallsByStatement } from "../explainers/leave-one-out.js";
import { alongDependences } from "../explainers/lens.js";
import { canExplain } from "../explainers/needs.js";
import type { Encoded } from "../features/encoded.js";
import { isFlagged } from "../metrics/scored.js";
import type { Corpus } from "./corpus/corpus.js";
import { type Example, HASH_LENGTH } from "./corpus/examples.js";
import { type CorpusOptions, withCorpus } from "./corpus/open.js";
import { hitsOf, type Prediction } from "./measures.js";
import { predict } from "./predict.js";
import { decisionMeasures, type Measure, orderMeasures, type Rules, scanMeasures, topKMeasures } from "./scorecard.js";

export interface EvaluateOptions extends CorpusOptions {
  /** A bundled model's name or a model file. The default is `lens`. */
  readonly model?: string;
  /** A table of another tool's scores, to measure in place of a model. */
  readonly predictions?: string;
  /** `test` by default. */
  readonly split?: Split;
  /** Only the functions in these languages. */
  readonly languages?: readonly string[];
  /** Scores from this up count as "vulnerable". 0.5 by default. */
  readonly threshold?: number;
}

export interface Evaluation {
  readonly schemaVersion: 1;
  /** For predictions, the file's path and no hash. */
  readonly model: { readonly name: string; readonly hash?: string };
  readonly split: Split;
  readonly threshold: number;
  readonly functions: number;
  readonly unparsed: number;
  /** How many of the functions the model was trained on. Unknown for predictions and over a bridge. */
  readonly overlap?: number;
  /** Those that the data allows. */
  readonly measures: readonly Measure[];
  /** Reasons to doubt the figures. */
  readonly warnings: readonly string[];
}

/** What a model or a table of predictions makes of the functions. */
interface Verdicts extends Pick<Evaluation, "model" | "overlap" | "measures" | "warnings"> {
  readonly judged: readonly Prediction[];
}

const RANKING_BASELINES: Readonly<Record<string, (example: Example) => ArrayLike<number>>> = {
  random: () => [],
  "longest statement": ({ lengths }) => lengths,
  "node degree": ({ degrees }) => degrees,
};

export async function evaluate(paths: readonly string[], options: EvaluateOptions = {}): Promise<Evaluation> {
  const { split = "test", threshold = 0.5, languages, predictions } = options;
  if (predictions !== undefined && options.model !== undefined) {
    throw new UserError("give either a model or predictions, not both");
  }
  if (!Number.isFinite(threshold)) throw new UserError(`threshold must be a number, not ${threshold}`);
  const model = await loadModel(options.model ?? "lens");
  return withCorpus(paths, [split], model.description, options, async (corpus) => {
    const indices = corpus.select((entry) => languages?.includes(entry.language) ?? true);
    if (indices.length === 0) throw new UserError(`the data has no such functions with "split": "${split}"`);
    const { judged, measures, warnings, ...verdicts } =
      predictions === undefined
        ? ofModel(corpus, indices, model)
        : await ofPredictions(corpus, indices, predictions, paths);
    const answered = judged.filter((_, at) => predictions !== undefined || !corpus.entries[indices[at]].failure);
    return {
      schemaVersion: 1,
      ...verdicts,
      split,
      threshold,
      functions: indices.length,
      unparsed: indices.filter((index) => corpus.entries[index].failure).length,
      measures: [...decisionMeasures(judged, threshold), ...orderMeasures(judged), ...measures],
      warnings: [...warnings, ...sameness(answered, threshold)],
    };
  });
}

function ofModel(corpus: Corpus, indices: readonly number[], model: NetworkModel): Verdicts {
  const entries = indices.map((index) => corpus.entries[index]);
  const assess = (functions: readonly Encoded[]): Assessment[] =>
    model
      .assessEncoded(functions)
      .map(({ score, weights }, at) => ({ score, weights: weights && alongDependences(functions[at], weights) }));
  const judged = predict(corpus, indices, assess).map((one, at) => {
    if (one.hits || one.label === 0 || entries[at].failure) return one;
    // A network that scores no statements has them ranked as `scan` would rank them.
    const example = corpus.example(indices[at]);
    if (example.patch.length === 0) return one;
    const { encoded, lengths } = example;
    const scores = canExplain("deeplift", model.name)
      ? sumByStatement(encoded, deepLiftByNode(model, encoded), lengths.length)
      : fallsByStatement(model, encoded, lengths.length);
    return { ...one, hits: hitsOf(example, scores) };
  });
  const trainedOn = new Set(model.description.trainedOn.match(new RegExp(`.{${HASH_LENGTH}}`, "g")));
  const overlap = entries.filter(({ hash }) => trainedOn.has(hash)).length;
  const flagged = entries.map(({ language, failure }, at) => {
    if (failure) return false;
    const { traced = 0 } = corpus.example(indices[at]).encoded;
    if (traced > 0 && traced >= hazardThresholdOf(model, language)) return true;
    return flagsByItself(model) && isFlagged(judged[at].score, model.thresholds[language]);
  });
  return {
    model: { name: model.name, hash: model.hash },
    overlap: ownDetector(model.name)?.lacks ? undefined : overlap,
    judged,
    measures: [...topKMeasures(judged, rankingRules(corpus, indices, judged)), ...scanMeasures(judged, flagged)],
    warnings: overlap > 0 ? [`the model was trained on ${overlap} of these ${indices.length} functions`] : [],
  };
}

async function ofPredictions(
  corpus: Corpus,
  indices: readonly number[],
  path: string,
  datasets: readonly string[],
): Promise<Verdicts> {
  const { readPredictions } = await import("./predictions.js");
  const entries = indices.map((index) => corpus.entries[index]);
  return { model: { name: path }, measures: [], ...(await readPredictions(path, datasets, entries)) };
}

function rankingRules(corpus: Corpus, indices: readonly number[], judged: readonly Prediction[]): Rules {
  const ranked = [...judged.keys()].filter((at) => judged[at].hits);
  const rules = Object.entries(RANKING_BASELINES).map(([name, weightsOf]) => [
    name,
    ranked.map((at) => {
      const example = corpus.example(indices[at]);
      return { ...judged[at], hits: hitsOf(example, weightsOf(example)) };
    }),
  ]);
  return Object.fromEntries(rules);
}

function sameness(judged: readonly Prediction[], threshold: number): string[] {
  const answers = new Set(judged.map(({ score }) => isFlagged(score, threshold)));
  if (judged.length < 2 || answers.size > 1) return [];
  return [`it answers "${answers.has(true) ? "vulnerable" : "safe"}" for every function, so its F1 shows no skill`];
}
