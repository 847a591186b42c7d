import { Random } from "../../base/random.js";
import { type RevealNetwork, type RevealSettings, SECOND_STAGE } from "../detectors/reveal.js";
import { batchOf, runsOf } from "../features/batch.js";
import type { PropertyGraph } from "../features/property-graphs.js";
import { auc } from "../metrics/auc.js";
import { add, binaryCrossEntropy, sliceRows } from "../tensor/index.js";
import { fitProblem } from "./fit.js";
import { shuffleKeepingPairs } from "./published-objective.js";
import { smote, stack } from "./smote.js";
import type { Run, Stage } from "./stage.js";
import { tripletLoss } from "./triplet-loss.js";

/** A function, real or synthetic, as the frozen gated layers sum it up. */
interface Point {
  readonly sum: Float32Array;
  readonly label: 0 | 1;
}

const ROWS_AT_ONCE = 1024;

/** ReVeal's second stage: evens the classes with SMOTE, then trains the classifier with the triplet loss. */
export const tripletStage: Stage<RevealSettings> = {
  name: "classifier",
  run(run, hooks) {
    const { corpus, training, settings, learner } = run;
    const { store } = learner;
    const { engine } = store;
    const network = learner.network as RevealNetwork;
    // The sums depend on the first stage's weights, which only the checkpoint has after a kill.
    if (hooks.resumed) store.values.set(hooks.resumed.values);
    const [real, validation] = [pointsOf(run, training), pointsOf(run, run.validation)];
    const pointAt = new Map(training.map((index, at) => [index, real[at]]));
    const synthetic = syntheticPoints(run, real);
    const classes = classesOf([...real, ...synthetic]);

    return fitProblem<Point>(hooks, {
      store,
      settings: { ...settings, batch: settings.classifierBatch, rate: settings.classifierRate },
      decoupledDecay: false,
      trains: (name) => name.startsWith(SECOND_STAGE),
      plan(random) {
        if (synthetic.length > 0) return random.shuffle([...real, ...synthetic]);
        return shuffleKeepingPairs(corpus.entries, training, random).map((index) => pointAt.get(index) as Point);
      },
      learn(anchors, seed) {
        const random = new Random(seed);
        const labels = anchors.map(({ label }) => label);
        const partners = [...labels, ...labels.map((label) => 1 - label)].map((label) => random.pick(classes[label]));
        const sums = [...anchors.map(({ sum }) => sum), ...partners];
        return engine.record({ train: store, random }, (tape) => {
          const { representations, logits } = network.classify(stack(engine, sums));
          const crossEntropy = binaryCrossEntropy(sliceRows(logits, 0, labels.length), labels);
          const loss = add(crossEntropy, tripletLoss(representations, settings));
          tape.backward(loss);
          return loss.item();
        });
      },
      merit: () =>
        auc(
          runsOf(validation, () => 1, ROWS_AT_ONCE).flatMap((points) => {
            const sums = points.map(({ sum }) => sum);
            const logits = engine.scope(() => network.classify(stack(engine, sums)).logits.read());
            return points.map(({ label }, at) => ({ label, score: logits[at] }));
          }),
        ),
    });
  },
};

function pointsOf({ corpus, learner }: Run, indices: readonly number[]): Point[] {
  const network = learner.network as RevealNetwork;
  const most = learner.store.engine.nodesPerPass(ROWS_AT_ONCE);
  return runsOf(indices, (index) => corpus.entries[index].nodes, most).flatMap((some) => {
    const batch = batchOf(some.map((index) => corpus.example(index).encoded as PropertyGraph));
    const sums = learner.store.engine.scope(() => network.summarise(batch, network.embed(batch)).sums.read());
    const width = sums.length / some.length;
    return some.map((index, at) => ({
      sum: sums.subarray(at * width, (at + 1) * width),
      label: corpus.entries[index].label,
    }));
  });
}

/** The sums of the safe points, and of the vulnerable ones. */
function classesOf(points: readonly Point[]): Float32Array[][] {
  return [0, 1].map((wanted) => points.filter(({ label }) => label === wanted).map(({ sum }) => sum));
}

function syntheticPoints({ learner, settings }: Run<RevealSettings>, real: readonly Point[]): Point[] {
  const classes = classesOf(real);
  const label = classes[1].length < classes[0].length ? 1 : 0;
  const missing = classes[1 - label].length - classes[label].length;
  if (missing === 0 || settings.smoteNeighbours === 0) return [];
  const random = new Random(settings.seed);
  return smote(learner.store.engine, classes[label], missing, settings.smoteNeighbours, random).map((sum) => ({
    sum,
    label,
  }));
}
