import { UserError } from "../base/errors.js";
import type { Split } from "../data/rows.js";
import { loadModel } from "../detectors/model.js";
import { sizeMatchedAuc } from "../metrics/auc.js";
import { bootstrap, type Estimate } from "../metrics/bootstrap.js";
import { balancedPairOrder } from "../metrics/pairs.js";
import type { Corpus } from "./corpus/corpus.js";
import type { Example } from "./corpus/examples.js";
import { type CorpusOptions, withCorpus } from "./corpus/open.js";
import { judge } from "./judge.js";
import { hitsOf, type Judged, pairsOf, sizeMatchedSet, TOP_KS, topKOf } from "./measures.js";

export interface EvaluateOptions extends CorpusOptions {
  /** A bundled model's name or a model file. The default is `lens`. */
  readonly model?: string;
  /** `test` by default. */
  readonly split?: Split;
  /** Only the functions in these languages. */
  readonly languages?: readonly string[];
}

export interface Measure extends Estimate {
  readonly name: string;
  /** How many functions or pairs it rests on. */
  readonly count: number;
  /** What trivial rules get on the same functions. */
  readonly baselines: Readonly<Record<string, number | undefined>>;
}

export interface Evaluation {
  readonly schemaVersion: 1;
  readonly model: { readonly name: string; readonly hash: string };
  readonly split: Split;
  readonly functions: number;
  readonly unparsed: number;
  /** Those that the data allows. */
  readonly measures: readonly Measure[];
}

const RANKING_BASELINES: Readonly<Record<string, (example: Example) => ArrayLike<number>>> = {
  random: () => [],
  "longest statement": ({ lengths }) => lengths,
  "node degree": ({ degrees }) => degrees,
};

export async function evaluate(paths: readonly string[], options: EvaluateOptions = {}): Promise<Evaluation> {
  const { split = "test", languages } = options;
  const model = await loadModel(options.model ?? "lens");
  return withCorpus(paths, [split], model.description, options, async (corpus) => {
    const indices = corpus.select((entry) => languages?.includes(entry.language) ?? true);
    if (indices.length === 0) throw new UserError(`the data has no such functions with "split": "${split}"`);
    const judged = judge(corpus, indices, model.assessEncoded);
    const bySize = (sign: number): Judged[] => judged.map((one) => ({ ...one, score: sign * one.tokens }));
    const rankings = rankingBaselines(corpus, indices, judged);
    const ranked = judged.filter(({ hits }) => hits);
    const measures = [
      measure("size-matched AUC", sizeMatchedSet(judged), sizeMatchedAuc, { "token count": sizeMatchedSet(bySize(1)) }),
      measure("balanced pair order", pairsOf(judged), balancedPairOrder, { "shorter side": pairsOf(bySize(-1)) }),
      ...TOP_KS.map((k) => measure(`top-${k}`, ranked, (sample) => topKOf(sample, k), rankings)),
    ];
    return {
      schemaVersion: 1,
      model: { name: model.name, hash: model.hash },
      split,
      functions: indices.length,
      unparsed: indices.filter((index) => corpus.entries[index].failure).length,
      measures: measures.filter((found) => found !== undefined),
    };
  });
}

function rankingBaselines(corpus: Corpus, indices: readonly number[], judged: Judged[]): Record<string, Judged[]> {
  const ranked = [...judged.keys()].filter((at) => judged[at].hits);
  const baselines = Object.entries(RANKING_BASELINES).map(([name, weightsOf]) => [
    name,
    ranked.map((at) => {
      const example = corpus.example(indices[at]);
      return { ...judged[at], hits: hitsOf(example, weightsOf(example)) };
    }),
  ]);
  return Object.fromEntries(baselines);
}

function measure<Item extends { readonly group: string }>(
  name: string,
  items: readonly Item[],
  statistic: (sample: readonly Item[]) => number | undefined,
  trivial: Readonly<Record<string, readonly Item[]>>,
): Measure | undefined {
  const estimate = bootstrap(items, statistic);
  const baselines = Object.fromEntries(Object.entries(trivial).map(([rule, its]) => [rule, statistic(its)]));
  return estimate && { name, ...estimate, count: items.length, baselines };
}
