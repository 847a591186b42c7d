import type { PartRun } from "../part.js";
import type { SampleSet } from "../samples.js";
import type { SyntaxSettings } from "../settings.js";
import { type Classifier, textCnn, trainedClassifier, type Vectors } from "./classifiers.js";
import { type Corpus, corpusOf } from "./corpus.js";
import { loadWeights, packWeights } from "./fit.js";
import { GraphCodeVec, numbered } from "./graph-code-vec.js";
import { Lexicon } from "./lexicon.js";

/** What masking and retraining both start from. */
export interface Pipeline {
  readonly corpus: Corpus;
  readonly settings: SyntaxSettings;
  readonly run: PartRun;
  readonly lexicon: Lexicon;
  readonly embedding: GraphCodeVec;
}

export async function pipelineOf(set: SampleSet, settings: SyntaxSettings, run: PartRun): Promise<Pipeline> {
  const corpus = await corpusOf(set, settings, run);
  const lexicon = new Lexicon(corpus.train, settings);
  const embedding = new GraphCodeVec(lexicon, settings.width, run.seed);
  const weights = await run.step("GraphCodeVec", () => {
    const graphs = corpus.train.map(({ graph }) => numbered(graph, lexicon));
    const epochs = settings.embeddingEpochs;
    embedding.train(graphs, epochs, (done) => run.progress("training GraphCodeVec", done, epochs));
    return packWeights(embedding.store);
  });
  loadWeights(embedding.store, weights);
  return { corpus, settings, run, lexicon, embedding };
}

/** The authors' input: a word has one vector, whatever function it is in. */
export function wordVectors({ engine, inputs, width }: GraphCodeVec, lexicon: Lexicon): Vectors {
  return {
    width,
    of: ({ graph }) => engine.scope(() => inputs.lookUp(graph.words.map((word) => lexicon.wordId(word))).read()),
  };
}

export function wordsOnlyClassifier(pipeline: Pipeline): Promise<Classifier> {
  const { embedding, lexicon, settings } = pipeline;
  const recipe = { architecture: textCnn, epochs: settings.epochs };
  return trainedClassifier("TextCNN without contexts", recipe, wordVectors(embedding, lexicon), pipeline);
}
