import { type Masking, meanCentroidPredDiff, predDiff } from "../preddiff.js";
import { CONSTRUCTS, type Construct, GROUPS, membersOf } from "./constructs.js";
import { GraphCodeVec, numbered } from "./graph-code-vec.js";
import { maskersOf, type Reading, type Route } from "./paths.js";
import { type Pipeline, wordsOnlyClassifier, wordVectors } from "./pipeline.js";

export interface Retrained {
  readonly name: string;
  /** Against the first embedding, as the authors measure it. */
  readonly meanCentroid: number;
  readonly predDiff: number;
  /** The mean absolute difference from the control's logits, which is what masking itself changed. */
  readonly fromControl: number;
}

export interface RetrainingFactors {
  readonly reading: Reading;
  readonly functions: number;
  /** A retraining with nothing masked. */
  readonly control: Retrained;
  readonly constructs: readonly Retrained[];
  readonly groups: readonly Retrained[];
}

/**
 * The authors' way: train the embedding again without a construct's paths, and give its word vectors to the classifier
 * that was trained on the first. All retrainings, the control too, start from one new seed.
 */
export async function retrainingFactors(pipeline: Pipeline, reading: Reading): Promise<RetrainingFactors> {
  const { corpus, lexicon, settings, run } = pipeline;
  const cnn = await wordsOnlyClassifier(pipeline);
  const examples = [...corpus.explained.values()].flat();
  const logitsWith = (embedding: GraphCodeVec): number[] =>
    examples.map((example) => cnn.logits(wordVectors(embedding, lexicon).of(example))[example.target]);
  const routes = [...new Set(corpus.train.flatMap(({ graph }) => [...new Set(graph.routes)]))];
  const occurring = CONSTRUCTS.filter((one) => routes.some((route) => maskersOf(route, reading).includes(one)));

  // One engine serves every retraining, since an engine's memory is not given back.
  const fresh = new GraphCodeVec(lexicon, settings.width, run.seed + 1);
  const start = fresh.store.values.slice();
  const retrain = (masked?: Construct): Promise<number[]> =>
    run.step(masked ? `retrained without ${masked}, ${reading}` : "retrained", () => {
      const keeps = (route: Route): boolean => !masked || !maskersOf(route, reading).includes(masked);
      const graphs = corpus.train.map(({ graph }) => numbered(graph, lexicon, keeps));
      fresh.store.values.set(start);
      fresh.train(graphs, settings.embeddingEpochs, () => {});
      return logitsWith(fresh);
    });
  const [intact, control] = [logitsWith(pipeline.embedding), await retrain()];
  const logits = new Map<Construct, number[]>();
  for (const construct of occurring) {
    run.progress("retraining", logits.size, occurring.length);
    logits.set(construct, await retrain(construct));
  }

  const summary = (name: string, retrainings: readonly (readonly number[])[]): Retrained => {
    const against = (base: readonly number[]): Masking[] =>
      retrainings.flatMap((own) => own.map((masked, at) => ({ intact: base[at], masked })));
    const points = against(intact);
    const fromControl = predDiff(against(control));
    return { name, meanCentroid: meanCentroidPredDiff(points), predDiff: predDiff(points), fromControl };
  };
  return {
    reading,
    functions: examples.length,
    control: summary("control", [control]),
    constructs: [...logits].map(([construct, own]) => summary(construct, [own])),
    groups: GROUPS.flatMap((group) => {
      const own = [...logits].filter(([construct]) => membersOf(group).includes(construct)).map(([, values]) => values);
      return own.length > 0 ? [summary(group, own)] : [];
    }),
  };
}
