import { Random } from "../../../base/random.js";
import { mean } from "../../../learning/metrics/mean.js";
import { type ClassScores, classScores } from "../classes.js";
import { kendallTau } from "../kendall.js";
import { type Attribution, attribute, type Profile, type Profiles, profilesOf } from "../profile.js";
import type { LeftOut } from "../selection.js";
import { type Classifier, textCnn, trainedClassifier, transformer, type Vectors } from "./classifiers.js";
import { type Construct, TREE_VERSION } from "./constructs.js";
import type { Example } from "./corpus.js";
import { growForest } from "./forest.js";
import { numbered } from "./graph-code-vec.js";
import { maskersOf, type Reading } from "./paths.js";
import { type Pipeline, wordsOnlyClassifier, wordVectors } from "./pipeline.js";

export interface ClassifierScores extends ClassScores {
  readonly name: string;
  /** The mean of its recall of vulnerable and of safe functions, whichever CWE it names. Chance is 0.5. */
  readonly detection?: number;
}

export interface ConstructFactors extends Profiles {
  readonly reading: Reading;
  /** Absent for the first. */
  readonly treeVersion?: number;
  readonly data: Readonly<Record<"train" | "valid" | "test" | "classes" | "unparsed" | "copies", number>>;
  /** On the test split. */
  readonly classifiers: readonly ClassifierScores[];
  /** For each CWE's explained functions: how many were not trained on, and how many TextCNN names rightly. */
  readonly explained: Readonly<Record<string, { readonly heldOut: number; readonly recognised: number }>>;
  /** The baseline: Kendall's tau between the constructs' SHAP ranking and the numbers of paths that they mask. */
  readonly pathCountAgreement?: number;
  readonly leftOut: readonly LeftOut[];
}

/** A profile explains the logit of the true class, which says nothing of a CWE whose functions are mostly misnamed. */
export function isRecognised({ explained, cwes }: ConstructFactors, cwe: string): boolean {
  return 2 * explained[cwe].recognised >= cwes[cwe].functions;
}

export function recognisedProfiles(found: ConstructFactors): [cwe: string, profile: Profile][] {
  return Object.entries(found.cwes).filter(([cwe]) => isRecognised(found, cwe));
}

/** Compares the classifiers, and masks each construct's paths on the fixed TextCNN. */
export async function constructFactors(pipeline: Pipeline, reading: Reading): Promise<ConstructFactors> {
  const { corpus, settings, run } = pipeline;
  const vectors = contextualVectors(pipeline);
  const cnn = await trainedClassifier("TextCNN", { architecture: textCnn, epochs: settings.epochs }, vectors, pipeline);
  const classifiers = await compare(pipeline, vectors, cnn);

  const byCwe = new Map<string, Attribution[]>();
  const explained: Record<string, { heldOut: number; recognised: number }> = {};
  for (const [cwe, examples] of corpus.explained) {
    run.progress("masking constructs", byCwe.size, corpus.explained.size);
    const explainAll = (): Attribution[] =>
      examples.map((example, at) => explain(pipeline, cnn, example, reading, run.seed + at));
    byCwe.set(cwe, await run.step(`${cwe}, ${reading}`, explainAll));
    explained[cwe] = {
      heldOut: examples.filter(({ sample }) => sample.split !== "train").length,
      recognised: examples.filter((example) => cnn.guess(vectors.of(example)) === example.target).length,
    };
  }
  const { train, valid, test, classes, unparsed, copies, leftOut } = corpus;
  const data = { train: train.length, valid: valid.length, test: test.length, classes, unparsed, copies };
  const profiles = profilesOf(byCwe);
  const pathCountAgreement = agreementWithCounts(profiles.overall, [...corpus.explained.values()].flat(), reading);
  return { reading, treeVersion: TREE_VERSION, data, classifiers, explained, pathCountAgreement, leftOut, ...profiles };
}

function agreementWithCounts(
  { constructs }: Profile,
  examples: readonly Example[],
  reading: Reading,
): number | undefined {
  const counts = new Map<string, number>();
  for (const route of examples.flatMap(({ graph }) => graph.routes)) {
    for (const construct of maskersOf(route, reading)) counts.set(construct, (counts.get(construct) ?? 0) + 1);
  }
  return kendallTau(
    constructs.map(({ shap }) => shap),
    constructs.map(({ name }) => counts.get(name) ?? 0),
  );
}

/** A word's vector and its context in this function, so that masking a path changes what the classifier reads. */
function contextualVectors({ embedding, lexicon }: Pipeline): Vectors {
  const known = new Map<Example, Float32Array>();
  const of = (example: Example): Float32Array => {
    if (!known.has(example)) {
      const graph = numbered(example.graph, lexicon);
      known.set(
        example,
        embedding.engine.scope(() => embedding.vectors(graph, embedding.messagesOf([graph]))),
      );
    }
    return known.get(example) as Float32Array;
  };
  return { width: 2 * embedding.width, of };
}

async function compare(pipeline: Pipeline, vectors: Vectors, cnn: Classifier): Promise<ClassifierScores[]> {
  const { corpus, settings, run, embedding, lexicon } = pipeline;
  const [targets, truths] = [corpus.train, corpus.test].map((split) => split.map(({ target }) => target));
  const inputs = corpus.test.map(vectors.of);
  const forest = await run.step("random forest", () => {
    run.progress("growing the random forest", 0);
    return inputs.map(growForest(corpus.train.map(vectors.of), targets, settings.trees, new Random(run.seed)));
  });
  const recipe = { architecture: transformer, epochs: settings.transformerEpochs };
  const attentive = await trainedClassifier("Transformer", recipe, vectors, pipeline);
  const wordsOnly = await wordsOnlyClassifier(pipeline);
  const counts = Array.from({ length: corpus.classes }, (_, at) => targets.filter((target) => target === at).length);
  const guesses = {
    TextCNN: inputs.map(cnn.guess),
    "random forest": forest,
    Transformer: inputs.map(attentive.guess),
    "TextCNN without contexts": corpus.test.map(wordVectors(embedding, lexicon).of).map(wordsOnly.guess),
    "commonest class": truths.map(() => counts.indexOf(Math.max(...counts))),
  };
  return Object.entries(guesses).map(([name, own]) => {
    const recalls = [false, true].map((isFlawed) =>
      mean(truths.map((truth, at) => (truth > 0 === isFlawed ? Number(own[at] > 0 === isFlawed) : undefined))),
    );
    return { name, ...classScores(truths, own), detection: recalls.includes(undefined) ? undefined : mean(recalls) };
  });
}

function explain(pipeline: Pipeline, cnn: Classifier, example: Example, reading: Reading, seed: number): Attribution {
  const { embedding, lexicon, settings } = pipeline;
  const graph = numbered(example.graph, lexicon);
  const pathsOf = new Map<Construct, number[]>();
  for (const [path, route] of example.graph.routes.entries()) {
    for (const construct of maskersOf(route, reading))
      if (!pathsOf.get(construct)?.push(path)) pathsOf.set(construct, [path]);
  }
  return embedding.engine.scope(() => {
    const messages = embedding.messagesOf([graph]);
    const mask = new Float32Array(graph.from.length);
    const payoff = (masked: ReadonlySet<Construct>): number => {
      mask.fill(1);
      for (const construct of masked) for (const path of pathsOf.get(construct) ?? []) mask[path] = 0;
      return cnn.logits(embedding.vectors(graph, messages, mask))[example.target];
    };
    return attribute(new Set(pathsOf.keys()), payoff, settings.orders, seed);
  });
}
