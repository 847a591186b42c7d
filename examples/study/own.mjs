// A detector, an explainer and a measure of your own, studied with three of the bundled explainers:
//   node examples/study/own.mjs examples/study/pairs.jsonl.gz out
import { batchOf, study, sumByStatement, writeStudy } from "vulnlens";
// It has no `twin`, so its twin differs by the seed alone.
import smallGcn from "../detectors/small-gcn.mjs";

// The size of the logit's gradient in each statement's features. It takes the place of the bundled `saliency`.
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

// How many lines a reader must cover, from the explanation's first to its last.
const span = {
  name: "span",
  better: "lower",
  value({ function: { lines }, top }) {
    const own = top.map((node) => lines[node]);
    return own.length > 0 ? Math.max(...own) - Math.min(...own) + 1 : undefined;
  },
};

const [data, output] = process.argv.slice(2);
const results = await study(data, {
  output,
  preset: "quick",
  detectors: [smallGcn],
  explainers: [saliency, "gnnexplainer", "deeplift", "gradcam"],
  measures: [span],
});
await writeStudy(results, output);
for (const { measure, explainer, values } of results.detectors[0].series) {
  if (measure === "accuracy") console.log(`${explainer}: accuracy ${values.at(-1).toFixed(2)} at k = 20%`);
}
