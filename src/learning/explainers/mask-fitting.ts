import type { NetworkModel } from "../detectors/model.js";
import { runsOf } from "../features/batch.js";
import { gate, gatherRows, segmentIds, type Tensor } from "../tensor/index.js";
import { embed, featuresOf, nodesPerPass, splitByEdges } from "./embedded.js";
import type { Subject } from "./explainer.js";
import type { LearnedMask } from "./masks.js";

export interface Masks {
  readonly edges: LearnedMask;
  /** One entry for each column of the node features. All functions have one, or none does. */
  readonly features?: LearnedMask;
}

export interface Fitting {
  readonly steps: number;
  start(subject: Subject, columns: number): Masks;
  /** The loss's slope in a function's logit. */
  slope(logit: number, subject: Subject): number;
}

/** Optimises each function's masks against the frozen model, several functions to a pass. */
export function fitMasks(model: NetworkModel, subjects: readonly Subject[], fitting: Fitting): Masks[] {
  const { engine } = model;
  return engine.withPasses(nodesPerPass(model), (nodes) =>
    runsOf(subjects, ({ encoded }) => encoded.statementOf.length, nodes).flatMap((run) =>
      engine.scope(() => fitRun(model, run, fitting)),
    ),
  );
}

function fitRun(model: NetworkModel, subjects: readonly Subject[], fitting: Fitting): Masks[] {
  const { engine, network } = model;
  const embedded = embed(
    model,
    subjects.map(({ encoded }) => encoded),
  );
  const { batch, columns } = embedded;
  const masks = subjects.map((subject) => fitting.start(subject, columns));
  const featureMasks = masks.flatMap(({ features }) => features ?? []);
  const whole = featuresOf(engine, embedded);
  const owners = segmentIds(batch.offsets);
  for (let step = 0; step < fitting.steps; step++) {
    engine.record({}, (tape) => {
      const watched = (rows: number, width: number, parts: readonly LearnedMask[]): Tensor => {
        const tensor = tape.watch(engine.empty(rows, width));
        let at = 0;
        for (const { values } of parts) {
          tensor.view().set(values, at);
          at += values.length;
        }
        return tensor;
      };
      const edgeMask = watched(
        batch.from.length,
        1,
        masks.map(({ edges }) => edges),
      );
      const featureMask = featureMasks.length > 0 ? watched(masks.length, columns, featureMasks) : undefined;
      const { logits } = network.forward(
        batch,
        featureMask ? gate(whole, gatherRows(featureMask, owners)) : whole,
        edgeMask,
      );
      // A network without message passing reads no edge mask.
      if (!tape.wants(logits)) return;
      tape.backward(
        logits,
        logits.peek().map((logit, index) => fitting.slope(logit, subjects[index])),
      );
      const byEdge = splitByEdges(tape.gradient(edgeMask), batch);
      const byColumn = featureMask && tape.gradient(featureMask);
      for (const [index, { edges, features }] of masks.entries()) {
        edges.step(byEdge[index]);
        if (byColumn) features?.step(byColumn.subarray(index * columns, (index + 1) * columns));
      }
    });
  }
  return masks;
}
