import type { NetworkModel } from "../../detectors/model.js";
import { batchOf } from "../../features/batch.js";
import type { Encoded } from "../../features/encoded.js";
import { logistic, ParameterStore } from "../../tensor/index.js";
import { type Explainer, explanationOfEdges } from "../explainer.js";
import { EdgeScorer } from "./edge-scorer.js";
import { type PgWeights, pgWeightsFor } from "./weights.js";

export function pgEdgeLogits(
  { engine, network }: NetworkModel,
  { tensors }: PgWeights,
  encoded: Encoded,
): Float32Array {
  return engine.scope(() => {
    const batch = batchOf([encoded]);
    const { states } = network.forward(batch, network.embed(batch));
    const scorer = new EdgeScorer(new ParameterStore(engine, { weights: tensors }), states.columns);
    return scorer.apply(states, batch).read();
  });
}

/** From "Parameterized Explainer for Graph Neural Network". */
export function pgExplainer(given?: PgWeights): Explainer {
  const found = new WeakMap<NetworkModel, PgWeights>();
  const weightsFor = (model: NetworkModel): PgWeights => {
    const weights = found.get(model) ?? pgWeightsFor(model, given);
    found.set(model, weights);
    return weights;
  };
  return {
    name: "pgexplainer",
    check: weightsFor,
    stamp: (model) => weightsFor(model).checksum ?? "",
    explain(model, subject) {
      const logits = pgEdgeLogits(model, weightsFor(model), subject.encoded);
      // Far from 0 a float32 sigmoid would turn distinct logits into ties, so those are scaled down first.
      const reach = logits.reduce((largest, logit) => Math.max(largest, Math.abs(logit) / 6), 1);
      return explanationOfEdges(
        subject,
        logits.map((logit) => logistic(logit / reach)),
      );
    },
  };
}
