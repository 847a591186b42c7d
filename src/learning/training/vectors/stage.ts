import { Random } from "../../../base/random.js";
import type { PublishedSettings } from "../../detectors/parts/settings.js";
import { WORD_VECTORS } from "../../detectors/parts/words.js";
import type { WithText } from "../../features/graph-builder.js";
import { UNKNOWN } from "../../features/vocabulary.js";
import type { Parameter } from "../../tensor/index.js";
import type { Stage } from "../stage.js";
import type { VectorSetup, VectorTrainer } from "./trainer.js";

/** Trains word vectors on the training split, and puts them in the network's table. */
export function vectorStage(method: (setup: VectorSetup) => VectorTrainer): Stage<PublishedSettings> {
  return {
    name: "word vectors",
    async run({ corpus, training, vocabulary, settings, learner }, { resumed, save, onStep }) {
      const { embedding: width, embeddingEpochs: epochs, seed } = settings;
      // Data sets come sorted by project or by label.
      const order = new Random(seed).shuffle([...training]);
      function* texts(): Generator<Int32Array> {
        for (const index of order) {
          const { text } = corpus.example(index).encoded as WithText;
          yield text.map((term) => vocabulary.idOf(term)).filter((id) => id !== UNKNOWN);
        }
      }
      const counts = new Float64Array(vocabulary.size);
      for (const text of texts()) for (const id of text) counts[id]++;

      const trainer = method({ texts, counts, width, epochs, seed });
      if (resumed) trainer.state.set(resumed.values);
      for (let epoch = resumed?.step ?? 0; epoch < epochs; epoch++) {
        trainer.runEpoch(epoch);
        await save({ history: [], step: epoch + 1, loss: 0, values: trainer.state.slice() });
        onStep(1, epoch + 1, epochs);
      }
      (learner.store.parameters.get(WORD_VECTORS) as Parameter).view().set(standardised(trainer.vectors(), counts));
      return [];
    },
  };
}

/**
 * Gives each column a mean of 0 and a variance of 1 over the text, which the first weights of a layer assume. Words
 * that are not in the text get zeros.
 */
function standardised(vectors: Float32Array, counts: Float64Array): Float32Array {
  const width = vectors.length / counts.length;
  const total = counts.reduce((sum, count) => sum + count, 0);
  for (let column = 0; column < width; column++) {
    const meanOf = (measure: (value: number) => number): number =>
      counts.reduce((sum, count, id) => sum + count * measure(vectors[id * width + column]), 0) / total;
    const mean = meanOf((value) => value);
    const deviation = Math.sqrt(meanOf((value) => (value - mean) ** 2)) || 1;
    for (const [id, count] of counts.entries()) {
      vectors[id * width + column] = count > 0 ? (vectors[id * width + column] - mean) / deviation : 0;
    }
  }
  return vectors;
}
