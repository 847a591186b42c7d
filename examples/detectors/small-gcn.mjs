// A detector of your own, on the engine of vulnlens:
//   vulnlens train examples/study/pairs.jsonl.gz --detector-module examples/detectors/small-gcn.mjs --output gcn.safetensors
import { statementGraph, tensor, trainingSettings } from "vulnlens";

const { Embedding, Gcn, gcnLinks, Linear, relu, segmentMax } = tensor;
const WIDTH = 16;

// Built from the engine's operations and split into `embed` and `forward`, it works with every explainer.
// It has no `twin`, so its twin differs by the seed alone.
export default {
  name: "small-gcn",
  settings: trainingSettings({}),
  encoder: () => statementGraph,
  build(store, _settings, vocabulary) {
    const words = new Embedding(store, "words", vocabulary.size, WIDTH);
    const layers = ["first", "second"].map((name) => new Gcn(store, name, WIDTH, WIDTH));
    const head = new Linear(store, "head", WIDTH, 1);
    return {
      embed({ functions }) {
        const [ids, offsets] = [[], [0]];
        for (const { terms, termOffsets } of functions) {
          for (const end of termOffsets.subarray(1)) offsets.push(ids.length + end);
          for (const term of terms) ids.push(vocabulary.idOf(term));
        }
        return words.bag({ ids, offsets });
      },
      forward(batch, features, edgeMask) {
        const links = gcnLinks(store.engine, batch.nodes, batch);
        const states = layers.reduce((x, layer) => relu(layer.apply(x, links, edgeMask)), features);
        return { states, logits: head.apply(segmentMax(states, batch.offsets)) };
      },
    };
  },
};
