// A detector and an explainer of your own, studied with three of the bundled explainers:
//   node examples/study/own.mjs examples/study/pairs.jsonl.gz out
import { batchOf, statementGraph, study, sumByStatement, tensor, trainingSettings, writeStudy } from "vulnlens";

const { Embedding, Gcn, gcnLinks, Linear, relu, segmentMax } = tensor;
const WIDTH = 16;

// Built from the engine's operations and split into `embed` and `forward`, it works with every explainer.
// It has no `twin`, so its twin differs by the seed alone.
const smallGcn = {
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

// The size of the logit's gradient in each statement's features.
const saliency = {
  name: "saliency",
  explain({ engine, network }, { graph, encoded }) {
    const batch = batchOf([encoded]);
    const slopes = engine.record({}, (tape) => {
      const features = tape.watch(network.embed(batch));
      tape.backward(network.forward(batch, features).logits);
      return tape.gradient(features);
    });
    const width = slopes.length / batch.nodes;
    const sizes = Array.from({ length: batch.nodes }, (_, at) =>
      Math.hypot(...slopes.slice(at * width, (at + 1) * width)),
    );
    return { scores: sumByStatement(encoded, sizes, graph.nodes.length) };
  },
};

const [data, output] = process.argv.slice(2);
const results = await study(data, {
  output,
  preset: "quick",
  detectors: [smallGcn],
  explainers: [saliency, "gnnexplainer", "deeplift", "gradcam"],
});
await writeStudy(results, output);
for (const { measure, explainer, values } of results.detectors[0].series) {
  if (measure === "accuracy") console.log(`${explainer}: accuracy ${values.at(-1).toFixed(2)} at k = 20%`);
}
